// Package capture hears what the user says, keeps what is feedback, and learns what is plain.
package capture

import (
	"context"
	"path/filepath"
	"slices"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/store"
)

// Capturer logs feedback, and learns the plain rules in it with no language model.
type Capturer struct {
	mem     *memory.Memory
	encoder *meaning.Encoder
}

// New returns a Capturer.
func New(mem *memory.Memory, encoder *meaning.Encoder) *Capturer { return &Capturer{mem, encoder} }

// withProjectPaths makes a turn's paths mean the same in every worktree.
func withProjectPaths(turn lesson.Turn, worktree string) lesson.Turn {
	turn.Actions = slices.Clone(turn.Actions)
	for i, action := range turn.Actions {
		if path, err := filepath.Rel(worktree, action.Path); err == nil && filepath.IsLocal(path) {
			turn.Actions[i].Path = filepath.ToSlash(path)
		}
	}
	return turn
}

// Capture records what a person typed to an agent, if it is feedback. The
// caller sets Turn and where it came from. The record is safe before the
// store's lock is asked for; if that fails, the next LearnPending makes the lessons.
func (c *Capturer) Capture(ctx context.Context, m *english.Message, heard lesson.Feedback) (*memory.Captured, error) {
	heard.Text, heard.Turn = m.Typed, withProjectPaths(heard.Turn, c.mem.Project.Worktree)
	if heard.Text == "" {
		return nil, nil
	}
	if !c.hear(m, &heard, nil) {
		return nil, nil
	}
	if heard.ID != "" && c.mem.Own.Readable() {
		if _, known, err := c.mem.Own.Feedback(heard.ID); known && err == nil {
			return nil, nil
		}
	}
	captured := &memory.Captured{Feedback: c.mem.Stamp(heard)}
	if c.isIdle(captured.Feedback) {
		return nil, nil
	}
	if drafts := captured.Feedback.Drafts; heard.Via == lesson.ViaPrompt && len(drafts) > 0 {
		c.encoder.ExpectPassage(memory.Clean(drafts[0]).Wording())
	}
	if err := c.mem.Own.AppendFeedback(captured.Feedback); err != nil {
		return nil, err
	}
	if err := c.mem.Own.Sync(ctx); err != nil {
		return captured, err
	}
	learned, err := c.LearnPending(ctx)
	captured.Outcomes = learned[captured.Feedback.ID]
	return captured, err
}

// Record stores feedback that was given on purpose. A record whose id and
// content are already known adds nothing.
func (c *Capturer) Record(ctx context.Context, given ...lesson.Feedback) ([]memory.Captured, error) {
	all := make([]memory.Captured, len(given))
	for i, feedback := range given {
		feedback.Drafts, feedback.Via = memory.Reported(feedback), lesson.ViaCommand
		all[i].Feedback = c.mem.Stamp(feedback)
	}
	for from := 0; from < len(all); from += memory.BatchSize {
		batch := all[from:min(len(all), from+memory.BatchSize)]
		if err := c.mem.Own.Update(ctx, func(tx *store.Tx) error { return memory.AppendUnknown(tx, batch) }); err != nil {
			return all[:from], err
		}
		c.mem.Progress("recording", from+len(batch), len(all))
	}
	if err := c.mem.Own.Sync(ctx); err != nil {
		return all, err
	}
	learned, err := c.LearnPending(ctx)
	for i := range all {
		if !all[i].Known {
			all[i].Outcomes = learned[all[i].Feedback.ID]
		}
	}
	return all, err
}
