package memory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/english/detect"
	"rlhf/internal/english/distill"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Captured is a piece of feedback and what was learned from it.
type Captured struct {
	Feedback lesson.Feedback
	// Known is set when the store already had it, and nothing was added.
	Known    bool
	Outcomes []Outcome
}

// withProjectPaths makes a turn's paths mean the same in every worktree.
func (s *Service) withProjectPaths(turn lesson.Turn) lesson.Turn {
	turn.Actions = slices.Clone(turn.Actions)
	for i, action := range turn.Actions {
		if path, err := filepath.Rel(s.Project.Worktree, action.Path); err == nil && filepath.IsLocal(path) {
			turn.Actions[i].Path = filepath.ToSlash(path)
		}
	}
	return turn
}

// bounded spares redaction the bulk of a huge paste. It keeps many times what
// is stored, so that a secret at the final cut is still seen whole.
func bounded(feedback lesson.Feedback) lesson.Feedback {
	if most := 32 * lesson.MaxFeedbackChars; len(feedback.Text) > most {
		feedback.Text, feedback.Cut = strings.ToValidUTF8(feedback.Text[:most], ""), true
	}
	return feedback
}

// reported returns the lessons in feedback that was given on purpose.
func reported(feedback lesson.Feedback) []lesson.Draft {
	if len(feedback.Drafts) > 0 || feedback.Machine {
		return feedback.Drafts
	}
	return distill.Report(redact.Text(detect.Typed(bounded(feedback).Text)), feedback.Signal)
}

// Capture records what a person typed to an agent, if it is feedback. The
// caller sets Text, Turn and where it came from. The record is safe before the
// store's lock is asked for; if that fails, a later Refresh makes the lessons.
func (s *Service) Capture(ctx context.Context, heard lesson.Feedback) (*Captured, error) {
	heard.Text, heard.Turn = detect.Typed(heard.Text), s.withProjectPaths(heard.Turn)
	if heard.Text == "" {
		return nil, nil
	}
	if !s.hear(&heard, nil) {
		return nil, nil
	}
	if heard.ID != "" && s.store.Readable() {
		if _, known, err := s.store.Feedback(heard.ID); known && err == nil {
			return nil, nil
		}
	}
	captured := &Captured{Feedback: s.stamp(heard)}
	if s.isIdle(captured.Feedback) {
		return nil, nil
	}
	if err := s.store.AppendFeedback(captured.Feedback); err != nil {
		return nil, err
	}
	if err := s.store.Sync(ctx); err != nil {
		return captured, err
	}
	learned, err := s.digest(ctx)
	captured.Outcomes = learned[captured.Feedback.ID]
	return captured, err
}

// Record stores feedback that was given on purpose. A record whose id and
// content are already known adds nothing.
func (s *Service) Record(ctx context.Context, given ...lesson.Feedback) ([]Captured, error) {
	all := make([]Captured, len(given))
	for i, feedback := range given {
		feedback.Drafts, feedback.Via = reported(feedback), lesson.ViaCommand
		all[i].Feedback = s.stamp(feedback)
	}
	for from := 0; from < len(all); from += batchSize {
		batch := all[from:min(len(all), from+batchSize)]
		if err := s.store.Update(ctx, func(tx *store.Tx) error { return appendUnknown(tx, batch) }); err != nil {
			return all[:from], err
		}
		s.progress("recording", from+len(batch), len(all))
	}
	if err := s.store.Sync(ctx); err != nil {
		return all, err
	}
	learned, err := s.digest(ctx)
	for i := range all {
		if !all[i].Known {
			all[i].Outcomes = learned[all[i].Feedback.ID]
		}
	}
	return all, err
}

// appendUnknown runs under the lock, so that two processes cannot both find
// the same record new.
func appendUnknown(tx *store.Tx, batch []Captured) (err error) {
	var fresh []lesson.Feedback
	for i := range batch {
		one := &batch[i]
		if one.Feedback.ID, one.Known, err = tx.Identify(one.Feedback, fresh...); err != nil {
			return err
		}
		if !one.Known {
			fresh = append(fresh, one.Feedback)
		}
	}
	return tx.AppendFeedback(fresh...)
}

// stamp readies new feedback for the log.
func (s *Service) stamp(feedback lesson.Feedback) lesson.Feedback {
	if feedback.ID == "" {
		feedback.ID = NewFeedbackID()
	}
	feedback.ID = words.OneLine(redact.Text(feedback.ID))
	feedback.At = cmp.Or(feedback.At, s.Now())
	feedback.Source = cmp.Or(feedback.Source, lesson.FromUser)
	return s.prepare(feedback)
}
