package lifecycle

import (
	"fmt"

	"rlhf/internal/lesson"
)

// hold stores a proposal that waits for the user. It touches no other lesson.
func (s *Step) hold(in Ledger, p Proposal) Outcome {
	key := fmt.Sprint("pending\x00", lesson.Canonical(p.Text), p.Within, *p.Request)
	for attempt := 0; ; attempt++ {
		p.ID = lesson.IDFor(key, attempt)
		held, taken := s.get(in, p.ID)
		if !taken {
			p.Status, p.Reviewed = lesson.Pending, false
			held = s.record(stored{p.Lesson, in}, lesson.Event{Op: lesson.OpCreated, Lesson: &p.Lesson, Feedback: p.Feedback})
		}
		if held.Status == lesson.Pending {
			return Outcome{Action: Held, Lesson: held.Lesson}
		}
	}
}

// Keep takes a lesson off the review queue, and carries out one that is
// pending. No model retires it from then on.
func (s *Step) Keep(in Ledger, id string) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		if l.Status == lesson.Pending {
			return s.approve(l)
		}
		if l.Status != lesson.Active || lesson.WasKept(s.history(l)) {
			return l
		}
		return s.record(l, lesson.Event{Op: lesson.OpReviewed})
	})
}

// approve carries out what a pending lesson asks for, as the user's own
// decision, and returns the lesson that results.
func (s *Step) approve(pending stored) stored {
	request := *pending.Request
	p := Proposal{Lesson: pending.Lesson, Everywhere: request.Everywhere, SameAs: request.SameAs, Replaces: request.Replaces}
	p.Request, p.Status, p.Source, p.ApprovedBy, p.Reviewed = nil, lesson.Active, lesson.FromUser, lesson.FromUser, true
	if p.LastSeen, p.FadesFrom = s.Now, s.Now; request.Retracts {
		p.Text, p.Counted = "", true
	}
	if p.Session != "" {
		p.Status = lesson.ForSession
	}
	outcome := s.apply(pending.in, p)
	done := s.record(pending, lesson.Event{Op: lesson.OpApproved, Successor: outcome.Lesson.ID})
	switch kept, _ := s.find(outcome.Lesson.ID); {
	case outcome.Action == Retracted:
		return done
	case kept.in == pending.in && kept.Status == lesson.Active:
		return s.record(kept, lesson.Event{Op: lesson.OpReviewed})
	default:
		return kept
	}
}
