package cue

import (
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// Need says how much a lesson depends on being told at a session's start. Indexes keep it.
type Need int

// The needs, from the greatest down.
const (
	// Needed lessons hold for all work, or are pinned.
	Needed Need = iota
	// Useful ones have a cue that may well not bring them in time.
	Useful
	// Comes is that of a lesson that a tool call will bring.
	Comes
	// Enforced ones have a guard that is on.
	Enforced
)

// NeedAtStart returns a lesson's Need.
func NeedAtStart(l lesson.Lesson) Need {
	switch {
	case l.Pinned || l.Status != lesson.Active:
		return Needed
	case l.Enforced():
		return Enforced
	}
	// The cues that its text names take far longer to find, and seldom matter.
	unworded := l
	unworded.Text = ""
	given := Of(unworded)
	// A command's cue comes after the command, and so after the harm.
	late := l.Severity == lesson.Critical && slices.ContainsFunc(given, func(m Match) bool { return m.Kind == Command })
	switch {
	case len(given) > 0 && !late:
		return Comes
	// A request in other words may miss, and even "keep answers short" is given sample requests.
	case late || len(l.Requests()) > 0:
		return Useful
	// "Run `make lint` first" is cued only once it is heeded.
	case slices.ContainsFunc(Of(l), isBeyondDoubt):
		return Useful
	}
	return Needed
}

// isBeyondDoubt tells a named cue from one like "and/or" or `any`, which no call will meet.
func isBeyondDoubt(m Match) bool {
	if m.Kind == Command {
		program, _, _ := strings.Cut(m.Cue, " ")
		return programs.Known(program)
	}
	return strings.HasSuffix(m.Cue, "/") || strings.Contains(m.Cue, ".") && strings.ContainsAny(m.Cue, "/*")
}
