// Package recalltest searches a list of texts as a store's lessons are
// searched, for tests and calibration.
package recalltest

import (
	"context"
	"fmt"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	_ "rlhf/internal/store/sqlite" // the index's driver
)

// Store makes a store in dir whose row i+1 is texts[i]. The caller closes it.
func Store(ctx context.Context, dir string, texts []string) (*store.Store, error) {
	s, err := store.Open(dir, store.Options{Prepare: func(f lesson.Feedback) lesson.Feedback { return f }})
	if err != nil {
		return nil, err
	}
	return s, s.Update(ctx, func(tx *store.Tx) error {
		for i, text := range texts {
			l := &lesson.Lesson{Draft: lesson.Draft{Text: text}, Status: lesson.Active}
			if _, err := tx.Record(lesson.Event{Op: lesson.OpCreated, ID: fmt.Sprintf("%010d", i), Lesson: l}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Similarities returns the dot product of a query with each vector, by row.
func Similarities(query []float32, vectors [][]float32) []float32 {
	products := make([]float32, len(vectors)+1)
	for i, vector := range vectors {
		var sum float32
		for j, v := range vector {
			sum += v * query[j]
		}
		products[i+1] = sum
	}
	return products
}
