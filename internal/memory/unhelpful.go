package memory

import (
	"context"

	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
)

// MarkUnhelpful keeps a lesson away on one occasion, and raises its bar on all others.
func (m *Memory) MarkUnhelpful(ctx context.Context, prefix string, occasion lesson.Occasion, by lesson.Source) (Entry, error) {
	return m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		return step.MarkUnhelpful(in, id, occasion, by)
	})
}

// Unmark takes back a lesson's latest mark. Only the user may take back another's.
func (m *Memory) Unmark(ctx context.Context, prefix string, by lesson.Source) (Entry, error) {
	return m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		return step.Unmark(in, id, by)
	})
}
