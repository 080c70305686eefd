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
		before, err := tx.Lesson(ids[len(ids)-1-i])
		if err != nil {
			return err
		}
		after, err := s.consolidate(tx, before)
		if after.Status != before.Status {
			merged++
		}
		return err
	})
	return merged, err
}

// consolidate merges l into a lesson that says the same, if there is one.
func (s *Store) consolidate(tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
	if l.Status != lesson.Active || l.Pinned {
		return l, nil
	}
	same, _, err := s.Relatives(l)
	if err != nil || same == nil {
		return l, err
	}
	return s.absorb(tx, l, same.ID)
}
