package hook

import (
	"context"
	"slices"
	"strings"
	"time"

	"rlhf/internal/enforce"
	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// route tells which registration made the call.
func (c Command) route(sender host.Host) session.Route {
	switch borrowed := sender.Name() != c.Host; {
	case borrowed && c.Plugin:
		return session.BorrowedPlugin
	case borrowed:
		return session.Borrowed
	case c.Plugin:
		return session.Plugin
	}
	return session.Own
}

// isTwin reports whether the event has come by another route. It compares only
// what a host says alike in each of its dialects.
func isTwin(event host.Event, route session.Route) bool {
	parts := []string{string(event.Kind), event.AgentID, event.CallID, strings.TrimSpace(event.Prompt), event.Call.Command}
	for _, file := range event.Call.Files {
		parts = append(parts, file.Path, file.Added)
	}
	for _, search := range event.Call.Searches {
		parts = append(parts, search.Globs...)
	}
	return session.Arrival{
		Session: event.Session, Event: strings.Join(parts, "\x00"), Route: route, At: time.Now(),
		Frequent: event.Kind != host.SessionStart && event.Kind != host.Prompt,
	}.IsTwin()
}

// twinHandler returns the little that is left for a second call of one event.
func (c *call) twinHandler() func(context.Context) {
	_, twoDialects := c.agent.(host.Borrower)
	switch kind := c.event.Kind; {
	case kind == host.PreTool && c.event.CallID == "":
		return c.ifCall(c.repeatDecision)
	case twoDialects && (kind == host.SessionStart || kind == host.Prompt):
		return func(context.Context) {} // but this dialect may take what the other deferred
	}
	return nil
}

// repeatDecision stops a call again, and leaves no record. With no id, two like
// calls made side by side cannot be told apart, and both twins may be one call's.
func (c *call) repeatDecision(context.Context) {
	judgement, err := c.memory.Enforcer.Judge(c.event.Call, c.met, true)
	c.failed(err)
	trips := slices.DeleteFunc(judgement.Trips, func(trip enforce.Trip) bool {
		l := trip.Lesson
		return !l.Enforced() || l.Guard.Mode == lesson.Remind || c.session.Lifted(l.ID) || c.session.Requested(l.ID)
	})
	switch {
	case len(trips) == 0:
		c.protect(judgement.Action)
	case trips[0].Lesson.Guard.Mode == lesson.Ask:
		c.reply.Decision, c.reply.Reason = host.Ask, reasonFor(trips[:1], askAdvice)
	default:
		c.reply.Decision, c.reply.Reason = host.Deny, reasonFor(trips[:1], denyAdvice)
	}
}
