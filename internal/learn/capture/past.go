package capture

import (
	"context"
	"slices"
	"strings"

	"rlhf/internal/embed"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/store"
)

// Sift returns those of some past messages that are feedback, ready for
// Backfill. It judges as Capture does, and stores nothing.
func (c *Capturer) Sift(messages []lesson.Feedback) (found []lesson.Feedback) {
	read := make([]*english.Message, len(messages))
	for i, heard := range messages {
		read[i] = english.ReadTyped(heard.Text)
	}
	vectors := make([][]float32, len(messages))
	if strings.HasSuffix(c.encoder.Name(), detectorModel) {
		asked := make([]string, len(messages))
		for i, m := range read {
			asked[i] = recall.Ask(m)
		}
		all, _ := c.encoder.Embed(asked, embed.Query) // without them the words decide
		copy(vectors, all)
	}
	for i, heard := range messages {
		heard.Turn = withProjectPaths(heard.Turn, c.mem.Project.Worktree)
		if c.hear(read[i], &heard, vectors[i]) {
			heard = c.mem.Stamp(heard)
			heard.Text = strings.Clone(heard.Text) // it may be the start of a huge paste
			found = append(found, heard)
		}
	}
	return found
}

// Past is sifted feedback from a transcript.
type Past struct {
	lesson.Feedback
	// Sessions are all that hold the message, as resumed ones repeat it.
	Sessions []string
	// Undated is set if its time is a guess.
	Undated bool
}

// Backfilled says what Backfill added.
type Backfilled struct {
	// Added counts the records that were new to the log.
	Added int
	// Created holds the ids of the new lessons.
	Created map[string]bool
	// Replaced counts the lessons that a later word overruled.
	Replaced int
}

// Backfill logs the feedback that the store has not heard yet, and learns from
// it oldest first.
func (c *Capturer) Backfill(ctx context.Context, past []Past) (Backfilled, error) {
	done := Backfilled{Created: map[string]bool{}}
	slices.SortStableFunc(past, func(a, b Past) int { return a.At.Compare(b.At) })
	fresh, err := c.notYetLogged(past)
	if err != nil {
		return done, err
	}
	for from := 0; from < len(fresh); from += memory.LearnBatch {
		batch := fresh[from:min(len(fresh), from+memory.LearnBatch)]
		if err := c.learnPast(ctx, batch, &done); err != nil {
			return done, err
		}
		if c.mem.Progress("learning", from+len(batch), len(fresh)); from+len(batch) < len(fresh) {
			store.Yield()
		}
	}
	return done, nil
}

func (c *Capturer) learnPast(ctx context.Context, batch []memory.Captured, done *Backfilled) error {
	if err := c.mem.Own.Update(ctx, func(tx *store.Tx) error { return memory.AppendUnknown(tx, batch) }); err != nil {
		return err
	}
	if err := c.mem.Own.Sync(ctx); err != nil {
		return err
	}
	learned, err := c.LearnPending(ctx)
	for _, one := range batch {
		if !one.Known {
			done.Added++
		}
		for _, outcome := range learned[one.Feedback.ID] {
			if done.Replaced += len(outcome.Replaced); outcome.Action == memory.Created || outcome.Action == memory.Superseded {
				done.Created[outcome.Lesson.ID] = true
			}
		}
	}
	return err
}
