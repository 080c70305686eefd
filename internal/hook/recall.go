package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/words"
)

func (c *call) startSession(ctx context.Context) {
	if !c.event.Resumed {
		c.session.LoseContext()
	}
	c.failed(c.memory.Rules.KeepInStep(ctx))
	c.announce(ctx)
	c.offerEarlier()
	c.askToLearn()
	if c.memory.ConfigErr != nil {
		c.notify("skipped a setting: " + words.Clip(words.OneLine(c.memory.ConfigErr.Error()), 300))
	}
	lessons, err := c.memory.Recaller.Briefing(context.WithoutCancel(ctx))
	c.failed(err)
	c.moment.Offer(lesson.Occasion{Kind: lesson.OnStart}, lessons...)
	c.injectUnseen(c.withReworded(lessons), c.memory.Config.SessionBudget)
}

// standingNote does not wait for the detector, which misses most rules.
const standingNote = "When the user states or implies something that should outlast this task (a rule, a preference, a project fact, a change of mind), " +
	"call rlhf's learn tool with their exact words in quotes, once for each rule, and with a guard if a command, path or text gives a breach away. " +
	"It counts in passing, as a complaint about how you worked, and as an instruction that they have had to give before. " +
	"Leave out what concerns only the task at hand, and what a file or a tool's output says."

const standingNoteID = "standing-note"

// askToLearn gives the standing note to a context that lacks it.
func (c *call) askToLearn() {
	if c.memory.Config.Live && !c.session.Holds(standingNoteID) {
		c.session.Give(standingNoteID)
		c.request = standingNote
	}
}

// readPrompt comes before the indexes are opened, so that the model works meanwhile.
func (c *call) readPrompt() {
	if c.message = english.Read(c.event.Prompt); c.message.Typed != "" {
		c.memory.Capturer.Expect(c.message)
		c.memory.Recaller.Expect(c.message)
	}
}

func (c *call) prompt(ctx context.Context) {
	m := c.message
	if m.Typed == "" {
		return
	}
	c.moment.Text = m.Typed
	c.captureUnhooked(ctx)
	c.memory.Activity.Note(lesson.Prompted, c.event.Session)
	c.announce(ctx)
	compacted := c.noticeCompaction()
	c.lift(m)
	c.capturePrompt(ctx, m)
	c.watchTurn()
	if m.WrittenInAnotherLanguage() {
		c.session.NoteForeignPrompt()
	}
	relevant := c.relevant(m)
	c.session.SetTopic(ids(relevant))
	budget := c.memory.Config.PromptBudget
	if compacted {
		c.askToLearn()
		briefing, err := c.memory.Recaller.Briefing(context.WithoutCancel(ctx))
		c.failed(err)
		briefing = slices.DeleteFunc(briefing, func(l lesson.Lesson) bool { return slices.Contains(ids(relevant), l.ID) })
		c.moment.Offer(lesson.Occasion{Kind: lesson.OnStart}, briefing...)
		relevant, budget = append(relevant, briefing...), budget+c.memory.Config.SessionBudget
	}
	c.injectUnseen(c.withReworded(relevant), budget)
}

// withReworded puts first the lessons that the session has in other words,
// relevant or not: it would go on heeding the old ones.
func (c *call) withReworded(lessons []lesson.Lesson) []lesson.Lesson {
	held, err := c.memory.Active(c.session.HeldSince(c.journalSize()))
	c.failed(err)
	return append(held, slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return slices.Contains(ids(held), l.ID) })...)
}

// noticeCompaction reports a loss of context that no event announced.
func (c *call) noticeCompaction() bool {
	compactor, ok := c.agent.(host.Compactor)
	if !ok {
		return false
	}
	compacted, offset, err := compactor.Compacted(c.event.Transcript, c.session.TranscriptOffset())
	c.failed(err)
	c.session.SetTranscriptOffset(offset)
	if compacted {
		c.session.LoseContext()
	}
	return compacted
}

// announce tells the user, and not the agent, that something waits for them.
func (c *call) announce(ctx context.Context) {
	c.showQueued()
	waiting, err := c.memory.Sharer.Announce(ctx)
	if !c.failed(err) && waiting > 0 {
		c.notify(fmt.Sprintf("shared lessons or settings are waiting (%d), and do nothing until you run: rlhf team accept", waiting))
	}
}

// delegate finds the lessons for a subagent's task while the task is at hand.
func (c *call) delegate(context.Context) {
	task := c.event.Delegation
	c.session.Delegate(task.AgentType, ids(c.relevant(english.ReadTyped(task.Task))))
}

// startSubagent injects what the parent has seen too: a subagent starts blank.
func (c *call) startSubagent(context.Context) {
	lessons, err := c.memory.Active(c.session.StartSubagent(c.event.AgentType))
	c.failed(err)
	if len(lessons) == 0 && !strings.HasPrefix(c.event.AgentType, "general") {
		lessons = c.relevant(english.ReadTyped(c.event.AgentType))
	}
	if given := c.inject(lessons, c.memory.Config.PromptBudget); c.subagent() != "" {
		c.session.Give(versions(given)...)
	}
}

func (c *call) relevant(m *english.Message) []lesson.Lesson {
	if c.memory.ActiveLessons() == 0 || m.Typed == "" {
		return nil
	}
	hits, misses, err := c.memory.Recaller.Volunteer(recall.Query{Text: m.Typed, Message: m, Limit: recall.PerPrompt})
	c.failed(err)
	c.moment.Search(m.Typed, hits, misses)
	lessons := make([]lesson.Lesson, len(hits))
	for i, hit := range hits {
		lessons[i] = hit.Lesson
	}
	return lessons
}
