package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"rlhf/internal/english/detect"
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
	if strings.Contains(text, "<"+lesson.FrameTag) && detect.Typed(text) == "" {
		return errors.New("the text is only notes that rlhf injected, and those are already remembered")
	}
	return nil
}

// Learn stores lessons that are already worded. Nothing is stored if any text
// is unfit. It returns an outcome for each statement that reached the disk.
func (s *Service) Learn(ctx context.Context, statements ...Statement) ([]Outcome, error) {
	statements = slices.Clone(statements)
	for i, said := range statements {
		var err error
		if said.Text != "" || said.SameAs == "" && len(said.Replaces) == 0 {
			err = CheckText(said.Text)
		}
		if err == nil {
			said, err = s.answering(said)
		}
		if err != nil {
			return nil, err
		}
		// What the user teaches on purpose needs no second look.
		said.Reviewed = said.Source != lesson.FromAgent && said.Source != lesson.FromImport && !said.byModel()
		said.Standing = said.Standing || distill.Standing(said.Text)
		statements[i] = s.propose(said)
	}
	if err := s.logQuoted(ctx, statements); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, 0, len(statements))
	for batch := range slices.Chunk(statements, learnBatch) {
		texts := make([]string, len(batch))
		for i, said := range batch {
			texts[i] = clean(said.Draft).Wording()
		}
		s.encoder.prepare(texts)
		stored := len(outcomes)
		err := s.store.Update(ctx, func(tx *store.Tx) error {
			for _, said := range batch {
				outcome, err := s.adopt(tx, said)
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
		if s.progress("learning", len(outcomes), len(statements)); len(outcomes) < len(statements) {
			store.Yield()
		}
	}
	return outcomes, nil
}

// learnBatch keeps the lock for less time than a hook will wait for it.
const learnBatch = 250

// logQuoted adds to the feedback log those quoted messages that it lacks.
func (s *Service) logQuoted(ctx context.Context, statements []Statement) error {
	var fresh []Captured
	for _, said := range statements {
		for _, message := range said.Messages {
			if _, known, err := s.store.Feedback(message.ID); err != nil {
				return err
			} else if !known {
				message.Signal = detect.Classify(detect.Message{Text: message.Text, Turn: message.Turn}).Signal
				fresh = append(fresh, Captured{Feedback: s.stamp(message)})
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	return s.store.Update(ctx, func(tx *store.Tx) error { return appendUnknown(tx, fresh) })
}
