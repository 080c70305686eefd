package lifecycle

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"rlhf/internal/lesson"
)

// AddGuard gives a lesson a guard, or adds to the one that it has, which keeps
// its mode and alternative unless the new one names others. A guard that is not
// on never takes the place of one that is.
func (s *Step) AddGuard(in Ledger, id string, g lesson.Guard) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		// A guard has its lesson's folders, so one that names others must wait.
		if len(g.Within) > 0 && !sameFolders(g.Within, l.Within) {
			g.State = lesson.GuardProposed
		}
		g.Within = l.Within
		if old := s.withInferredChoice(l.Guard, l.Text); old != nil {
			if !g.ModeChosen && (old.ModeChosen || l.Enforced() && (g.ByHand || old.ByHand || stricter(old.Mode, g.Mode))) {
				g.Mode, g.ModeChosen = old.Mode, old.ModeChosen
			}
			if g.Instead == "" && !s.stopsAlternative(g, *old) {
				g.Instead = old.Instead
			}
			if l.Enforced() {
				g.Checks, g.Stops, g.Passes, g.ByHand = unionOfChecks(old.Checks, g.Checks), old.Stops, old.Passes, g.ByHand || old.ByHand
			}
		}
		if l.Enforced() && !isOn(&g) {
			s.fail(fmt.Errorf("lesson %s already has a guard, which only the user can change; see `rlhf show %[1]s`", l.ID))
		}
		return s.choose(l, g)
	})
}

// SwitchGuard turns a lesson's guard on or off. An empty mode stays as it is.
func (s *Step) SwitchGuard(in Ledger, id string, state lesson.GuardState, mode lesson.GuardMode) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		if l.Guard == nil {
			s.fail(fmt.Errorf("lesson %s has no guard; `rlhf guard add --lesson %[1]s` gives it one", l.ID))
			return l
		}
		g := *l.Guard
		g.State, g.Mode, g.ModeChosen = state, cmp.Or(mode, g.Mode), g.ModeChosen || mode != ""
		return s.choose(l, g)
	})
}

// choose sets a guard that the user has asked for, or says why it cannot be on.
func (s *Step) choose(l stored, g lesson.Guard) stored {
	switch {
	case !isOn(&g) || reflect.DeepEqual(l.Guard, &g):
	case !l.InForce():
		s.fail(notInUse(l.Lesson))
	case s.contradicts(l.Text, g):
		s.fail(fmt.Errorf("that guard contradicts the words of lesson %s (%q); reword it with `rlhf edit %[1]s`, or write another guard with `rlhf guard add --lesson %[1]s`", l.ID, l.Text))
	case len(slices.Concat(g.Stops, g.Passes)) > 0:
		if err := s.Prove(g); err != nil {
			s.fail(fmt.Errorf("the guard of lesson %s fails its own examples: %w; write another with `rlhf guard add --lesson %[1]s`", l.ID, err))
		}
	}
	return s.reconcile(s.setGuard(l, lesson.Event{Guard: &g}), s.Now)
}

// Suspend makes a guard wait for the user, after words that may take its rule back.
func (s *Step) Suspend(id string, feedback ...string) (Outcome, error) {
	l, _ := s.find(id)
	outcome := Outcome{Action: Suspended, Lesson: l.Lesson, Idle: !l.Enforced()}
	if !outcome.Idle {
		s.locked(l.in, func() {
			outcome.Lesson = s.pause(l, "you may have taken it back", feedback...).Lesson
			outcome.Guards = s.guardChanges()
		})
	}
	return outcome, s.err
}

func (s *Step) pause(l stored, why string, feedback ...string) stored {
	g := *l.Guard
	g.State, s.watching(l).pausedFor = lesson.GuardProposed, why
	return s.setGuard(l, lesson.Event{Guard: &g, Feedback: feedback})
}

func (s *Step) setGuard(l stored, ev lesson.Event) stored {
	if reflect.DeepEqual(l.Guard, ev.Guard) {
		return l
	}
	ev.Op, ev.Follows = lesson.OpGuarded, s.watching(l).reinforced
	return s.record(l, ev)
}
