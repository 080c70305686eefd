package capture

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/store/record"
)

// A reading is all that one piece of feedback asks of the memory.
type reading struct {
	feedback   string
	withdrawal withdrawal
	proposals  []memory.Proposal
}

// LearnPending turns the feedback that is waiting into lessons, and returns the
// outcomes by feedback id. It decides with no lock held.
func (c *Capturer) LearnPending(ctx context.Context) (map[string][]memory.Outcome, error) {
	learned := map[string][]memory.Outcome{}
	// After a failure the batch is halved until the record that causes it stands alone.
	for size := memory.BatchSize; ; {
		pending, err := c.mem.Own.PendingFeedback(size)
		if err != nil || len(pending) == 0 {
			return learned, err
		}
		if len(learned) > 0 {
			store.Yield()
		}
		batch, err := c.learnBatch(ctx, pending)
		switch {
		case err == nil:
			maps.Copy(learned, batch)
		case store.IsTransient(err) || c.mem.Own.Corrupt():
		case len(pending) > 1:
			size, err = len(pending)/2, nil
		default:
			size, err = memory.BatchSize, c.setAside(ctx, pending[0].ID, err)
		}
		if err != nil {
			return learned, fmt.Errorf("learn from feedback: %w", err)
		}
	}
}

func (c *Capturer) learnBatch(ctx context.Context, pending []lesson.Feedback) (batch map[string][]memory.Outcome, err error) {
	var readings []reading
	if err := survive(func() (err error) { readings, err = c.read(pending); return err }); err != nil {
		return nil, err
	}
	batch = map[string][]memory.Outcome{}
	return batch, c.mem.Own.Update(ctx, func(tx *store.Tx) error {
		return survive(func() (err error) {
			for i := 0; i < len(readings) && err == nil; i++ {
				batch[readings[i].feedback], err = c.learnFrom(tx, readings[i])
			}
			return err
		})
	})
}

// survive makes an error of a panic, which one odd record would otherwise repeat in every process.
func survive(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}

// setAside leaves a record in the log, and stops trying to learn from it.
func (c *Capturer) setAside(ctx context.Context, id string, cause error) error {
	c.mem.Warn("could not learn from feedback %s (%v); it stays in the log, and `rlhf doctor` says where", id, cause)
	return c.mem.Own.Update(ctx, func(tx *store.Tx) error { return tx.SetAside(id) })
}

func (c *Capturer) read(pending []lesson.Feedback) (readings []reading, err error) {
	for i, feedback := range pending {
		// What a retraction means depends on all that was said before it.
		if i > 0 && len(retractionsIn(feedback)) > 0 {
			break
		}
		r := reading{feedback: feedback.ID}
		if r.withdrawal, err = c.withdrawn(feedback); err != nil {
			return nil, err
		}
		if r.proposals, err = c.proposalsIn(feedback); err != nil {
			return nil, err
		}
		readings = append(readings, r)
	}
	return readings, err
}

func (c *Capturer) proposalsIn(feedback lesson.Feedback) (proposals []memory.Proposal, err error) {
	common := memory.Proposal{Intensity: feedback.Intensity, Message: feedback.Text}
	common.Action, _ = feedback.Turn.LastAction()
	common.Signal, common.Source, common.LastSeen, common.Feedback = feedback.Signal, feedback.Source, feedback.At, []string{feedback.ID}
	common.Outcome, common.Severity = feedback.Outcome, feedback.Severity
	if feedback.Via == lesson.ViaCommand || feedback.Via == lesson.ViaLegacy {
		common.Tags = feedback.Tags
	}
	if feedback.Via == lesson.ViaLegacy {
		if before, _, err := c.mem.Own.FeedbackBefore(feedback.ID); err != nil || record.Twins(before, feedback) {
			return nil, err
		}
		feedback.Drafts = memory.Reported(feedback)
		// What was never recalled has had no chance to prove itself.
		common.FadesFrom = c.mem.Now()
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
		proposals = append(proposals, c.mem.Propose(said))
	}
	return proposals, nil
}

func (c *Capturer) learnFrom(tx *store.Tx, r reading) (outcomes []memory.Outcome, err error) {
	// Another process may have got there since the reading.
	if waiting, err := tx.TakePending(r.feedback); err != nil || !waiting {
		return nil, err
	}
	if used, err := tx.Used(r.feedback); err != nil || used {
		return nil, err
	}
	keep := func(outcome memory.Outcome, err error) error {
		if !outcome.Idle && outcome.Lesson.ID != "" {
			outcomes = append(outcomes, outcome)
		}
		return err
	}
	if ids := r.withdrawal.retracted; len(ids) > 0 {
		r.proposals = slices.Insert(r.proposals, 0, memory.Proposal{Lesson: lesson.Lesson{Feedback: []string{r.feedback}}, Replaces: ids})
	}
	for _, said := range r.proposals {
		if err := keep(c.mem.Own.Apply(tx, said)); err != nil {
			return nil, err
		}
	}
	for _, id := range r.withdrawal.suspended {
		// The same message may have said it again, or replaced it.
		if slices.ContainsFunc(outcomes, func(o memory.Outcome) bool { return o.Lesson.ID == id }) {
			continue
		}
		if err := keep(c.mem.Own.Suspend(tx, id, r.feedback)); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}
