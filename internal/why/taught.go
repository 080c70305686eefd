package why

import (
	"slices"

	"rlhf/internal/why/trace"
)

// teaches reports whether some steps have the user's words change a lesson.
func teaches(steps []trace.Step, id string) bool {
	changes := []trace.What{trace.Learned, trace.Repeated, trace.Replaced, trace.Retracted, trace.Paused, trace.Waits}
	return slices.ContainsFunc(steps, func(s trace.Step) bool { return s.Lesson == id && slices.Contains(changes, s.What) })
}

// needless reports whether a step only says that a prompt did not bring what it has just taught.
func needless(m trace.Moment, step trace.Step) bool {
	return step.Occasion.Kind != "" && !step.What.Happened() && teaches(m.Steps, step.Lesson)
}
