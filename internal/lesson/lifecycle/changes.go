package lifecycle

import (
	"reflect"
	"slices"

	"rlhf/internal/lesson"
)

// GuardChange is a difference that a step has made to what is enforced.
type GuardChange struct {
	ID   string
	Text string
	// Before and After are nil where nothing was, or is, enforced.
	Before *lesson.Guard
	After  *lesson.Guard
	// Why is set where a guard that is on, or was, does not act.
	Why string
	// Paused is set if the guard waits for the user to enable it.
	Paused bool
	// New is set if the step made the lesson.
	New bool
}

// watched is a lesson whose guard the step may change, as it was before.
type watched struct {
	stored
	enforced *lesson.Guard
	// pausedFor is the step's reason to pause it.
	pausedFor  string
	reinforced bool
}

// watch notes the guards that an event bears on: its lesson's own, and those
// that the lesson overrides, before or after.
func (s *Step) watch(in Ledger, ev lesson.Event) {
	before, _ := s.get(in, ev.ID)
	before.ID = ev.ID
	if w := s.watching(before); ev.Op == lesson.OpReinforced {
		w.reinforced = true
	}
	after := before
	after.Feedback = nil
	if after.Apply(ev); sameInEffect(before.Lesson, after.Lesson) {
		return
	}
	for _, other := range append(s.overriddenBy(before), s.overriddenBy(after)...) {
		s.watching(other)
	}
}

func (s *Step) watching(l stored) *watched {
	i := slices.IndexFunc(s.watched, func(w *watched) bool { return w.in == l.in && w.ID == l.ID })
	if i < 0 {
		i, s.watched = len(s.watched), append(s.watched, &watched{stored: l, enforced: s.enforced(l)})
	}
	return s.watched[i]
}

// enforced returns the guard of a lesson, if it acts in this project.
func (s *Step) enforced(l stored) *lesson.Guard {
	if !l.Enforced() || s.overrider(l) != "" {
		return nil
	}
	return l.Guard
}

func (s *Step) guardChanges() (changes []GuardChange) {
	for _, was := range s.watched {
		l := s.current(was.stored)
		change := GuardChange{ID: l.ID, Text: l.Text, Before: was.enforced, After: s.enforced(l), Why: was.pausedFor, New: was.Status == ""}
		switch {
		case change.After != nil:
			change.Why = ""
		case l.Enforced() && (change.Before != nil || !was.Enforced()):
			change.Why = "lesson " + s.overrider(l) + " overrides it here"
		case change.Before != nil && s.handedOn(l, *change.Before):
			continue
		case change.Before != nil && !l.InForce():
			change.Why = "the lesson is " + string(l.Status)
		default:
			change.Paused = l.Guard != nil && l.Guard.State == lesson.GuardProposed
		}
		if change.Why != "" || !actAlike(change.Before, change.After) {
			changes = append(changes, change)
		}
	}
	return changes
}

// handedOn reports whether the lesson that took this one in enforces all that it did.
func (s *Step) handedOn(l stored, g lesson.Guard) bool {
	return (l.Status == lesson.Merged || l.Status == lesson.Promoted) && slices.ContainsFunc(s.watched, func(w *watched) bool {
		heir := s.enforced(s.current(w.stored))
		return heir != nil && heir.Mode == g.Mode && covers(*heir, g)
	})
}

// actAlike reports whether two guards stop the same calls in the same way.
func actAlike(a, b *lesson.Guard) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Mode == b.Mode && a.Instead == b.Instead && covers(*a, *b) && covers(*b, *a)
}

// sameInEffect reports whether two states of a lesson tell and enforce the same.
func sameInEffect(a, b lesson.Lesson) bool {
	return a.Text == b.Text && a.Status == b.Status && a.Source == b.Source && reflect.DeepEqual(a.Guard, b.Guard) && reflect.DeepEqual(a.Cues, b.Cues)
}
