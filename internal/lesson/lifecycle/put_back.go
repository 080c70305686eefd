package lifecycle

import (
	"fmt"
	"reflect"

	"rlhf/internal/lesson"
)

// PutBack makes a lesson what it was before one of the user's own actions.
// What has been said of it since stays.
func (s *Step) PutBack(in Ledger, was lesson.Lesson) (Result, error) {
	return s.change(in, was.ID, func(l stored) stored {
		l = s.setGuard(s.putBackWords(l, was), lesson.Event{Guard: was.Guard})
		if l.Status != was.Status {
			l = s.putBackStatus(l, was)
		}
		if l.Reviewed != was.Reviewed {
			l = s.record(l, lesson.Event{Op: lesson.OpReviewed, Undone: !was.Reviewed})
		}
		switch {
		case was.Pinned && !l.Pinned:
			l = s.record(l, lesson.Event{Op: lesson.OpPinned})
		case !was.Pinned && l.Pinned:
			l = s.record(l, lesson.Event{Op: lesson.OpUnpinned})
		}
		return s.reconcile(l, s.Now)
	})
}

func (s *Step) putBackWords(l stored, was lesson.Lesson) stored {
	if edit := editTo(was); !reflect.DeepEqual(edit, editTo(l.Lesson)) {
		l = s.record(l, lesson.Event{Op: lesson.OpEdited, Edit: &edit})
	}
	if l.Mistake != was.Mistake {
		whole := l.Lesson
		whole.Mistake = was.Mistake
		l = s.record(l, lesson.Event{Op: lesson.OpReverted, Lesson: &whole})
	}
	return l
}

// editTo returns the edit that makes any lesson read as this one.
func editTo(l lesson.Lesson) lesson.Edit {
	edit := lesson.Edit{
		Text: &l.Text, WordedBy: l.WordedBy, Type: &l.Type, Scene: &l.Scene, Severity: &l.Severity, Standing: &l.Standing,
		Tags: lesson.Replacing(l.Tags), Within: lesson.Replacing(l.Within), Quotes: lesson.Replacing(l.Quotes),
		Overrides: lesson.Replacing(l.Overrides), Cues: l.Cues,
	}
	if edit.Cues == nil {
		edit.Cues = &lesson.Cues{}
	}
	return edit
}

func (s *Step) putBackStatus(l stored, was lesson.Lesson) stored {
	successor, _ := s.get(l.in, was.Successor)
	switch {
	case was.Status == lesson.Forgotten:
		return s.record(l, lesson.Event{Op: lesson.OpForgotten})
	case was.Status == lesson.Archived:
		return s.record(l, lesson.Event{Op: lesson.OpArchived})
	case was.Status == lesson.Superseded:
		return s.record(l, lesson.Event{Op: lesson.OpSuperseded, Successor: was.Successor})
	case was.Status == lesson.Merged && successor.Status == lesson.Active:
		return s.absorb(l, successor)
	case was.Status == lesson.Active && was.Offer != nil:
		return s.record(l, lesson.Event{Op: lesson.OpAccepted})
	case was.Status == lesson.Active:
		return s.restore(l)
	case was.Status == lesson.Pending, was.Status == lesson.ForSession:
		return s.record(l, lesson.Event{Op: lesson.OpRestored, Session: was.Session})
	}
	s.fail(fmt.Errorf("lesson %s cannot be made %s again; `rlhf forget %[1]s` takes it out of use", l.ID, was.Status))
	return l
}
