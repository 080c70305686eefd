package lifecycle

import (
	"fmt"
	"reflect"
	"slices"

	"rlhf/internal/lesson"
)

// Undone says what Undo reversed.
type Undone struct {
	Result
	Op lesson.Op
	// Freed are the lessons that are in use again, or on their own.
	Freed []lesson.Lesson
}

// Undo reverses the latest merge or supersession that a lesson took part in.
// The lessons concerned are kept apart from then on.
func (s *Step) Undo(in Ledger, id string) (undone Undone, err error) {
	undone.Result, err = s.change(in, id, func(l stored) stored {
		losers := []stored{l}
		if l.Successor == "" {
			losers = latest(s.from(in)(in.Predecessors(id)))
			history := s.history(l)
			if at := lastReinforcement(history, ""); at >= 0 && (len(losers) == 0 || history[at].At.After(losers[0].EndedAt)) {
				undone.Op, undone.Freed = lesson.OpMerged, s.split(l, history, at)
				return l
			}
		}
		if len(losers) == 0 {
			s.fail(fmt.Errorf("lesson %s has neither merged with another nor replaced one; to drop it, run `rlhf forget %[1]s`", id))
		}
		for _, loser := range losers {
			undone.Op, undone.Freed = lesson.Op(loser.Status), append(undone.Freed, s.restore(loser).Lesson)
		}
		return l
	})
	return undone, err
}

// latest returns the lessons that were taken out of use last, at one stroke.
func latest(lessons []stored) []stored {
	if len(lessons) == 0 {
		return nil
	}
	last := slices.MaxFunc(lessons, func(a, b stored) int { return a.EndedAt.Compare(b.EndedAt) }).EndedAt
	return slices.DeleteFunc(lessons, func(l stored) bool { return l.EndedAt.Before(last) })
}

// lastReinforcement finds the latest one that still stands: that which
// absorbed a given lesson, or with "" one that absorbed none. With none it is -1.
func lastReinforcement(history []lesson.Event, absorbed string) int {
	retracted := 0
	for at, ev := range slices.Backward(history) {
		switch {
		case ev.Restated == nil || ev.Restated.Count == 0 || ev.Restated.Lesson != absorbed:
		case ev.Op == lesson.OpRetracted:
			retracted++
		case retracted == 0:
			return at
		default:
			retracted--
		}
	}
	return -1
}

// restore puts a lesson back beside its successor, as the user's latest word.
func (s *Step) restore(l stored) stored {
	successor, replaced := s.get(l.in, l.Successor)
	if replaced {
		history := s.history(successor)
		if at := lastReinforcement(history, l.ID); at >= 0 {
			successor, _ = s.retract(successor, history, at)
		}
	}
	l = s.reconcile(s.record(l, lesson.Event{Op: lesson.OpRestored}), s.Now)
	if successor = s.current(successor); l.Enforced() && successor.Enforced() {
		if _, opposite := s.Compare(l.Text, successor.Text); opposite {
			s.pause(successor, "lesson "+l.ID+" says the opposite")
		}
	}
	return l
}

// split makes a lesson of a wording that was taken as evidence for another.
func (s *Step) split(l stored, history []lesson.Event, at int) []lesson.Lesson {
	again := history[at].Restated
	l, brought := s.retract(l, history, at)
	if lesson.Canonical(again.Text) == lesson.Canonical(l.Text) {
		return nil
	}
	p := Proposal{Lesson: lesson.Lesson{
		Draft: again.Draft, Type: l.Type, Labels: l.Labels, Signal: l.Signal, Source: again.Source, WordedBy: again.WordedBy,
		Quotes: again.Quotes, Cues: again.Cues, Within: l.Within, Status: lesson.Active, Apart: []string{l.ID},
		Evidence: again.Count, Feedback: history[at].Feedback, Strength: again.Weight, FirstSeen: again.At, LastSeen: again.At, FadesFrom: again.At,
	}}
	if p.Guard = brought; !p.ByModel() {
		p.Guard = Compile(s.Reader, p)
	}
	if p.Guard != nil && l.Guard != nil && covers(*l.Guard, *p.Guard) {
		p.Guard = withChoices(*p.Guard, *l.Guard)
	}
	return []lesson.Lesson{s.apply(l.in, p).Lesson}
}

// retract takes back the reinforcement at a place in the history, with all that
// it changed and that has not changed again since. It returns any guard that it brought.
func (s *Step) retract(l stored, history []lesson.Event, at int) (_ stored, brought *lesson.Guard) {
	ev, end := history[at], at+1
	for end < len(history) && follows(history[end], ev) {
		end++
	}
	before, after := lesson.Replay(history[:at]), lesson.Replay(history[:end])
	// Feedback that the lesson cited before stays cited.
	cited := slices.DeleteFunc(slices.Clone(ev.Feedback), func(id string) bool { return slices.Contains(before.Feedback, id) })
	was := lesson.Lesson{
		Draft: earlier(before.Draft, after.Draft, l.Draft), Source: earlier(before.Source, after.Source, l.Source),
		WordedBy: earlier(before.WordedBy, after.WordedBy, l.WordedBy), Cues: earlier(before.Cues, after.Cues, l.Cues),
		FirstSeen: earlier(before.FirstSeen, after.FirstSeen, l.FirstSeen), LastSeen: earlier(before.LastSeen, after.LastSeen, l.LastSeen),
		FadesFrom: earlier(before.FadesFrom, after.FadesFrom, l.FadesFrom),
	}
	g := earlier(before.Guard, after.Guard, l.Guard)
	if l.Text != after.Text {
		g = l.Guard
	} else if g != nil && before.Guard != nil && after.Guard != nil && g == l.Guard && reflect.DeepEqual(g.Checks, after.Guard.Checks) {
		// The user has only switched it since.
		g = withChoices(*before.Guard, *l.Guard)
		g.State = l.Guard.State
	}
	unremoved := slices.DeleteFunc(slices.Clone(before.Quotes), func(quote string) bool { return !slices.Contains(l.Quotes, quote) })
	l = s.record(l, lesson.Event{Op: lesson.OpRetracted, Restated: ev.Restated, Feedback: cited})
	was.Quotes = lesson.Joined(unremoved, l.Quotes)
	l = s.record(l, lesson.Event{Op: lesson.OpReverted, Lesson: &was})
	if !reflect.DeepEqual(before.Guard, after.Guard) {
		brought = after.Guard
	}
	return s.reconcile(s.setGuard(l, lesson.Event{Guard: g}), s.Now), brought
}

// follows reports whether an event was part of the same step as a reinforcement.
func follows(ev, reinforcement lesson.Event) bool {
	sameWords := len(ev.Feedback) > 0 && slices.Equal(ev.Feedback, reinforcement.Feedback)
	return ev.Follows || sameWords && (ev.Op == lesson.OpGuarded || ev.Op == lesson.OpEdited)
}

// earlier returns a value as it was before a step, unless it has changed again since.
func earlier[T any](before, after, now T) T {
	if reflect.DeepEqual(after, now) {
		return before
	}
	return now
}
