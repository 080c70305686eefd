package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Keep takes a lesson off the review queue, and carries out one that is
// pending. No model retires it from then on.
func (m *Memory) Keep(ctx context.Context, prefix string) (Entry, error) {
	return m.change(ctx, prefix, func(holder *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if l.Status == lesson.Pending {
			return holder.approve(tx, l)
		}
		history, err := tx.History(l.ID)
		if err != nil || l.Status != lesson.Active || lesson.WasKept(history) {
			return l, err
		}
		return tx.Record(lesson.Event{Op: lesson.OpReviewed, At: m.Now(), ID: l.ID})
	})
}

// answering completes a proposal that words some feedback.
func (m *Memory) answering(said Proposal) (Proposal, error) {
	for _, id := range said.Feedback {
		feedback, found, err := m.Own.Feedback(id)
		found = found || slices.ContainsFunc(said.Messages, func(m lesson.Feedback) bool { return m.ID == id })
		if err != nil || !found {
			return said, errors.Join(err, fmt.Errorf("this project has no feedback %q; check the id, or leave it out", id))
		}
		said.Signal = cmp.Or(said.Signal, feedback.Signal)
	}
	return said, nil
}
