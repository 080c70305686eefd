package memory

import (
	"context"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// RestoreArchivedEarly takes back what a clock that was ahead has archived.
func (s *Store) RestoreArchivedEarly(ctx context.Context) error {
	now := s.Now()
	if !s.ArchivedAfter(now) {
		return nil
	}
	return s.Update(ctx, func(tx *store.Tx) error {
		archived, err := tx.WithStatus(lesson.Archived)
		if err != nil {
			return err
		}
		for _, l := range archived {
			if l.Salience(now) < lesson.ArchiveBelow {
				continue
			}
			history, err := tx.History(l.ID)
			if err == nil && archivedAt(history).After(now) {
				_, err = tx.Record(lesson.Event{Op: lesson.OpRestored, At: now, ID: l.ID})
			}
			if err != nil {
				return err
			}
		}
		tx.MarkArchiveChecked()
		return nil
	})
}

func archivedAt(history []lesson.Event) (at time.Time) {
	for _, ev := range history {
		if ev.Op == lesson.OpArchived {
			at = ev.At
		}
	}
	return at
}
