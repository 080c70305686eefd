package hook

import (
	"context"
	"fmt"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/learn/notice"
	"rlhf/internal/learn/retry"
	"rlhf/internal/learn/typed"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/why/trace"
	"rlhf/internal/words"
)

func (c *call) capturePrompt(ctx context.Context, m *english.Message) {
	turn, err := c.agent.LastTurn(c.event.Transcript, c.event.Prompt)
	c.failed(err)
	if c.event.Turn != nil {
		turn = *c.event.Turn
	}
	c.moment.Message = memory.NewFeedbackID()
	c.capture(ctx, m, lesson.Feedback{ID: c.moment.Message, Turn: turn, Via: lesson.ViaPrompt})
}

func (c *call) captureUtterance(ctx context.Context, said host.Utterance) bool {
	return c.capture(ctx, english.Read(said.Text), lesson.Feedback{ID: "fb_" + said.ID, At: said.At, Turn: said.Turn, Via: said.Via})
}

const rereadBytes = 128 << 10

// captureUnhooked finds the words that only the transcript holds.
func (c *call) captureUnhooked(ctx context.Context) {
	said, offset, err := c.agent.Unhooked(c.event.Transcript, c.session.TranscriptOffset())
	if c.failed(err) {
		return
	}
	for _, utterance := range said {
		if !c.captureUtterance(ctx, utterance) {
			return
		}
	}
	// Noting every advance would grow the session's file with each tool call.
	if c.event.Kind != host.PreTool || len(said) > 0 || offset-c.session.TranscriptOffset() > rereadBytes {
		c.session.SetTranscriptOffset(offset)
	}
}

// capture reports whether the words are dealt with: stored, or not feedback.
func (c *call) capture(ctx context.Context, m *english.Message, heard lesson.Feedback) bool {
	heard.Host, heard.Session = c.agent.Name(), c.event.Session
	if c.memory.Config.Live {
		c.failed(typed.Note(c.memory.Project, c.memory.Capturer.Quotable(m, heard)))
	}
	captured, err := c.memory.Capturer.Capture(ctx, m, heard)
	c.failed(err)
	if captured == nil {
		if err != nil && c.event.Kind != host.PreTool {
			c.notify(fmt.Sprintf("what you just said was not saved: %s; mend that (see: rlhf doctor), and say it again", words.Clip(words.OneLine(err.Error()), 200)))
		}
		return err == nil
	}
	if err == nil {
		c.moment.Feedback(*captured)
	}
	if len(captured.Outcomes) > 0 && c.event.Kind == host.Prompt {
		// The model is warm now, and would have to be loaded again at the turn's end.
		_ = c.memory.Encoder.FillFew(ctx, c.memory.Own, meaning.Few) // Tidy tries again, and reports
	}
	for _, outcome := range captured.Outcomes {
		// The agent has just read it in the user's own words.
		c.session.Give(outcome.Lesson.Version())
		if line := notice.Line(outcome); line != "" {
			c.notify(line + c.promotionHint(outcome))
		}
	}
	return true
}

// showQueued tells of what the agent, or a reflection, has learned since the last hook.
func (c *call) showQueued() {
	lines, err := notice.Take(c.memory.Project)
	c.failed(err)
	for _, line := range lines {
		c.notify(line)
		c.moment.Add(trace.Announced, "", line)
	}
}

func (c *call) promotionHint(outcome memory.Outcome) string {
	if outcome.Action != memory.Created || !outcome.Lesson.Standing || outcome.Everywhere || outcome.Lesson.Status != lesson.Active || len(c.memory.Sharer.AlsoLearned(outcome.Lesson)) == 0 {
		return ""
	}
	return "; another project has it too, and `rlhf promote " + outcome.Lesson.ID + "` makes it hold in all"
}

const noticeMark = "rlhf: "

func (c *call) notify(line string) {
	c.reply.Notice = strings.TrimSpace(c.reply.Notice + "\n" + noticeMark + line)
}

func (c *call) endTurn(ctx context.Context) {
	c.captureUnhooked(ctx)
	if c.event.Kind == host.Stop {
		c.checkTurn(ctx)
		c.showQueued()
	}
	c.failed(c.memory.Tidy(ctx, app.Quick))
	c.reflectInBackground()
}

func (c *call) endSession(ctx context.Context) {
	c.endTurn(ctx)
	typed.End(c.memory.Project, c.event.Session, c.memory.Now())
	retry.Sweep(c.memory.Now())
	trace.Sweep(c.memory.Now())
	c.failed(session.Sweep(c.memory.Now()))
}
