package session

// Deferred is what a context is owed from events that took no notes.
type Deferred struct {
	// IDs has those of the latest event first.
	IDs []string
	// Chars is the sum of those events' budgets.
	Chars int
}

const (
	deferred  = "deferred"
	delivered = "delivered"
)

func (d *Deferred) apply(c change) {
	switch c.Kind {
	case deferred:
		d.IDs, d.Chars = union(c.Lessons, d.IDs), d.Chars+int(c.Offset)
	case delivered:
		*d = Deferred{}
	}
}

// Defer notes lessons, or notes, for the first event that takes context.
func (s *Session) Defer(ids []string, chars int) {
	if len(ids) > 0 {
		s.record(change{Kind: deferred, Lessons: ids, Offset: int64(chars), Agent: s.agent})
	}
}

// Owes reports whether anything is deferred.
func (s *Session) Owes() bool { return len(s.deferred.IDs) > 0 }

// TakeDeferred returns what is deferred, to one caller only if that runs InTurn.
func (s *Session) TakeDeferred() Deferred {
	owed := s.deferred
	if s.Owes() {
		s.record(change{Kind: delivered, Agent: s.agent})
	}
	return owed
}
