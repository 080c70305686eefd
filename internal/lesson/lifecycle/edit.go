package lifecycle

import (
	"fmt"
	"reflect"

	"rlhf/internal/lesson"
)

// Edit changes a lesson, and its guard follows its words and folders. One that then
// says the same as another is merged into it, which its Status and Successor show.
func (s *Step) Edit(in Ledger, id string, edit lesson.Edit) (Result, error) {
	return s.change(in, id, func(was stored) stored {
		edit.Anew = edit.Text != nil && lesson.Canonical(*edit.Text) != lesson.Canonical(was.Text)
		l := s.record(was, lesson.Event{Op: lesson.OpEdited, Edit: &edit})
		if edit.Anew {
			l = s.followWords(l, was.Text)
		}
		l = s.refitGuard(l, was.Guard, edit)
		switch {
		case edit.Anew:
			return s.consolidate(s.reconcile(l, s.Now))
		case edit.Within != nil:
			return s.reconcile(l, s.Now)
		}
		return l
	})
}

// refitGuard gives a guard the folders and examples that it has after an edit,
// and pauses it if it then gets one of them wrong.
func (s *Step) refitGuard(l stored, old *lesson.Guard, edit lesson.Edit) stored {
	if l.Guard == nil {
		if old == nil && (edit.Stops != nil || edit.Passes != nil) {
			s.fail(fmt.Errorf("lesson %s has no guard to take examples; `rlhf guard add --lesson %[1]s` gives it one", l.ID))
		}
		return l
	}
	g := *l.Guard
	if old != nil {
		g.Stops, g.Passes = old.Stops, old.Passes
	}
	if edit.Within != nil {
		g.Within = l.Within
	}
	if edit.Stops != nil {
		g.Stops = *edit.Stops
	}
	if edit.Passes != nil {
		g.Passes = *edit.Passes
	}
	if isOn(&g) && len(g.Stops)+len(g.Passes) > 0 && !reflect.DeepEqual(old, &g) {
		if err := s.Prove(g); err != nil {
			g.State, s.watching(l).pausedFor = lesson.GuardProposed, err.Error()
		}
	}
	return s.setGuard(l, lesson.Event{Guard: &g})
}

// Consolidate merges a lesson into one that says the same, if there is one.
func (s *Step) Consolidate(in Ledger, id string) (Result, error) {
	return s.change(in, id, s.consolidate)
}

func (s *Step) consolidate(l stored) stored {
	if l.Status != lesson.Active || l.Pinned {
		return l
	}
	if same := s.compareWith(l.in, l.Lesson).same; same != nil {
		return s.absorb(l, *same)
	}
	return l
}

// Merge makes one lesson evidence for another, which keeps its wording.
func (s *Step) Merge(in Ledger, id, intoID string) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		into, _ := s.get(in, intoID)
		if l.ID == intoID || l.Status != lesson.Active || into.Status != lesson.Active {
			s.fail(fmt.Errorf("%s and %s must be two lessons in use in the same store; see `rlhf list`", l.ID, intoID))
		}
		s.absorb(l, into)
		return into
	})
}

// absorb returns the lesson that was merged away.
func (s *Step) absorb(l, into stored) stored {
	p := Proposal{Lesson: lesson.Lesson{Guard: l.Guard}}
	p.KeepsGuard = !l.Enforced() || into.Guard != nil && into.Guard.State == lesson.GuardOff || s.Allows(into.Text, *l.Guard) && !s.Allows(l.Text, *l.Guard)
	again := l.Restated()
	again.Lesson = l.ID
	into = s.reinforce(into, p, lesson.Event{Restated: again, Feedback: l.Feedback})
	l = s.record(l, lesson.Event{Op: lesson.OpMerged, Successor: into.ID})
	s.reconcile(into, s.Now)
	return l
}

// Pin keeps a lesson from fading, or lets it fade again.
func (s *Step) Pin(in Ledger, id string, pinned bool) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		switch {
		case l.Pinned == pinned:
			return l
		case !pinned:
			return s.record(l, lesson.Event{Op: lesson.OpUnpinned})
		case l.Status != lesson.Active:
			s.fail(notInUse(l.Lesson))
		}
		return s.record(l, lesson.Event{Op: lesson.OpPinned})
	})
}

// Forget takes a lesson out of use. It stays in the history.
func (s *Step) Forget(in Ledger, id string) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		if l.Status == lesson.Forgotten {
			return l
		}
		return s.record(l, lesson.Event{Op: lesson.OpForgotten})
	})
}

// Restore puts a lesson back in use.
func (s *Step) Restore(in Ledger, id string) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		switch {
		case l.Status == lesson.Active:
			return l
		case l.Status == lesson.Pending:
			s.fail(notInUse(l.Lesson))
		case l.Offer != nil:
			s.fail(fmt.Errorf("lesson %s comes from others; `rlhf team accept %[1]s` puts it to use", l.ID))
		}
		return s.restore(l)
	})
}

// notInUse says how to put a lesson to use.
func notInUse(l lesson.Lesson) error {
	if l.Status == lesson.Pending {
		return fmt.Errorf("lesson %s waits for your review; run `rlhf review keep %[1]s` first", l.ID)
	}
	return fmt.Errorf("lesson %s is %s; run `rlhf restore %[1]s` first", l.ID, l.Status)
}
