package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
	"rlhf/internal/words"
)

// change runs work on a lesson as it is once the lock is held.
func (m *Memory) change(ctx context.Context, prefix string, work func(holder *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error)) (Entry, error) {
	holder, l, err := m.Find(prefix)
	if err != nil {
		return Entry{}, err
	}
	err = holder.Update(ctx, func(tx *store.Tx) error {
		if l, err = tx.Lesson(l.ID); err == nil {
			l, err = work(holder, tx, l)
		}
		return err
	})
	return holder.Entry(l), err
}

// mark records an operation, unless the lesson is already as it would leave it.
func (m *Memory) mark(ctx context.Context, prefix string, op lesson.Op, needed func(lesson.Lesson) bool) (Entry, error) {
	return m.change(ctx, prefix, func(_ *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if !needed(l) {
			return l, nil
		}
		if op == lesson.OpPinned && l.Status != lesson.Active {
			return l, notInUse(l)
		}
		return tx.Record(lesson.Event{Op: op, At: m.Now(), ID: l.ID})
	})
}

// Pin keeps a lesson from fading, or lets it fade again.
func (m *Memory) Pin(ctx context.Context, prefix string, pinned bool) (Entry, error) {
	op := lesson.OpUnpinned
	if pinned {
		op = lesson.OpPinned
	}
	return m.mark(ctx, prefix, op, func(l lesson.Lesson) bool { return l.Pinned != pinned })
}

// Forget takes a lesson out of use. It stays in the history.
func (m *Memory) Forget(ctx context.Context, prefix string) (Entry, error) {
	return m.mark(ctx, prefix, lesson.OpForgotten, func(l lesson.Lesson) bool { return l.Status != lesson.Forgotten })
}

// Restore puts a lesson back in use.
func (m *Memory) Restore(ctx context.Context, prefix string) (Entry, error) {
	return m.change(ctx, prefix, func(_ *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if l.Text == erase.Mark {
			return l, fmt.Errorf("lesson %s was purged, and its text is gone", l.ID)
		}
		if l.Status == lesson.Active {
			return l, nil
		}
		if l.Status == lesson.Pending {
			return l, notInUse(l)
		}
		if l.Offer != nil {
			return l, fmt.Errorf("lesson %s comes from others; `rlhf team accept %[1]s` puts it to use", l.ID)
		}
		return tx.Record(lesson.Event{Op: lesson.OpRestored, At: m.Now(), ID: l.ID})
	})
}

// Edit changes a lesson. One that then says the same as another is merged
// into it, which the returned Status and Successor show.
func (m *Memory) Edit(ctx context.Context, prefix string, edit lesson.Edit) (Entry, error) {
	if err := m.checkEdit(&edit); err != nil {
		return Entry{}, err
	}
	return m.change(ctx, prefix, func(holder *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		l, err := tx.Record(lesson.Event{Op: lesson.OpEdited, At: m.Now(), ID: l.ID, Edit: &edit})
		if err != nil || edit.Text == nil {
			return l, err
		}
		if l, err = m.Own.recompile(tx, l); err != nil {
			return l, err
		}
		return holder.consolidate(tx, l)
	})
}

func (m *Memory) checkEdit(edit *lesson.Edit) error {
	if edit.Text != nil {
		if err := CheckText(*edit.Text); err != nil {
			return err
		}
		text := words.OneLine(redact.Text(*edit.Text))
		edit.Text = &text
	}
	if edit.Tags != nil {
		tags := SafeTags(*edit.Tags)
		edit.Tags = &tags
	}
	return errors.Join(
		CheckChoice("type", edit.Type, lesson.Types),
		CheckChoice("severity", edit.Severity, lesson.Severities),
		CheckChoice("scene", edit.Scene, m.Scenes()),
	)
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
