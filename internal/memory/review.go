package memory

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Pending is a lesson that waits for the user's eye.
type Pending struct {
	Entry
	// Doubt says why the lesson may be wrong; it is empty for one that is merely new.
	Doubt string `json:"doubt,omitempty"`
}

// ReviewQueue returns the lessons that the user has not looked at, the
// doubtful ones first, then the newest.
func (s *Service) ReviewQueue() ([]Pending, error) {
	queue := []Pending{}
	for _, holder := range s.readable() {
		lessons, err := holder.store.Unreviewed()
		if err != nil {
			return nil, err
		}
		for _, l := range lessons {
			queue = append(queue, Pending{holder.entry(l), doubt(l)})
		}
	}
	slices.SortStableFunc(queue, func(a, b Pending) int {
		return cmp.Or(cmp.Compare(min(1, len(b.Doubt)), min(1, len(a.Doubt))), b.LastSeen.Compare(a.LastSeen))
	})
	return queue, nil
}

func doubt(l lesson.Lesson) string {
	switch {
	case l.Status == lesson.Pending:
		return "it does nothing until you keep it, since " + l.Request.Why
	case l.Guard != nil && l.Guard.State == lesson.GuardProposed && l.Source != lesson.FromAgent:
		return "it has a guard that waits to be enabled"
	case l.Source == lesson.FromAgent:
		return "an agent worded it"
	case l.Evidence == 1 && !l.Standing:
		return "it was said once, and not as a rule"
	}
	return ""
}

// Keep takes a lesson off the review queue, and carries out one that is
// pending. No model retires it from then on.
func (s *Service) Keep(ctx context.Context, prefix string) (Entry, error) {
	return s.change(ctx, prefix, func(holder *Service, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if l.Status == lesson.Pending {
			return holder.approve(tx, l)
		}
		history, err := tx.History(l.ID)
		if err != nil || l.Status != lesson.Active || lesson.WasKept(history) {
			return l, err
		}
		return tx.Record(lesson.Event{Op: lesson.OpReviewed, At: s.Now(), ID: l.ID})
	})
}

// Dismiss records that some words were not feedback. id names the feedback,
// or a lesson that was made from it, which is then forgotten. The records stop
// counting, and the same words are never captured again.
func (s *Service) Dismiss(ctx context.Context, id string) (dismissed int, err error) {
	ids := []string{id}
	if _, isFeedback, err := s.store.Feedback(id); err != nil {
		return 0, err
	} else if !isFeedback {
		forgotten, err := s.Forget(ctx, id)
		if err != nil {
			return 0, err
		}
		ids = forgotten.Feedback
	}
	if len(ids) == 0 {
		return 0, nil
	}
	err = s.store.Update(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			feedback, found, err := tx.Feedback(id)
			if err == nil && found && !feedback.Machine {
				dismissed++
				_, err = tx.Record(lesson.Event{Op: lesson.OpDismissed, At: s.Now(), ID: id, Origin: dismissalKey(feedback.Text)})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return dismissed, err
}

// dismissalKey is the same whatever the case and punctuation of the words.
func dismissalKey(text string) string {
	sum := sha256.Sum256([]byte(cmp.Or(strings.Join(words.Split(text), " "), text)))
	return "not-feedback:" + hex.EncodeToString(sum[:12])
}

func (s *Service) wasDismissed(typed string) bool {
	if !s.store.Readable() || len(typed) > 4*lesson.MaxFeedbackChars {
		return false
	}
	dismissed, _ := s.store.Used(dismissalKey(redact.Text(typed))) // a broken index is reported by Refresh
	return dismissed
}

// answering completes a statement that words some feedback.
func (s *Service) answering(said Statement) (Statement, error) {
	for _, id := range said.Feedback {
		feedback, found, err := s.store.Feedback(id)
		found = found || slices.ContainsFunc(said.Messages, func(m lesson.Feedback) bool { return m.ID == id })
		if err != nil || !found {
			return said, errors.Join(err, fmt.Errorf("this project has no feedback %q; check the id, or leave it out", id))
		}
		said.Signal = cmp.Or(said.Signal, feedback.Signal)
	}
	return said, nil
}
