package memory

import (
	"context"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// ArchiveFaded takes out of use the lessons whose salience has run out.
func (s *Store) ArchiveFaded(ctx context.Context) (archived int, err error) {
	for {
		if due, err := s.Faded(1, s.Now()); err != nil || len(due) == 0 {
			return archived, err
		}
		err := s.Update(ctx, func(tx *store.Tx) error {
			due, err := tx.Faded(BatchSize, s.Now())
			if err != nil {
				return err
			}
			for _, l := range due {
				if _, err := tx.Record(lesson.Event{Op: lesson.OpArchived, At: s.Now(), ID: l.ID}); err != nil {
					return err
				}
			}
			archived += len(due)
			return nil
		})
		if err != nil {
			return archived, err
		}
	}
}

// MergeDuplicates merges every lesson that says the same as an older one.
func (s *Store) MergeDuplicates(ctx context.Context) (merged int, err error) {
	var ids []string
	err = s.EachLesson(func(l lesson.Lesson) error {
		if l.Status == lesson.Active {
			ids = append(ids, l.ID)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	// Newest first, so that the older of two duplicates stays.
	err = s.InBatches(ctx, "consolidating", len(ids), func(tx *store.Tx, i int) error {
		return s.holding(tx, func() error {
			result, err := s.step().Consolidate(ledger{s}, ids[len(ids)-1-i])
			if result.Lesson.Status == lesson.Merged {
				merged++
			}
			return s.mem.noteGuards(result.Guards, err)
		})
	})
	return merged, err
}
