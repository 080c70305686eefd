package memory

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/store/record"
)

// A reading is all that one piece of feedback asks of the memory.
type reading struct {
	feedback   string
	withdrawal withdrawal
	statements []Statement
}

// digest turns the feedback that is waiting into lessons, and returns the
// outcomes by feedback id. It decides with no lock held.
func (s *Service) digest(ctx context.Context) (map[string][]Outcome, error) {
	learned := map[string][]Outcome{}
	for {
		readings, err := s.readPending()
		if err != nil || len(readings) == 0 {
			return learned, err
		}
		if len(learned) > 0 {
			store.Yield()
		}
		batch := map[string][]Outcome{}
		err = s.store.Update(ctx, func(tx *store.Tx) (err error) {
			for _, r := range readings {
				if batch[r.feedback], err = s.learnFrom(tx, r); err != nil {
					break
				}
			}
			return err
		})
		if err != nil {
			return learned, fmt.Errorf("learn from feedback: %w", err)
		}
		maps.Copy(learned, batch)
	}
}

func (s *Service) readPending() (readings []reading, err error) {
	pending, err := s.store.PendingFeedback(batchSize)
	for i, feedback := range pending {
		// What a retraction means depends on all that was said before it.
		if i > 0 && len(retractionsIn(feedback)) > 0 {
			break
		}
		r := reading{feedback: feedback.ID}
		if r.withdrawal, err = s.withdrawn(feedback); err != nil {
			return nil, err
		}
		if r.statements, err = s.statementsIn(feedback); err != nil {
			return nil, err
		}
		readings = append(readings, r)
	}
	return readings, err
}

func (s *Service) statementsIn(feedback lesson.Feedback) (statements []Statement, err error) {
	common := Statement{Intensity: feedback.Intensity, Message: feedback.Text}
	common.Action, _ = feedback.Turn.LastAction()
	common.Signal, common.Source, common.LastSeen, common.Feedback = feedback.Signal, feedback.Source, feedback.At, []string{feedback.ID}
	common.Outcome, common.Severity = feedback.Outcome, feedback.Severity
	if feedback.Via == lesson.ViaCommand || feedback.Via == lesson.ViaLegacy {
		common.Tags = feedback.Tags
	}
	if feedback.Via == lesson.ViaLegacy {
		if before, _, err := s.store.FeedbackBefore(feedback.ID); err != nil || record.Twins(before, feedback) {
			return nil, err
		}
		feedback.Drafts = reported(feedback)
		// What was never recalled has had no chance to prove itself.
		common.FadesFrom = s.Now()
	}
	for _, draft := range feedback.Drafts {
		said := common
		said.Draft, said.Extent = draft, ""
		switch draft.Extent {
		case lesson.TakenBack:
			continue
		case lesson.ThisSession:
			said.Session = lesson.SessionHash(feedback.Session)
		case lesson.EveryProject:
			said.Everywhere = true
		}
		statements = append(statements, s.propose(said))
	}
	return statements, nil
}

func (s *Service) learnFrom(tx *store.Tx, r reading) (outcomes []Outcome, err error) {
	// Another process may have got there since the reading.
	if waiting, err := tx.TakePending(r.feedback); err != nil || !waiting {
		return nil, err
	}
	if used, err := tx.Used(r.feedback); err != nil || used {
		return nil, err
	}
	keep := func(outcome Outcome, err error) error {
		if !outcome.Idle && outcome.Lesson.ID != "" {
			outcomes = append(outcomes, outcome)
		}
		return err
	}
	if ids := r.withdrawal.retracted; len(ids) > 0 {
		r.statements = slices.Insert(r.statements, 0, Statement{Lesson: lesson.Lesson{Feedback: []string{r.feedback}}, Replaces: ids})
	}
	for _, said := range r.statements {
		if err := keep(s.adopt(tx, said)); err != nil {
			return nil, err
		}
	}
	for _, id := range r.withdrawal.suspended {
		// The same message may have said it again, or replaced it.
		if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Lesson.ID == id }) {
			continue
		}
		if err := keep(s.suspend(tx, lesson.Lesson{ID: id}, r.feedback)); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}
