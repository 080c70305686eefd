package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"rlhf/internal/english"
	"rlhf/internal/english/distill"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// CheckText says why a text cannot be a lesson, if it cannot.
func CheckText(text string) error {
	if len(text) > 8*lesson.MaxLessonChars || utf8.RuneCountInString(strings.TrimSpace(text)) > lesson.MaxLessonChars {
		return fmt.Errorf("the text is over the limit of %d characters for a lesson; shorten it, or split it into several", lesson.MaxLessonChars)
	}
	if words.OneLine(text) == "" {
		return errors.New("the text is empty; say what should be remembered")
	}
	if strings.Contains(text, "<"+lesson.FrameTag) && english.Typed(text) == "" {
		return errors.New("the text is only notes that rlhf injected, and those are already remembered")
	}
	return nil
}

// Learn stores lessons that are already worded. Nothing is stored if any text
// is unfit. It returns an outcome for each proposal that reached the disk.
func (m *Memory) Learn(ctx context.Context, proposals ...Proposal) ([]Outcome, error) {
	proposals = slices.Clone(proposals)
	for i, said := range proposals {
		var err error
		if said.Text != "" || said.SameAs == "" && len(said.Replaces) == 0 {
			err = CheckText(said.Text)
		}
		if err == nil {
			said, err = m.answering(said)
		}
		if err != nil {
			return nil, err
		}
		// What the user teaches on purpose needs no second look.
		said.Reviewed = said.Source != lesson.FromAgent && said.Source != lesson.FromImport && !said.ByModel()
		said.Standing = said.Standing || distill.Standing(said.Text)
		proposals[i] = m.Propose(said)
	}
	if err := m.logQuoted(ctx, proposals); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, 0, len(proposals))
	for batch := range slices.Chunk(proposals, LearnBatch) {
		stored := len(outcomes)
		err := m.Own.Update(ctx, func(tx *store.Tx) error {
			for _, said := range batch {
				outcome, err := m.Own.Apply(tx, said)
				if err != nil {
					return err
				}
				outcomes = append(outcomes, outcome)
			}
			return nil
		})
		if err != nil {
			return outcomes[:stored], err
		}
		if m.Progress("learning", len(outcomes), len(proposals)); len(outcomes) < len(proposals) {
			store.Yield()
		}
	}
	return outcomes, nil
}

// LearnBatch keeps the lock for less time than a hook will wait for it.
const LearnBatch = 250

// logQuoted adds to the feedback log those quoted messages that it lacks.
func (m *Memory) logQuoted(ctx context.Context, proposals []Proposal) error {
	var fresh []Captured
	for _, said := range proposals {
		for _, message := range said.Messages {
			if _, known, err := m.Own.Feedback(message.ID); err != nil {
				return err
			} else if !known {
				fresh = append(fresh, Captured{Feedback: m.Stamp(message)})
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	return m.Own.Update(ctx, func(tx *store.Tx) error { return AppendUnknown(tx, fresh) })
}
