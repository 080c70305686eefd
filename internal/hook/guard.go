package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/enforce"
	"rlhf/internal/english"
	"rlhf/internal/guard"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/why/trace"
	"rlhf/internal/words"
)

func (c *call) met(need lesson.Need) bool { return c.session.Met(guard.NeedKey(need)) }

func (c *call) preTool(ctx context.Context) {
	// A rule typed while rejecting one call must hold for the very next.
	c.captureUnhooked(ctx)
	// With no store yet there is no guard, but the transcripts and the settings count already.
	judgement, err := c.memory.Enforcer.Judge(c.event.Call, c.met, true)
	c.failed(err)
	judgement.Trips = c.enforced(judgement.Trips)
	c.traceExcused(judgement.Trips)
	if judgement.Action.Unparsed() != nil && c.memory.Remembers() {
		c.memory.Activity.Note(lesson.Unparsed, c.event.Session)
		c.moment.Add(trace.Unparsed, "", "")
	}
	all := tripped(judgement.Trips)
	trips := slices.DeleteFunc(judgement.Trips, func(trip enforce.Trip) bool {
		return c.session.Lifted(trip.Lesson.ID) || trip.Lesson.Guard.Mode == lesson.Remind && c.session.Reminded(trip.Lesson.ID)
	})
	unasked := slices.DeleteFunc(slices.Clone(trips), func(trip enforce.Trip) bool { return c.session.Requested(trip.Lesson.ID) })
	if len(unasked) > 0 {
		c.block(unasked)
	} else if !c.protect(judgement.Action) {
		c.noteRetry(all)
		if len(trips) > 0 {
			c.giveWay(trips[0].Lesson)
		}
		if c.event.Unreported && c.memory.Remembers() && judgement.Action.Edits() {
			c.noteEdit(judgement.Action)
		}
		c.recallAhead(judgement.Action)
	}
}

// protect leaves a call that tampers with rlhf to the user, and reports whether it did.
func (c *call) protect(action *guard.Analysis) bool {
	what, tampers := c.tampering(action)
	if tampers {
		c.moment.Add(trace.Protected, "", what)
		c.reply.Decision = host.Ask
		c.reply.Reason = fmt.Sprintf("rlhf: this call would change what rlhf remembers or enforces (%s). Only the user can approve that.", recall.Inert(what))
	}
	return tampers
}

func (c *call) tampering(action *guard.Analysis) (what string, yes bool) {
	if what, yes = c.memory.Enforcer.Tampering(action, c.effectOf); yes {
		return what, true
	}
	return c.memory.Rules.Endangered(action)
}

// giveWay lets the user settle a clash between their rule and their request.
func (c *call) giveWay(l lesson.Lesson) {
	rule := words.Clip(words.OneLine(l.Text), 80)
	if l.Guard.Mode != lesson.Remind {
		c.reply.Decision, c.reply.Requested = host.Ask, true
		c.reply.Reason = fmt.Sprintf("rlhf: the user asked for this, but their rule is “%s”.", recall.Inert(rule))
	}
	c.notify(fmt.Sprintf("the guard “%s” gives way, since you asked for this (turn it off: rlhf guard disable %s)", rule, l.ID))
}

const (
	askAdvice  = "It needs the user's approval."
	denyAdvice = "Do not work around the rule; if it should not apply, ask the user."
)

// block acts on the trips of the strictest mode. The others get their turn if
// the call comes again.
func (c *call) block(trips []enforce.Trip) {
	mode := trips[0].Lesson.Guard.Mode
	trips = slices.DeleteFunc(trips, func(trip enforce.Trip) bool { return trip.Lesson.Guard.Mode != mode })
	switch mode {
	case lesson.Ask:
		c.act(host.Ask, trips, "asks first", askAdvice)
	case lesson.Remind:
		c.act(host.Deny, trips, "reminded the agent", "This is a reminder: if the rule does not apply here, make the same call again.")
		for _, trip := range trips {
			c.session.Remind(trip.Lesson.ID)
		}
	default:
		c.act(host.Deny, trips, "blocked a call", denyAdvice)
	}
}

// maxReasons keeps a denial readable when many guards say much the same.
const maxReasons = 3

