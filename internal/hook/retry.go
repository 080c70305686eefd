package hook

import (
	"context"

	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/learn/retry"
	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
)

// concernsRetry reports, with no I/O, whether an event may start, end or fix a failure.
func concernsRetry(s *session.Session, event host.Event) bool {
	switch event.Kind {
	case host.PostTool:
		return s.Failing() || event.ExitCode != 0 || retry.FailsBehindTail(event.Call.Command, event.Output)
	case host.Prompt, host.Stop, host.SessionEnd:
		return s.Failing()
	}
	return s.Failing() && event.Unreported
}

// followRetry learns from a command that works after a variant of it failed.
func (c *call) followRetry(ctx context.Context) {
	if !concernsRetry(c.session, c.event) {
		return
	}
	// Between turns the user may cure the failure, and so may an edit that is not reported.
	if c.event.Kind != host.PostTool || !c.memory.Config.LearnFixes {
		if c.session.Failing() {
			c.session.SetFailing(false)
			c.failed(retry.Drop(c.memory.Project, c.event.Session))
		}
		return
	}
	result, err := c.memory.Retries.Observe(ctx, retry.Finished{
		Call: c.event.Call, Session: c.event.Session, Agent: c.event.AgentID,
		Failed: c.event.Failed, ExitCode: c.event.ExitCode, Output: c.event.Output,
	})
	c.failed(err)
	c.session.SetFailing(result.Pending)
	if result.Noted {
		c.moment.Add(trace.FixNoted, "", "")
	}
	if l := result.Lesson; l != nil {
		c.notify(result.Notice)
		c.moment.Add(trace.Fixed, l.ID, "")
		if l.Status == lesson.Active {
			c.session.Give(l.Version())
		}
	}
}
