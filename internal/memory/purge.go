package memory

import (
	"context"
	"errors"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
)

// Copies erases a lesson from what is kept besides the logs.
type Copies interface {
	// EraseOutside is for all that lies outside the three stores.
	EraseOutside(ctx context.Context, e *erase.Erasure, of Scope) error
	// EraseViews comes before a store's logs are rewritten, and RebuildViews after.
	EraseViews(ctx context.Context, e *erase.Erasure, s *Store) error
	RebuildViews(ctx context.Context, s *Store) error
}

// Purge forgets a lesson and erases its words, in every version and copy, and
// the feedback behind it. Ids, dates and counts stay.
func (m *Memory) Purge(ctx context.Context, prefix string, copies Copies) (Entry, *erase.Erasure, error) {
	holder, l, err := m.Find(prefix)
	e := erase.New()
	if err == nil {
		err = e.Gather(holder.Store, l.ID)
	}
	if err != nil {
		return Entry{}, e, err
	}
	// The lesson itself goes last: until then a purge that failed can be run again.
	for _, other := range m.Stores() {
		if other != holder && other.Exists() {
			err = errors.Join(err, other.PurgeCopies(ctx, e, false, copies))
		}
	}
	ids, findErr := e.CopiesIn(holder.Store, false)
	for _, id := range ids {
		err = errors.Join(err, e.Gather(holder.Store, id))
	}
	if err = errors.Join(err, findErr, copies.EraseOutside(ctx, e, holder.Scope)); err == nil {
		err = holder.erase(ctx, e, append(ids, l.ID), copies)
	}
	if err == nil {
		l, err = holder.Lesson(l.ID)
	}
	return holder.Entry(l), e, err
}

// PurgeCopies erases what this store has of a lesson that lives in another.
func (s *Store) PurgeCopies(ctx context.Context, e *erase.Erasure, onlyPromoted bool, copies Copies) error {
	ids, err := e.CopiesIn(s.Store, onlyPromoted)
	if err = errors.Join(err, e.GatherMessages(s.Store)); err != nil || len(ids) == 0 && (onlyPromoted || len(e.FilesQuoting(s.Dir())) == 0) {
		return err
	}
	return s.erase(ctx, e, ids, copies)
}

// erase adds some of this store's lessons to an erasure, and carries that out here.
func (s *Store) erase(ctx context.Context, e *erase.Erasure, ids []string, copies Copies) error {
	err := s.InBatches(ctx, "forgetting", len(ids), func(tx *store.Tx, i int) error {
		l, err := tx.Lesson(ids[i])
		if err == nil && l.Status != lesson.Forgotten {
			_, err = tx.Record(lesson.Event{Op: lesson.OpForgotten, At: s.Now(), ID: l.ID})
		}
		return errors.Join(err, e.Gather(s.Store, ids[i]))
	})
	if err == nil {
		err = copies.EraseViews(ctx, e, s)
	}
	if err == nil {
		err = s.Scrub(ctx, e.JournalLine, e.FeedbackLine)
	}
	if err != nil {
		return err
	}
	return copies.RebuildViews(ctx, s)
}
