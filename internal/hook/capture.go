package hook

import (
	"context"
	"fmt"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/session"
	"rlhf/internal/words"
)

func (c *call) capturePrompt(ctx context.Context, typed string) {
	turn, err := c.agent.LastTurn(c.event.Transcript, c.event.Prompt)
	c.failed(err)
	c.capture(ctx, lesson.Feedback{Text: typed, Turn: turn, Via: lesson.ViaPrompt})
}

const rereadBytes = 128 << 10

// captureUnhooked finds the words that only the transcript holds.
func (c *call) captureUnhooked(ctx context.Context) {
	said, offset, err := c.agent.Unhooked(c.event.Transcript, c.session.TranscriptOffset())
	if c.failed(err) {
		return
	}
	for _, utterance := range said {
		heard := lesson.Feedback{ID: "fb_" + utterance.ID, At: utterance.At, Text: utterance.Text, Turn: utterance.Turn, Via: utterance.Via}
		if !c.capture(ctx, heard) {
			return
		}
	}
	// Noting every advance would grow the session's file with each tool call.
	if c.event.Kind != host.PreTool || len(said) > 0 || offset-c.session.TranscriptOffset() > rereadBytes {
		c.session.SetTranscriptOffset(offset)
	}
}

// capture reports whether the words are dealt with: stored, or not feedback.
func (c *call) capture(ctx context.Context, heard lesson.Feedback) bool {
	heard.Host, heard.Session = c.agent.Name(), c.event.Session
	captured, err := c.memory.Capture(ctx, heard)
	c.failed(err)
	if captured == nil {
		return err == nil
	}
	for _, outcome := range captured.Outcomes {
		// The agent has just read it in the user's own words.
		c.session.Give(outcome.Lesson.ID)
		c.notify(describe(outcome) + guardNotice(outcome.Lesson) + c.promotionHint(outcome))
	}
	if captured.Unworded && c.event.Kind == host.Prompt && c.session.Asked() < maxAsks {
		c.session.Ask()
		c.request = fmt.Sprintf(wordingRequest, captured.Feedback.ID)
	}
	return true
}

// maxAsks is how often in a session the agent is asked to word a lesson. Each
// request costs the user a tool call.
const maxAsks = 2

const wordingRequest = "If the user's correction holds for future work too, word it as one rule that stands alone and save it: " +
	"the rlhf learn tool with feedback_id %s, or `rlhf learn --feedback %[1]s TEXT`. If not, ignore this."

func (c *call) promotionHint(outcome memory.Outcome) string {
	if outcome.Action != memory.Created || !outcome.Lesson.Standing || len(c.memory.AlsoLearned(outcome.Lesson)) == 0 {
		return ""
	}
	return "; another project has it too, and `rlhf promote " + outcome.Lesson.ID + "` makes it hold in all"
}

func (c *call) notify(line string) {
	c.reply.Notice = strings.TrimSpace(c.reply.Notice + "\nrlhf: " + line)
}

func describe(outcome memory.Outcome) string {
	l := outcome.Lesson
	text := words.Clip(l.Text, 100)
	switch outcome.Action {
	case memory.Merged:
		return fmt.Sprintf("heard %d times now: “%s” (not the same? rlhf undo %s)", l.Evidence, text, l.ID)
	case memory.Superseded:
		old := outcome.Replaced[0]
		return fmt.Sprintf("learned “%s” in place of “%s” (undo: rlhf undo %s)", text, words.Clip(old.Text, 60), l.ID)
	default:
		return fmt.Sprintf("learned “%s” (undo: rlhf forget %s)", text, l.ID)
	}
}

func (c *call) endTurn(ctx context.Context) {
	c.captureUnhooked(ctx)
	if c.event.Kind == host.Stop {
		c.checkStop()
	}
	c.failed(c.memory.Settle(ctx))
	c.reflectInBackground()
}

func (c *call) endSession(ctx context.Context) {
	c.endTurn(ctx)
	c.failed(session.Sweep(c.memory.Now()))
}
