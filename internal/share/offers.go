package share

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/share/team"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// What others offer is kept in the team store, in the user's own folder. Its
// journal is the record of what the user has accepted, by content.

// untold is the index's key for whether new offers have yet to be announced.
const untold = "untold"

// untoldLoss is its key for the last accepted guard that was withdrawn.
const untoldLoss = "untold loss"

func acceptance(digest string) string { return "accepted:" + digest }

// Offer takes in what a channel has newly offered or changed, and the ids that
// it has retracted. A lesson does nothing until that very content is accepted.
// Offering the same again changes nothing.
func (s *Sharer) Offer(ctx context.Context, channel string, offered []team.Shared, retracted []string) error {
	if s.mem.Team == nil {
		return memory.ErrNoUserFolder
	}
	return s.mem.Team.InBatches(ctx, "receiving", len(offered)+len(retracted), func(tx *store.Tx, i int) error {
		if i < len(offered) {
			return s.receive(tx, channel, offered[i])
		}
		held, _, err := placeOf(tx, channel, retracted[i-len(offered)])
		if err == nil && held.Offer != nil && held.Status != lesson.Withdrawn {
			_, err = tx.Record(lesson.Event{Op: lesson.OpWithdrawn, At: s.mem.Now(), ID: held.ID})
			if held.Enforced() {
				err = errors.Join(err, tx.SetMeta(untold, "yes"), tx.SetMeta(untoldLoss, held.ID))
			}
		}
		return err
	})
}

// OfferOnly makes these lessons, and those it has offered under the unchanged ids,
// all that a channel offers.
func (s *Sharer) OfferOnly(ctx context.Context, channel string, offered []team.Shared, unchanged ...string) error {
	kept := map[string]bool{}
	for _, id := range unchanged {
		kept[id] = true
	}
	for _, shared := range offered {
		kept[shared.ID] = true
	}
	var gone []string
	if s.mem.Team.Readable() {
		before, err := s.mem.Team.OfferedBy(channel)
		if err != nil {
			return err
		}
		for _, l := range before {
			if !kept[l.Offer.ID] {
				gone = append(gone, l.Offer.ID)
			}
		}
	}
	return s.Offer(ctx, channel, offered, gone)
}

// placeOf returns the id that a channel's lesson has in the team store, which
// is its own unless another channel came first, and what is held there.
func placeOf(tx *store.Tx, channel, sharedID string) (held lesson.Lesson, id string, err error) {
	for _, id = range []string{sharedID, lesson.IDFor(channel+"\x00"+sharedID, 0)} {
		if held, err = tx.Lesson(id); errors.Is(err, lesson.ErrNotFound) {
			return lesson.Lesson{}, id, nil
		} else if err != nil || held.Offer != nil && held.Offer.Channel == channel {
			return held, id, err
		}
	}
	return lesson.Lesson{}, id, nil
}

func (s *Sharer) receive(tx *store.Tx, channel string, shared team.Shared) error {
	offer := &lesson.Offer{Channel: channel, ID: shared.ID, Digest: shared.Digest()}
	held, id, err := placeOf(tx, channel, shared.ID)
	if err != nil || held.Offer != nil && *held.Offer == *offer && held.Status != lesson.Withdrawn {
		return err
	}
	accepted, err := tx.Used(acceptance(offer.Digest))
	if err != nil {
		return err
	}
	l := s.mem.Propose(memory.Proposal{Lesson: shared.Lesson()}).Lesson
	l.Offer, l.Reviewed = offer, true
	if len(s.mem.FailedExamples(l.Guard)) > 0 && l.Guard.State == lesson.GuardOn {
		l.Guard = new(*l.Guard)
		l.Guard.State = lesson.GuardProposed
	}
	switch {
	case s.isOwn(shared), accepted && channel == SettingsFile:
		l.Status = lesson.Known
	case !accepted:
		l.Status = lesson.Waiting
		err = tx.SetMeta(untold, "yes")
	}
	_, recordErr := tx.Record(lesson.Event{Op: lesson.OpCreated, At: s.mem.Now(), ID: id, Lesson: &l})
	return errors.Join(err, recordErr)
}

// isOwn reports whether an offer is just the user's own lesson coming back.
func (s *Sharer) isOwn(shared team.Shared) bool {
	return slices.ContainsFunc(s.mem.Stores(), func(holder *memory.Store) bool {
		l, err := holder.Lesson(shared.ID)
		if holder.Scope == memory.InTeam && l.Written == nil {
			return false
		}
		own, checkErr := team.From(l).Checked()
		return err == nil && checkErr == nil && l.Status == lesson.Active && own.Digest() == shared.Digest()
	})
}

