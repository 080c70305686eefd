package hook

import (
	"context"
	"errors"
	"strings"

	"rlhf/internal/host"
)

// handleOthers gives the further folders of a workspace their say in the reply.
func (c *call) handleOthers(ctx context.Context) {
	if c.memory == nil || len(c.event.Others) == 0 {
		return
	}
	// Two folders may lie in one project, and then share the session.
	c.failed(c.session.Save())
	for _, event := range c.event.Others {
		other := &call{agent: c.agent, event: event, effectOf: c.effectOf, twin: c.twin, first: c}
		other.reply.Context, other.reply.Notice = c.reply.Context, c.reply.Notice
		other.handle(ctx)
		c.failed(errors.Join(other.failures, other.close()))
		c.reply = stricter(c.reply, other.reply)
	}
}

// stricter returns the later reply with the firmer of the two decisions.
func stricter(earlier, later host.Reply) host.Reply {
	switch was, now := firmness(earlier), firmness(later); {
	case was > now, was == now && earlier.Reason == later.Reason:
		later.Decision, later.Reason, later.Requested = earlier.Decision, earlier.Reason, earlier.Requested
	case was == now:
		later.Reason = earlier.Reason + " " + strings.TrimPrefix(later.Reason, noticeMark)
	}
	return later
}

func firmness(r host.Reply) int {
	switch {
	case r.Decision == "":
		return 0
	case r.Decision == host.Deny:
		return 3
	case r.Requested:
		return 1
	}
	return 2
}

// isSettled reports whether a further folder lies in the first one's project, and can add nothing.
func (c *call) isSettled() bool {
	return c.first != nil && c.memory.Project.Root == c.first.memory.Project.Root &&
		(c.event.Kind == host.Prompt || c.event.Kind == host.Stop || c.first.reply.Decision == host.Deny)
}

// followTurn starts or ends a turn for the guards of a further folder.
func (c *call) followTurn(ctx context.Context) {
	switch m := c.first.message; {
	case c.event.Kind == host.Stop:
		c.checkTurn(ctx)
	case m.Typed != "":
		c.lift(m)
		c.watchTurn()
	}
}
