package hook

import (
	"slices"

	"rlhf/internal/enforce"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
)

// momentOf starts the trace of an event. Those of subagents' tasks have no kind, and leave none.
func momentOf(event host.Event) trace.Moment {
	switch {
	case event.Kind == host.SessionStart:
		return trace.Moment{Kind: trace.Start}
	case event.Kind == host.Prompt:
		return trace.Moment{Kind: trace.Prompt}
	case event.Kind == host.Stop:
		return trace.Moment{Kind: trace.Stop}
	case event.Delegation == nil && (event.Kind == host.PreTool || event.Kind == host.PostTool):
		return trace.Moment{Kind: trace.Call}
	}
	return trace.Moment{}
}

// leaveTrace writes only if something happened or nearly did, except that a
// person's quiet prompt leaves its time. Nothing fails for the sake of a trace.
func (c *call) leaveTrace() {
	m := c.moment
	if m.Kind == "" || len(m.Steps) == 0 && (m.Text == "" || !c.memory.Remembers()) {
		return
	}
	m.At, m.Session, m.Host = c.memory.Now(), lesson.SessionHash(c.event.Session), c.agent.Name()
	switch {
	case m.Kind == trace.Call:
		stopped := slices.ContainsFunc(m.Steps, func(s trace.Step) bool { return s.What == trace.Denied || s.What == trace.Reminded })
		m.Asking = !stopped && c.event.Call.Command != "" && c.memory.Enforcer.Analyse(c.event.Call).Invokes("rlhf", "why")
		m.Call = c.event.CallID
		m.SetCall(c.event.Call, c.memory.Project.Worktree)
	case !c.memory.Config.Live || !slices.ContainsFunc(m.Steps, func(s trace.Step) bool { return s.What != trace.Announced }):
		// Words that played no part are not kept.
		m.Text = ""
	}
	_ = trace.Note(c.memory.Project, m)
}

// enforced notes the trips of the guards that are not on, and returns the others.
func (c *call) enforced(trips []enforce.Trip) []enforce.Trip {
	return slices.DeleteFunc(trips, func(trip enforce.Trip) bool {
		if !trip.Lesson.Enforced() {
			c.moment.Trip(trip)
		}
		return !trip.Lesson.Enforced()
	})
}

// traceExcused notes the trips that this session lets pass.
func (c *call) traceExcused(trips []enforce.Trip) {
	for _, trip := range trips {
		switch id := trip.Lesson.ID; {
		case c.session.Lifted(id):
			c.moment.Add(trace.Lifted, id, trip.Why)
		case trip.Lesson.Guard.Mode == lesson.Remind && c.session.Reminded(id):
			c.moment.Add(trace.RemindedOnce, id, trip.Why)
		case c.session.Requested(id):
			c.moment.Add(trace.Requested, id, trip.Why)
		}
	}
}

// withhold drops the lessons that need not be given, and notes why.
func (c *call) withhold(lessons []lesson.Lesson, why trace.What, needless func(lesson.Lesson) bool) []lesson.Lesson {
	return slices.DeleteFunc(lessons, func(l lesson.Lesson) bool {
		drop := needless(l)
		if drop {
			c.moment.Settle(l.ID, why)
		}
		return drop
	})
}
