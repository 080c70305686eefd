package session

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// guardState is what guards need to know of a session.
type guardState struct {
	// met holds hashes of the needs that were met since the last edit.
	met      []string
	reminded []string
	turn     turn
	watch    Watch
}

// turn lasts from one prompt of the user's to the next.
type turn struct {
	lifted, requested []string
	approved          []string
	edited, sentBack  bool
	holds             []Hold
	// editedFor lists the lessons in whose folders a file was changed.
	editedFor []string
}

const (
	turnStarted = "turn"
	lifted      = "lifted"
	requested   = "requested"
	reminded    = "reminded"
	edited      = "edited"
	editedFor   = "edited-for"
	needMet     = "met"
	needFailed  = "failed"
	sentBack    = "sent-back"
)

func (g *guardState) apply(c change) {
	switch c.Kind {
	case turnStarted:
		g.turn = turn{}
	case lifted:
		g.turn.lifted = append(g.turn.lifted, c.Name)
	case requested:
		g.turn.requested = append(g.turn.requested, c.Name)
	case approved:
		g.turn.approved = append(g.turn.approved, c.Lessons...)
	case watchSet:
		g.watch = Watch(c.Name)
	case reminded:
		g.reminded = append(g.reminded, c.Name)
	case contextLost:
		g.reminded = nil
	case edited:
		g.met, g.turn.edited = nil, true
	case editedFor:
		g.turn.editedFor = append(g.turn.editedFor, c.Name)
	case needMet:
		g.met = append(g.met, c.Name)
	case needFailed:
		g.met = slices.DeleteFunc(g.met, func(hash string) bool { return hash == c.Name })
	case holdMade, holdReleased:
		g.turn.applyHold(c)
	case sentBack:
		g.turn.sentBack = true
	}
}

// StartTurn notes a prompt from the user.
func (s *Session) StartTurn() {
	if last := s.guards.turn; last.edited || last.sentBack || s.cued.any() || len(last.lifted)+len(last.requested)+len(last.approved)+len(last.holds) > 0 {
		s.record(change{Kind: turnStarted})
	}
}

// Lift sets a lesson's guard aside for this turn.
func (s *Session) Lift(id string) { s.record(change{Kind: lifted, Name: id}) }

// Lifted reports whether a lesson's guard is set aside.
func (s *Session) Lifted(id string) bool { return slices.Contains(s.guards.turn.lifted, id) }

// Request notes that this turn's prompt asks for what a lesson's guard forbids.
func (s *Session) Request(id string) { s.record(change{Kind: requested, Name: id}) }

// Requested reports whether Request was called for the lesson in this turn.
func (s *Session) Requested(id string) bool { return slices.Contains(s.guards.turn.requested, id) }

// Remind notes that a guard has given its one reminder.
func (s *Session) Remind(id string) { s.record(change{Kind: reminded, Name: id}) }

// Reminded reports whether the agent's context holds a guard's reminder.
func (s *Session) Reminded(id string) bool { return slices.Contains(s.guards.reminded, id) }

// Edit notes a change to the project, which voids what was checked before it.
func (s *Session) Edit() {
	if !s.guards.turn.edited || len(s.guards.met) > 0 {
		s.record(change{Kind: edited})
	}
}

// EditedThisTurn reports whether Edit was called since the last prompt.
func (s *Session) EditedThisTurn() bool { return s.guards.turn.edited }

// EditFor notes, after Edit, that the change lay in a lesson's folders.
func (s *Session) EditFor(id string) {
	if !s.EditedFor(id) {
		s.record(change{Kind: editedFor, Name: id})
	}
}

// EditedFor reports whether EditFor was called for the lesson in this turn.
func (s *Session) EditedFor(id string) bool { return slices.Contains(s.guards.turn.editedFor, id) }

// SetMet notes how the latest attempt at the needs with these keys went.
func (s *Session) SetMet(met bool, keys ...string) {
	kind := needFailed
	if met {
		kind = needMet
	}
	for _, key := range keys {
		if s.Met(key) != met {
			s.record(change{Kind: kind, Name: hashOf(key)})
		}
	}
}

// Met reports whether a need has been met since the last edit.
func (s *Session) Met(key string) bool { return slices.Contains(s.guards.met, hashOf(key)) }

// SendBack notes that a stop was refused.
func (s *Session) SendBack() { s.record(change{Kind: sentBack}) }

// SentBack reports whether a stop was refused in this turn.
func (s *Session) SentBack() bool { return s.guards.turn.sentBack }

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
