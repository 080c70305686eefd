package session

const (
	failing = "failing"
	settled = "settled"
)

// Failing reports whether a failed command waits for a variant that works.
func (s *Session) Failing() bool { return s.failing }

// SetFailing notes whether one does. Its words are kept by package retry.
func (s *Session) SetFailing(waits bool) {
	switch {
	case waits == s.failing:
	case waits:
		s.record(change{Kind: failing})
	default:
		s.record(change{Kind: settled})
	}
}
