package session

import (
	"slices"
	"strings"
)

// Watch says how far the check of a turn's result has come.
type Watch string

// The stages.
const (
	// Unwatched is a turn whose result no guard concerns.
	Unwatched Watch = ""
	// AwaitingWork is one that has yet to run a command or make an edit.
	AwaitingWork Watch = "awaiting"
	// Working is one whose baseline has been taken.
	Working Watch = "working"
)

const (
	watchSet = "watch"
	approved = "approved"
)

// Watch returns the turn's stage.
func (s *Session) Watch() Watch { return s.guards.watch }

// SetWatch notes the turn's stage.
func (s *Session) SetWatch(stage Watch) {
	if stage != s.guards.watch {
		s.record(change{Kind: watchSet, Name: string(stage)})
	}
}

// BaselinePath is where the turn's baseline is kept, or "" if there is no place.
func (s *Session) BaselinePath() string {
	if s.path == "" {
		return ""
	}
	return strings.TrimSuffix(s.path, ".jsonl") + ".baseline"
}

// Approve notes that the user let through a call that these lessons' guards asked about.
func (s *Session) Approve(ids []string) { s.record(change{Kind: approved, Lessons: ids}) }

// Approved reports whether Approve was called for the lesson in this turn.
func (s *Session) Approved(id string) bool { return slices.Contains(s.guards.turn.approved, id) }
