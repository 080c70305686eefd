package database

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/share/pgsync"
	"rlhf/internal/share/team"
	"rlhf/internal/store/erase"
)

// ShareTo opts a lesson in, so that syncs push it and its later edits.
func (s Syncer) ShareTo(ctx context.Context, prefix string, to Audience) (team.Shared, error) {
	shared, err := s.sharer.Shareable(prefix)
	if err != nil {
		return shared, err
	}
	return shared, s.opt(ctx, prefix, to, &shared)
}

// UnshareFrom has the next sync retract a lesson.
func (s Syncer) UnshareFrom(ctx context.Context, prefix string, to Audience) error {
	return s.opt(ctx, prefix, to, nil)
}

func (s Syncer) opt(ctx context.Context, prefix string, to Audience, shared *team.Shared) error {
	_, l, err := s.mem.Find(prefix)
	if err != nil {
		return err
	}
	if l.Offer != nil {
		l.ID = l.Offer.ID
	}
	pulled, err := s.pulledCopy(to, l.ID)
	if err != nil {
		return err
	}
	return s.withSyncState(ctx, func(st *syncState) error {
		i := slices.IndexFunc(st.OptIns, func(o *optIn) bool { return o.To == to && o.ID == l.ID })
		if i < 0 && shared == nil && pulled.Offer == nil {
			return fmt.Errorf("lesson %s is not shared with --to %s; see `rlhf team list`", l.ID, to)
		} else if i < 0 {
			i, st.OptIns = len(st.OptIns), append(st.OptIns, &optIn{To: to, ID: l.ID})
		}
		o := st.OptIns[i]
		// Asking outright replaces whatever version has arrived here.
		if pulled.Status == lesson.Withdrawn {
			o.Base = ""
		} else if pulled.Offer != nil {
			o.Base = pulled.Offer.Digest
		}
		o.stage(shared)
		return st.save()
	})
}

// stage makes a version, or with nil a retraction, the next change to send.
func (o *optIn) stage(shared *team.Shared) {
	o.Last = pgsync.Change{Token: rand.Text(), ID: o.ID, Base: o.Base, Lesson: shared}
	o.Ended, o.Delivered = shared == nil, false
}

// pulledCopy returns what a sync has offered under an id, or the zero lesson.
func (s Syncer) pulledCopy(to Audience, id string) (lesson.Lesson, error) {
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		return lesson.Lesson{}, nil
	}
	for _, place := range []string{id, lesson.IDFor(to.channel()+"\x00"+id, 0)} {
		l, err := s.mem.Team.Lesson(place)
		if err == nil && l.Offer != nil && l.Offer.Channel == to.channel() || err != nil && !errors.Is(err, lesson.ErrNotFound) {
			return l, err
		}
	}
	return lesson.Lesson{}, nil
}

// stillHeld includes a lesson that has faded, which is no reason to take it from others.
func stillHeld(l lesson.Lesson) bool { return l.Status == lesson.Active || l.Status == lesson.Archived }

// noticeChange stages whatever the user has done to a lesson since its last change.
func (s Syncer) noticeChange(o *optIn) error {
	pulled, err := s.pulledCopy(o.To, o.ID)
	if err != nil {
		return err
	}
	dropped := false
	for _, holder := range s.mem.Stores() {
		l, err := holder.Lesson(o.ID)
		switch {
		case errors.Is(err, lesson.ErrNotFound), err == nil && l.Offer != nil && l.Offer.Channel == o.To.channel():
		case err != nil:
			return err
		case stillHeld(l):
			return o.follow(l, "")
		case l.Offer == nil && l.Status != lesson.Promoted:
			// A lesson that gave way to its own shared version lives on in that.
			dropped = dropped || pulled.Offer == nil || l.Successor != pulled.ID
		}
	}
	switch {
	case dropped, pulled.Status == lesson.Known, pulled.Offer == nil:
		o.stage(nil)
	case stillHeld(pulled):
		return o.follow(pulled, pulled.Offer.Digest)
	case pulled.Status == lesson.Waiting, pulled.Status == lesson.Withdrawn:
	case pulled.Offer.Digest == o.Last.Digest():
		// Rejecting a version that somebody else wrote retracts nothing.
		o.stage(nil)
	}
	return nil
}

// follow stages a lesson's content if it is neither the last sent, nor that which arrived.
func (o *optIn) follow(l lesson.Lesson, arrived string) error {
	l.ID = o.ID
	// A guard that arrived and failed its examples here is no change of the user's.
	if l.Offer != nil && l.Guard != nil && l.Guard.State == lesson.GuardProposed {
		l.Guard = new(*l.Guard)
		l.Guard.State = lesson.GuardOn
	}
	shared, err := team.From(l).Checked()
	if err != nil {
		return fmt.Errorf("lesson %s cannot be shared: %w; edit or unshare it", o.ID, err)
	}
	// Words that were sent once are news again after somebody else's version.
	sent := shared.Digest() == o.Last.Digest() && (arrived == "" || arrived == o.Last.Base)
	isNews := !sent && shared.Digest() != arrived
	if _, err := team.Outgoing(l); err != nil && (isNews || !o.Delivered) {
		return err
	}
	if isNews {
		if arrived != "" {
			o.Base = arrived
		}
		o.stage(&shared)
	}
	return nil
}

// Purge has the sync state let go of its copy of an erased lesson now,
// as it would at the next sync.
func (s Syncer) Purge(ctx context.Context, e *erase.Erasure) error {
	if dir, _ := s.mem.Project.PrivateDir(); !e.QuotedInFile(filepath.Join(dir, syncFile)) {
		return nil
	}
	return s.withSyncState(ctx, func(st *syncState) (err error) {
		for _, o := range st.OptIns {
			if e.Covers(o.ID) && !o.Ended {
				err = errors.Join(err, s.noticeChange(o))
			}
		}
		return errors.Join(err, st.save())
	})
}
