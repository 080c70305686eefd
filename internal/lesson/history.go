package lesson

import (
	"slices"
	"time"
)

// WasKept reports whether the user has looked at a lesson and chosen to keep it.
func WasKept(history []Event) bool {
	for _, ev := range slices.Backward(history) {
		if ev.Op == OpReviewed {
			return !ev.Undone
		}
	}
	return false
}

// LastDecided returns when the user last did one of these things to a lesson
// by a command. What follows from their words cites those, and does not count.
func LastDecided(history []Event, ops ...Op) (at time.Time) {
	for _, ev := range history {
		if slices.Contains(ops, ev.Op) && len(ev.Feedback) == 0 {
			at = later(at, ev.At)
		}
	}
	return at
}

// Replay returns the lesson that some of its history gives.
func Replay(history []Event) (l Lesson) {
	for _, ev := range history {
		// Apply changes citations in place, and they belong to the history.
		l.Feedback = slices.Clone(l.Feedback)
		l.Apply(ev)
	}
	return l
}
