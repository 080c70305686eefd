package memory

import (
	"errors"
	"fmt"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// hold stores a proposal that waits for the user. It touches no other lesson.
func (s *Store) hold(tx *store.Tx, said Proposal) (Outcome, error) {
	key := fmt.Sprint("pending\x00", lesson.Canonical(said.Text), said.Within, *said.Request)
	for attempt := 0; ; attempt++ {
		said.ID = lesson.IDFor(key, attempt)
		held, err := tx.Lesson(said.ID)
		if errors.Is(err, lesson.ErrNotFound) {
			break
		}
		if err != nil || held.Status == lesson.Pending {
			return Outcome{Action: Held, Lesson: held}, err
		}
	}
	said.Status, said.Reviewed = lesson.Pending, false
	l, err := tx.Record(lesson.Event{Op: lesson.OpCreated, At: s.Now(), ID: said.ID, Lesson: &said.Lesson, Feedback: said.Feedback})
	return Outcome{Action: Held, Lesson: l}, err
}

// approve carries out what a pending lesson asks for, as the user's own
// decision, and returns the lesson that results.
func (s *Store) approve(tx *store.Tx, pending lesson.Lesson) (lesson.Lesson, error) {
	request := *pending.Request
	said := Proposal{Lesson: pending, Everywhere: request.Everywhere, SameAs: request.SameAs, Replaces: request.Replaces, proposed: true}
	said.Request, said.Status, said.Source, said.ApprovedBy, said.Reviewed = nil, lesson.Active, lesson.FromUser, lesson.FromUser, true
	if said.LastSeen, said.FadesFrom = s.Now(), s.Now(); request.Retracts {
		said.Text, said.Counted = "", true
	}
	if said.Session != "" {
		said.Status = lesson.ForSession
	}
	outcome, err := s.Apply(tx, said)
	if err != nil {
		return pending, err
	}
	done, err := tx.Record(lesson.Event{Op: lesson.OpApproved, At: s.Now(), ID: pending.ID, Successor: outcome.Lesson.ID})
	if err != nil || outcome.Action == Retracted {
		return done, err
	}
	if kept, err := tx.Lesson(outcome.Lesson.ID); err != nil || kept.Status != lesson.Active {
		return outcome.Lesson, nil //nolint:nilerr // it has gone to another store
	}
	return tx.Record(lesson.Event{Op: lesson.OpReviewed, At: s.Now(), ID: outcome.Lesson.ID})
}
