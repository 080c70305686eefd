package session

import (
	"slices"
	"time"
)

// Hold is a call of this turn that guards stopped, and that may run after all.
type Hold struct {
	At      time.Time
	Lessons []string
	// call is a hash of the call that the user was asked about, and empty for a reminder.
	call string
}

const (
	holdMade     = "hold"
	holdReleased = "released"
)

func (t *turn) applyHold(c change) {
	hold := Hold{time.Unix(0, c.Offset).UTC(), c.Lessons, c.Name}
	if c.Kind == holdMade {
		t.holds = append(t.holds, hold)
		return
	}
	t.holds = slices.DeleteFunc(t.holds, func(h Hold) bool {
		return h.At.Equal(hold.At) && h.call == hold.call && slices.Equal(h.Lessons, hold.Lessons)
	})
}

// HoldAsked notes that these lessons' guards asked the user about a call.
func (s *Session) HoldAsked(call string, at time.Time, lessons []string) {
	s.record(change{Kind: holdMade, Name: hashOf(call), Offset: at.UnixNano(), Lessons: lessons})
}

// HoldReminded notes that these lessons' guards stopped a call with a reminder.
func (s *Session) HoldReminded(at time.Time, lessons []string) {
	s.record(change{Kind: holdMade, Offset: at.UnixNano(), Lessons: lessons})
}

// ReleaseAsked ends the hold of a call that has run, if it has one.
func (s *Session) ReleaseAsked(call string) (Hold, bool) {
	return s.release(func(h Hold) bool { return h.call == hashOf(call) })
}

// ReleaseReminded ends the hold of a lesson's reminder, if it has one.
func (s *Session) ReleaseReminded(id string) (Hold, bool) {
	return s.release(func(h Hold) bool { return h.call == "" && slices.Contains(h.Lessons, id) })
}

func (s *Session) release(matches func(Hold) bool) (Hold, bool) {
	for _, h := range slices.Backward(s.guards.turn.holds) {
		if matches(h) {
			s.record(change{Kind: holdReleased, Name: h.call, Offset: h.At.UnixNano(), Lessons: h.Lessons})
			return h, true
		}
	}
	return Hold{}, false
}