// Waiting returns the offers that the user has neither accepted nor rejected.
func (s *Sharer) Waiting() ([]memory.Entry, error) {
	entries := []memory.Entry{}
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		return entries, nil
	}
	lessons, err := s.mem.Team.WithStatus(lesson.Waiting)
	for _, l := range lessons {
		entries = append(entries, s.mem.Team.Entry(l))
	}
	return entries, err
}

// Offers returns all that is on offer, whatever the user has made of it.
func (s *Sharer) Offers() (entries []memory.Entry, err error) {
	entries = []memory.Entry{}
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		return entries, nil
	}
	err = s.mem.Team.EachLesson(func(l lesson.Lesson) error {
		if l.Status != lesson.Withdrawn && l.Written == nil {
			entries = append(entries, s.mem.Team.Entry(l))
		}
		return nil
	})
	return entries, err
}

// Offered finds an offer by its id, or a prefix of that.
func (s *Sharer) Offered(prefix string) (memory.Entry, error) {
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		return memory.Entry{}, fmt.Errorf("%w on offer: %q", lesson.ErrNotFound, prefix)
	}
	l, err := s.mem.Team.Resolve(prefix)
	if err == nil && l.Status == lesson.Withdrawn {
		err = fmt.Errorf("lesson %s is no longer shared", l.ID)
	}
	return s.mem.Team.Entry(l), err
}

// Announce returns how many offers are waiting, once after each new arrival.
func (s *Sharer) Announce(ctx context.Context) (waiting int, err error) {
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		return 0, nil
	}
	if due, err := s.mem.Team.Meta(untold); err != nil || due == "" {
		return 0, err
	}
	err = s.mem.Team.Update(ctx, func(tx *store.Tx) error {
		waiting, err = tx.CountStatus(lesson.Waiting)
		id, _ := tx.Meta(untoldLoss) // a broken index fails the writes below
		if l, err := tx.Lesson(id); err == nil && l.Status == lesson.Withdrawn {
			s.mem.Warn("the team's guard “%s” is off, since it is no longer shared (see: rlhf team list)", words.Clip(l.Text, 80))
		}
		return errors.Join(err, tx.SetMeta(untold, ""), tx.SetMeta(untoldLoss, ""))
	})
	return waiting, err
}

// Decide accepts or rejects offers exactly as the user saw them. One that has
// changed since goes on waiting, with an error.
func (s *Sharer) Decide(ctx context.Context, accept bool, seen ...memory.Entry) error {
	if s.mem.Team == nil {
		return memory.ErrNoUserFolder
	}
	err := s.mem.Team.InBatches(ctx, "deciding", len(seen), func(tx *store.Tx, i int) error {
		l, err := tx.Lesson(seen[i].ID)
		switch {
		case err != nil:
			return err
		case l.Status == lesson.Withdrawn || *l.Offer != *seen[i].Offer:
			return fmt.Errorf("lesson %s has changed meanwhile; look at it again with `rlhf team list`", l.ID)
		case accept:
			return s.accept(tx, l)
		case l.Offer.Channel == SettingsFile:
			err = s.trustSettings(false)
		}
		_, recordErr := tx.Record(lesson.Event{Op: lesson.OpForgotten, At: s.mem.Now(), ID: l.ID})
		return errors.Join(err, recordErr)
	})
	if err != nil || !accept {
		return err
	}
	return s.yieldTo(ctx, seen)
}

func (s *Sharer) accept(tx *store.Tx, l lesson.Lesson) error {
	if l.Status == lesson.Active || l.Status == lesson.Known {
		return nil
	}
	ev := lesson.Event{Op: lesson.OpAccepted, At: s.mem.Now(), ID: l.ID, Origin: acceptance(l.Offer.Digest)}
	if l.Offer.Channel == SettingsFile {
		if err := s.trustSettings(true); err != nil {
			return err
		}
		l.Status, ev.Op, ev.Lesson = lesson.Known, lesson.OpCreated, &l
	}
	_, err := tx.Record(ev)
	return err
}

// yieldTo retires the user's own copy of a lesson whose shared version they have accepted.
func (s *Sharer) yieldTo(ctx context.Context, accepted []memory.Entry) error {
	for _, e := range accepted {
		for _, holder := range s.mem.Stores() {
			if own, err := holder.Lesson(e.Offer.ID); err != nil || holder.Scope != memory.InProject || own.Status != lesson.Active || e.Status == lesson.Known {
				continue
			}
			err := holder.Update(ctx, func(tx *store.Tx) error {
				_, err := tx.Record(lesson.Event{Op: lesson.OpSuperseded, At: s.mem.Now(), ID: e.Offer.ID, Successor: e.ID})
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
