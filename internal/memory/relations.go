package memory

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// kin are the lessons of this store that a proposal repeats and reverses.
type kin struct {
	// id is free for a new lesson.
	id      string
	same    *lesson.Lesson
	opposed []lesson.Lesson
}

// kinOf takes the proposer's word where it gave one, and compares the rest.
func (s *Store) kinOf(tx *store.Tx, said *Proposal) (k kin, err error) {
	if k.id, k.same, err = identify(tx, said.Text, said.Within); err != nil {
		return k, err
	}
	if named, err := tx.Lesson(said.SameAs); err == nil && canRepeat(named) {
		k.same = &named
	}
	if said.ID = ""; k.same != nil {
		said.ID, said.Apart = k.same.ID, append(said.Apart, k.same.Apart...)
	}
	compared := said.Lesson
	compared.Apart = slices.Concat(said.Apart, said.Compared, said.Replaces)
	alike, opposed, err := s.Relatives(compared)
	if k.same == nil {
		k.same = alike
	}
	if k.same == nil && err == nil {
		k.same, err = bannedForSession(tx, said.Guard)
	}
	for _, id := range said.Replaces {
		if l, err := tx.Lesson(id); err == nil && (l.InForce() || l.Status == lesson.Pending) && id != said.ID {
			opposed = append(opposed, l)
		}
	}
	k.opposed = opposed
	return k, err
}

func canRepeat(l lesson.Lesson) bool { return l.InForce() || l.Status == lesson.Archived }

// bannedForSession finds a session's lesson that forbids the very same, in whatever words.
func bannedForSession(tx *store.Tx, g *lesson.Guard) (*lesson.Lesson, error) {
	if g == nil {
		return nil, nil
	}
	lessons, err := tx.WithStatus(lesson.ForSession)
	for _, l := range lessons {
		if l.Guard != nil && reflect.DeepEqual(l.Guard.Checks, g.Checks) && slices.Equal(l.Guard.Within, g.Within) {
			return &l, err
		}
	}
	return nil, err
}

// overrule lets the later word stand, which for an import may be the lesson
// that was stored first. An agent never overrules a person.
func (s *Store) overrule(tx *store.Tx, outcome Outcome, said Proposal, opposed []lesson.Lesson) (Outcome, error) {
	for _, other := range opposed {
		overruled := said.Source == lesson.FromAgent && VouchedFor(other)
		if overruled && outcome.Action != Created {
			continue
		}
		named := slices.Contains(said.Replaces, other.ID)
		if overruled || !named && s.saidLater(other, outcome.Lesson.LastSeen) {
			lost, err := tx.Record(lesson.Event{Op: lesson.OpSuperseded, At: s.Now(), ID: said.ID, Successor: other.ID})
			outcome.Lesson = lost
			return outcome, err
		}
		lost, err := tx.Record(lesson.Event{Op: lesson.OpSuperseded, At: s.Now(), ID: other.ID, Successor: said.ID})
		if err != nil {
			return outcome, err
		}
		// A proposal that was mended while it waited had no effect to replace.
		if other.Status != lesson.Pending {
			outcome.Action, outcome.Replaced = Superseded, append(outcome.Replaced, lost)
		}
	}
	return outcome, nil
}

// VouchedFor reports whether a person stands behind a lesson, whoever worded it.
func VouchedFor(l lesson.Lesson) bool {
	return l.Source != lesson.FromAgent || l.Reviewed || l.Pinned || l.Enforced()
}

// retractAll takes the lessons that a proposal names out of use, in whichever store.
func (s *Store) retractAll(tx *store.Tx, said Proposal) (outcome Outcome, err error) {
	outcome.Action = Retracted
	for _, id := range said.Replaces {
		holder, l, err := s.view().Find(id)
		if errors.Is(err, lesson.ErrNotFound) || err == nil && !l.InForce() && l.Status != lesson.Pending {
			continue
		}
		if err == nil {
			err = s.alongside(tx, holder, func(tx *store.Tx) (err error) {
				l, err = tx.Record(lesson.Event{Op: lesson.OpForgotten, At: s.Now(), ID: l.ID, Feedback: said.Feedback})
				return err
			})
		}
		if err != nil {
			return outcome, err
		}
		outcome.Lesson, outcome.Replaced = l, append(outcome.Replaced, l)
	}
	return outcome, nil
}

// alongside runs work on a store while this one's lock is held. Locks are only
// ever taken in the order of holders, so two processes cannot wait on each other.
func (s *Store) alongside(tx *store.Tx, holder *Store, work func(*store.Tx) error) error {
	if holder == s {
		return work(tx)
	}
	return holder.Update(context.Background(), work)
}
