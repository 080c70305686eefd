package hook

import (
	"context"
	"errors"
	"slices"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/guard"
	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/store"
	"rlhf/internal/why/trace"
)

// call is one event being handled. A step that fails is noted, and the next
// one still runs.
type call struct {
	agent    host.Host
	event    host.Event
	route    session.Route
	memory   *app.ForHook
	session  *session.Session
	reply    host.Reply
	failures error
	effectOf guard.EffectOf
	// message is the prompt, if the event is one.
	message *english.Message
	// request is a line for the agent, which goes in with the notes.
	request string
	// moment is what happens and nearly happens, for `rlhf why`.
	moment trace.Moment
	// twin is set if the event has come by another route.
	twin bool
	// first is the call for the event's own folder, if this is for one of its Others.
	first *call
}

func (c *call) handle(ctx context.Context) {
	handler := c.handler()
	if c.first == nil {
		c.twin = handler != nil && isTwin(c.event, c.route)
	}
	twin := c.twin
	if twin {
		handler = c.twinHandler()
	}
	if handler == nil {
		return
	}
	if c.moment = momentOf(c.event); twin && c.event.Kind == host.PreTool {
		c.moment.Kind = "" // the first call has left the trace
	}
	var err error
	if c.memory, err = app.OpenForHook(app.Options{Dir: c.projectDir(), Session: c.event.Session}); c.failed(err) {
		c.memory = nil
		return
	}
	if c.isSettled() {
		return
	}
	c.failed(c.memory.ConfigErr)
	if c.event.Kind == host.SessionStart && !twin && c.memory.Own.Exists() {
		c.memory.Recaller.ExpectBriefing(ctx)
	}
	if c.event.Kind == host.Prompt && !twin && c.first == nil {
		c.readPrompt()
	}
	c.session, err = session.OpenAs(c.memory.Project.Root, c.event.Session, c.subagent())
	c.failed(err)
	if onEveryCall := c.event.Kind == host.PreTool || c.event.Kind == host.PostTool; onEveryCall && c.event.Delegation == nil {
		c.failed(c.memory.CatchUp(ctx, app.Skim))
	} else {
		c.failed(c.memory.CatchUp(ctx, app.Quick))
	}
	// Whatever else is wrong, a newer release's store must get no line of ours.
	if !errors.Is(c.failures, store.ErrNewer) {
		handler(ctx)
		if !twin && c.first == nil {
			c.followRetry(ctx)
		}
		c.deliverNotes()
	}
	for _, warning := range c.memory.TakeWarnings() {
		c.notify(warning)
	}
}

func (c *call) handler() func(context.Context) {
	if c.first != nil && (c.event.Kind == host.Prompt || c.event.Kind == host.Stop) {
		return c.followTurn
	}
	switch c.event.Kind {
	case host.SessionStart:
		return c.startSession
	case host.Prompt:
		return c.prompt
	case host.PreTool:
		if c.event.Delegation != nil {
			return c.delegate
		}
		return c.ifCall(func(ctx context.Context) {
			c.preTool(ctx)
			c.takeBaseline(ctx)
		})
	case host.PostTool:
		return c.ifCall(c.postTool)
	case host.SubagentStart:
		return c.startSubagent
	case host.Stop:
		return c.endTurn
	case host.SessionEnd:
		return c.endSession
	}
	return nil
}

// ifCall passes over the tools that neither run a command nor touch a file.
func (c *call) ifCall(handler func(context.Context)) func(context.Context) {
	if c.event.Call.Command == "" && len(c.event.Call.Files)+len(c.event.Call.Searches) == 0 {
		return nil
	}
	return handler
}

func (c *call) failed(err error) bool {
	c.failures = errors.Join(c.failures, err)
	return err != nil
}

func (c *call) close() error {
	if c.memory == nil {
		return nil
	}
	if c.session == nil {
		return c.memory.Close()
	}
	c.leaveTrace()
	return errors.Join(c.memory.Encoder.Fault(), c.session.Save(), c.memory.Close())
}

// inject gives the agent as many of the lessons as fit, and returns those.
func (c *call) inject(lessons []lesson.Lesson, chars int) []lesson.Lesson {
	lessons = c.withhold(lessons, trace.InRulesFile, func(l lesson.Lesson) bool {
		return l.Written != nil && slices.Contains(l.Written.ReadBy, c.agent.Name())
	})
	if c.event.DropsContext {
		c.deferNotes(lessons, chars)
		return nil
	}
	limit := c.agent.Cap()
	if c.reply.Context != "" {
		limit.Max = max(1, limit.Max-limit.Measure(c.reply.Context+"\n"))
	}
	budget := recall.Budget{Chars: chars, Cap: limit.Max, Measure: limit.Measure}
	request := recall.Request(c.request, &budget)
	text, included := recall.Notes(lessons, budget)
	c.moment.Fit(lessons, included)
	c.reply.Context, c.request = strings.TrimSpace(c.reply.Context+"\n"+request+text), ""
	if len(included) > 0 {
		c.memory.Activity.Note(lesson.Recalled, c.event.Session, ids(included)...)
	}
	return included
}

// injectUnseen leaves out what the session already holds, and what the host
// reads in its instruction files.
func (c *call) injectUnseen(lessons []lesson.Lesson, chars int) {
	unseen := c.withhold(lessons, trace.AlreadyGiven, func(l lesson.Lesson) bool { return c.session.Holds(l.Version()) })
	if len(unseen) > 0 {
		unseen = c.withhold(unseen, trace.InRulesFile, rulesfile.LoadedBy(c.agent.Setup(), c.memory.Project.Worktree).Holds)
	}
	c.session.Give(versions(c.inject(unseen, chars))...)
}

func ids(lessons []lesson.Lesson) []string {
	all := make([]string, len(lessons))
	for i, l := range lessons {
		all[i] = l.ID
	}
	return all
}