// reasonFor keeps the reason on one line that starts like a notice, so that it is
// not taken for the user's words when a host sends it back as a prompt.
func reasonFor(trips []enforce.Trip, advice string) string {
	var reasons []string
	for _, trip := range trips[:min(len(trips), maxReasons)] {
		l := trip.Lesson
		reason := fmt.Sprintf("The user's rule is “%s”, and %s.", words.Clip(l.Text, 600), strings.TrimRight(trip.Why, "."))
		if l.Guard.Instead != "" {
			reason += " Instead: " + strings.TrimRight(l.Guard.Instead, ".") + "."
		}
		reasons = append(reasons, recall.Inert(reason))
	}
	return "rlhf: " + strings.Join(reasons, " ") + " " + advice
}

func (c *call) act(decision host.Decision, trips []enforce.Trip, did, advice string) {
	c.noteBlock(trips)
	for _, trip := range trips {
		c.moment.Trip(trip)
	}
	c.reply.Decision, c.reply.Reason = decision, reasonFor(trips, advice)
	first := trips[0].Lesson
	c.notify(fmt.Sprintf("the guard “%s” %s (turn it off: rlhf guard disable %s)", words.Clip(words.OneLine(first.Text), 80), did, first.ID))
}

// postTool follows what has succeeded since the last edit, and recalls what
// the call cues. A command that failed may still have edited.
func (c *call) postTool(ctx context.Context) {
	if c.event.Rejection != nil {
		c.captureUtterance(ctx, *c.event.Rejection)
	}
	if !c.memory.Remembers() {
		return
	}
	c.noteApproval()
	action := c.memory.Enforcer.Analyse(c.event.Call)
	if action.Edits() && (!c.event.Failed || c.event.Call.Command != "") {
		c.noteEdit(action)
	}
	if c.event.Call.Command != "" {
		keys, err := c.memory.Enforcer.NeedsMet(action)
		c.failed(err)
		c.session.SetMet(!c.event.Failed, keys...)
	}
	if c.event.Failed || !c.session.Holds(ahead+c.event.CallID) {
		c.recallFor(action)
	}
}

func (c *call) noteEdit(action *guard.Analysis) {
	c.session.Edit()
	ids, err := c.memory.Enforcer.EditedFor(action)
	c.failed(err)
	for _, id := range ids {
		c.session.EditFor(id)
	}
}

// checkStop sends the agent back at most once a turn, and leaves alone a turn
// that neither changed anything nor says that it is done. In a further folder
// of a workspace, only a change counts.
func (c *call) checkStop() {
	worked := c.session.EditedThisTurn() || c.first == nil && (c.event.Said == "" || english.ClaimsDone(c.event.Said))
	if c.event.Continuing || c.session.SentBack() || !worked {
		return
	}
	trips, err := c.memory.Enforcer.JudgeStop(c.met)
	c.failed(err)
	trips = slices.DeleteFunc(trips, func(trip enforce.Trip) bool {
		return len(trip.Lesson.Guard.Within) > 0 && !c.session.EditedFor(trip.Lesson.ID)
	})
	if trips = slices.DeleteFunc(trips, func(trip enforce.Trip) bool { return c.session.Lifted(trip.Lesson.ID) }); len(trips) > 0 {
		c.session.SendBack()
		c.act(host.Deny, trips, "sent the agent back", "Do that now, and tell the user plainly if it fails.")
	}
}

// lift starts a turn, in which the guards that the user excepts do not act, and
// those that forbid what the user asks for do not deny.
func (c *call) lift(m *english.Message) {
	c.session.StartTurn()
	requested, err := c.memory.Enforcer.Requested(m)
	c.failed(err)
	for _, l := range requested {
		c.session.Request(l.ID)
	}
	lifted, err := c.memory.Enforcer.Lifted(m)
	c.failed(err)
	for _, l := range lifted {
		c.session.Lift(l.ID)
		c.moment.Add(trace.Lifted, l.ID, "")
		c.notify(fmt.Sprintf("the guard “%s” is lifted for this turn", words.Clip(words.OneLine(l.Text), 80)))
	}
}
