package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
)

// A decision is one of the life cycle's steps, aimed at a lesson.
type decision func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error)

// change finds a lesson by the start of its id, locks its store, and decides.
func (m *Memory) change(ctx context.Context, prefix string, decide decision) (Entry, error) {
	holder, l, err := m.Find(prefix)
	if err != nil {
		return Entry{}, err
	}
	var result lifecycle.Result
	err = holder.Update(ctx, func(tx *store.Tx) error {
		if err := m.checkPrecondition(tx, l.ID); err != nil {
			return err
		}
		return holder.holding(tx, func() error {
			result, err = decide(holder.step(), ledger{holder}, l.ID)
			return err
		})
	})
	if m.User != nil && result.In == (ledger{m.User}) {
		holder = m.User
	}
	return holder.Entry(result.Lesson), m.noteGuards(result.Guards, err)
}

// Provided runs work, in which each change to a lesson first has to pass a check
// with the lock held, so that nobody can change the lesson in between.
func (m *Memory) Provided(check func(lesson.Lesson) error, work func() error) error {
	m.precondition = check
	defer func() { m.precondition = nil }()
	return work()
}

func (m *Memory) checkPrecondition(tx *store.Tx, id string) error {
	if m.precondition == nil {
		return nil
	}
	l, err := tx.Lesson(id)
	if err != nil {
		return err
	}
	return m.precondition(l)
}

// Pin keeps a lesson from fading, or lets it fade again.
func (m *Memory) Pin(ctx context.Context, prefix string, pinned bool) (Entry, error) {
	return m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		return step.Pin(in, id, pinned)
	})
}

// Keep takes a lesson off the review queue, and carries out one that is pending.
func (m *Memory) Keep(ctx context.Context, prefix string) (Entry, error) {
	return m.change(ctx, prefix, (*lifecycle.Step).Keep)
}

// Forget takes a lesson out of use. It stays in the history.
func (m *Memory) Forget(ctx context.Context, prefix string) (Entry, error) {
	return m.change(ctx, prefix, (*lifecycle.Step).Forget)
}

// Restore puts a lesson back in use.
func (m *Memory) Restore(ctx context.Context, prefix string) (Entry, error) {
	if _, l, err := m.Find(prefix); err == nil && l.Text == erase.Mark {
		return Entry{}, fmt.Errorf("lesson %s was purged, and its text is gone", l.ID)
	}
	return m.change(ctx, prefix, (*lifecycle.Step).Restore)
}

// Promote moves a project's lesson to the user's store, where it holds in every project.
func (m *Memory) Promote(ctx context.Context, prefix string) (Entry, error) {
	if m.User == nil {
		return Entry{}, ErrNoUserFolder
	}
	return m.change(ctx, prefix, (*lifecycle.Step).Promote)
}

// Merge makes one lesson evidence for another, which keeps its wording.
func (m *Memory) Merge(ctx context.Context, prefix, intoPrefix string) (Entry, error) {
	_, into, err := m.Find(intoPrefix)
	if err != nil {
		return Entry{}, err
	}
	return m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		return step.Merge(in, id, into.ID)
	})
}

// Undone says what Undo reversed.
type Undone struct {
	// Op is the operation that was reversed.
	Op     lesson.Op `json:"undone"`
	Lesson Entry     `json:"lesson"`
	// Freed are the lessons that are in use again, or on their own.
	Freed []Entry `json:"freed"`
}

// Undo reverses the latest merge or supersession that a lesson took part in.
func (m *Memory) Undo(ctx context.Context, prefix string) (undone Undone, err error) {
	undone.Freed = []Entry{}
	undone.Lesson, err = m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		result, err := step.Undo(in, id)
		undone.Op = result.Op
		for _, l := range result.Freed {
			undone.Freed = append(undone.Freed, in.(ledger).Entry(l))
		}
		return result.Result, err
	})
	return undone, err
}

// PutBack makes a lesson what it was before the user's last action on it.
func (m *Memory) PutBack(ctx context.Context, was lesson.Lesson) (Entry, error) {
	return m.change(ctx, was.ID, func(step *lifecycle.Step, in lifecycle.Ledger, _ string) (lifecycle.Result, error) {
		return step.PutBack(in, was)
	})
}

// CheckChoice names the choices when a value is given and is not among them.
func CheckChoice[T ~string](what string, value *T, choices []T) error {
	if value == nil || slices.Contains(choices, *value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("unknown %s %q; choose one of: %s", what, *value, strings.Join(names, ", "))
}
