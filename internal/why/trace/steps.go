package trace

import (
	"path/filepath"
	"strings"

	"rlhf/internal/enforce"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// Feedback notes what came of some words that were logged as feedback.
func (m *Moment) Feedback(captured memory.Captured) {
	if len(captured.Outcomes) == 0 && captured.Feedback.Signal == lesson.Negative {
		m.Add(NoRule, "", "")
	}
	for _, outcome := range captured.Outcomes {
		id := outcome.Lesson.ID
		switch outcome.Action {
		case memory.Retracted:
			for _, l := range outcome.Replaced {
				m.Add(Retracted, l.ID, "")
			}
		case memory.Superseded:
			m.Add(Replaced, id, outcome.Replaced[0].ID)
		case memory.Suspended:
			m.Add(Paused, id, "")
		case memory.Held:
			m.Add(Waits, id, "")
		case memory.Merged, memory.Updated:
			m.Add(Repeated, id, "")
		default:
			m.Add(Learned, id, "")
		}
	}
}

// Trip notes what a guard that a call ran into does, going by its state and mode.
func (m *Moment) Trip(trip enforce.Trip) {
	what := Denied
	switch g := trip.Lesson.Guard; {
	case g.State == lesson.GuardProposed:
		what = GuardProposed
	case g.State != lesson.GuardOn:
		what = GuardOff
	case m.Kind == Stop:
		what = SentBack
	case g.Mode == lesson.Ask:
		what = Asked
	case g.Mode == lesson.Remind:
		what = Reminded
	}
	m.Add(what, trip.Lesson.ID, trip.Why)
}

// Describe names a call: its command, or what it does to which files.
func Describe(call tool.Call, worktree string) string {
	var parts []string
	if call.Command != "" {
		parts = append(parts, call.Command)
	}
	for _, f := range call.Files {
		if path, err := filepath.Rel(worktree, f.Path); err == nil && filepath.IsLocal(path) {
			f.Path = filepath.ToSlash(path)
		}
		parts = append(parts, string(f.Access)+" "+f.Path)
	}
	return strings.Join(parts, ", ")
}
