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
	"rlhf/internal/words"
)

// Scope says which store a lesson is in.
type Scope string

// The scopes.
const (
	InProject Scope = "project"
	InUser    Scope = "user"
	InTeam    Scope = "team"
)

// Entry is a lesson as it stands now.
type Entry struct {
	lesson.Lesson
	Salience float64 `json:"salience"`
	Scope    Scope   `json:"scope"`
}

// entry adds to one of this store's lessons what depends on the clock.
func (s *Service) entry(l lesson.Lesson) Entry {
	if l.Tags == nil {
		l.Tags = []string{} // scripts are promised an array
	}
	return Entry{Lesson: l, Salience: l.Salience(s.Now()), Scope: s.scope}
}

// Filter selects lessons. Empty fields select all, except that Status
// defaults to active unless All is set.
type Filter struct {
	All    bool
	Status lesson.Status
	Type   lesson.Type
	Scene  string
	Tag    string
}

func (f Filter) admits(l lesson.Lesson) bool {
	return (l.Status == f.Status || f.Status == "" && (f.All || l.Status == lesson.Active)) &&
		(f.Type == "" || l.Type == f.Type) &&
		(f.Scene == "" || l.Scene == f.Scene) &&
		(f.Tag == "" || slices.Contains(l.Tags, f.Tag))
}

// List returns the lessons of both stores, most salient first.
func (s *Service) List(filter Filter) ([]Entry, error) {
	entries := []Entry{}
	for _, holder := range s.readable() {
		err := holder.store.EachLesson(func(l lesson.Lesson) error {
			if filter.admits(l) && l.Status != lesson.Known {
				entries = append(entries, holder.entry(l))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	sortBySalience(entries)
	return entries, nil
}

// find resolves an id or its prefix, preferring a lesson that is in use.
func (s *Service) find(prefix string) (holder *Service, found lesson.Lesson, err error) {
	for _, each := range s.readable() {
		l, err := each.store.Resolve(prefix)
		switch {
		case errors.Is(err, lesson.ErrNotFound):
		case err != nil:
			return nil, l, err
		case holder != nil && found.ID != l.ID:
			return nil, l, fmt.Errorf("%w %q, such as %s and %s", store.ErrAmbiguous, prefix, found.ID, l.ID)
		case holder == nil || found.Status != lesson.Active && l.Status == lesson.Active:
			holder, found = each, l
		}
	}
	if holder == nil {
		return nil, found, fmt.Errorf("%w: %q", lesson.ErrNotFound, prefix)
	}
	return holder, found, nil
}

// Detail is a lesson with what lies behind it.
type Detail struct {
	Entry
	Evidences []lesson.Feedback `json:"feedback_records"`
	History   []lesson.Event    `json:"history"`
	lesson.Effect
}

// Show returns a lesson, its feedback, its history and its effect.
func (s *Service) Show(prefix string) (Detail, error) {
	if err := s.foldActivity(context.Background()); err != nil {
		return Detail{}, err
	}
	holder, l, err := s.find(prefix)
	if err != nil {
		return Detail{}, err
	}
	detail := Detail{Entry: holder.entry(l), Evidences: []lesson.Feedback{}}
	for _, id := range l.Feedback {
		feedback, found, err := holder.store.Feedback(id)
		if err != nil {
			return Detail{}, err
		}
		if found {
			detail.Evidences = append(detail.Evidences, feedback)
		}
	}
	if detail.History, err = holder.store.History(l.ID); err != nil {
		return Detail{}, err
	}
	usage, err := s.store.Usage(l.ID)
	detail.Effect = l.Effect(usage, detail.History)
	return detail, err
}

// change runs work on a lesson as it is once the lock is held.
func (s *Service) change(ctx context.Context, prefix string, work func(holder *Service, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error)) (Entry, error) {
	holder, l, err := s.find(prefix)
	if err != nil {
		return Entry{}, err
	}
	err = holder.store.Update(ctx, func(tx *store.Tx) error {
		if l, err = tx.Lesson(l.ID); err == nil {
			l, err = work(holder, tx, l)
		}
		return err
	})
	return holder.entry(l), err
}

// mark records an operation, unless the lesson is already as it would leave it.
func (s *Service) mark(ctx context.Context, prefix string, op lesson.Op, needed func(lesson.Lesson) bool) (Entry, error) {
	return s.change(ctx, prefix, func(_ *Service, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if !needed(l) {
			return l, nil
		}
		if op == lesson.OpPinned && l.Status != lesson.Active {
			return l, notInUse(l)
		}
		return tx.Record(lesson.Event{Op: op, At: s.Now(), ID: l.ID})
	})
}

// Pin keeps a lesson from fading, or lets it fade again.
func (s *Service) Pin(ctx context.Context, prefix string, pinned bool) (Entry, error) {
	op := lesson.OpUnpinned
	if pinned {
		op = lesson.OpPinned
	}
	return s.mark(ctx, prefix, op, func(l lesson.Lesson) bool { return l.Pinned != pinned })
}

// Forget takes a lesson out of use. It stays in the history.
func (s *Service) Forget(ctx context.Context, prefix string) (Entry, error) {
	return s.mark(ctx, prefix, lesson.OpForgotten, func(l lesson.Lesson) bool { return l.Status != lesson.Forgotten })
}

// Restore puts a lesson back in use.
func (s *Service) Restore(ctx context.Context, prefix string) (Entry, error) {
	return s.change(ctx, prefix, func(_ *Service, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if l.Text == purged {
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
		return tx.Record(lesson.Event{Op: lesson.OpRestored, At: s.Now(), ID: l.ID})
	})
}

// Edit changes a lesson. One that then says the same as another is merged
// into it, which the returned Status and Successor show.
func (s *Service) Edit(ctx context.Context, prefix string, edit lesson.Edit) (Entry, error) {
	if err := s.checkEdit(&edit); err != nil {
		return Entry{}, err
	}
	return s.change(ctx, prefix, func(holder *Service, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		l, err := tx.Record(lesson.Event{Op: lesson.OpEdited, At: s.Now(), ID: l.ID, Edit: &edit})
		if err != nil || edit.Text == nil {
			return l, err
		}
		if l, err = s.recompile(tx, l); err != nil {
			return l, err
		}
		return holder.consolidate(tx, l)
	})
}

func (s *Service) checkEdit(edit *lesson.Edit) error {
	if edit.Text != nil {
		if err := CheckText(*edit.Text); err != nil {
			return err
		}
		text := words.OneLine(redact.Text(*edit.Text))
		edit.Text = &text
	}
	if edit.Tags != nil {
		tags := safeTags(*edit.Tags)
		edit.Tags = &tags
	}
	return errors.Join(
		CheckChoice("type", edit.Type, lesson.Types),
		CheckChoice("severity", edit.Severity, lesson.Severities),
		CheckChoice("scene", edit.Scene, s.Scenes()),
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
