package trace

import (
	"path/filepath"
	"strings"
	"sync"

	"rlhf/internal/enforce"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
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

// maxSearched bounds the text of a call that is searched for secrets.
const maxSearched = 256 << 10

// SetCall says which call the moment is about, once its steps are noted. A guard
// quotes a part of the call, without its quotes, in which a secret may no longer
// be recognised. So nothing that it saw of a call with a secret is kept.
func (m *Moment) SetCall(call tool.Call, worktree string) {
	m.Text = Describe(call, worktree)
	texts := []string{m.Text}
	for _, f := range call.Files {
		texts = append(texts, f.Added)
	}
	safe := sync.OnceValue(func() bool {
		whole := strings.Join(texts, "\n")
		return len(whole) <= maxSearched && redact.Secrets(whole) == whole
	})
	for i, step := range m.Steps {
		if step.Detail != "" && step.What != Replaced && !safe() {
			m.Steps[i].Detail = "the details are not kept, since the call may hold a secret"
		}
	}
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
	if len(call.Searches) > 0 {
		parts = append(parts, "search "+strings.Join(call.Searches[0].Globs, " "))
	}
	return strings.Join(parts, ", ")
}
