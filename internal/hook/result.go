package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"rlhf/internal/enforce/result"
	"rlhf/internal/guard/tool"
	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/why/trace"
	"rlhf/internal/words"
)

// watchTurn decides at the prompt whether the turn needs a baseline, so that a
// tool call need only look at the session.
func (c *call) watchTurn() {
	c.dropBaseline()
	if c.session.BaselinePath() != "" && c.memory.Project.GitDir != "" && c.hasResultRules() {
		c.session.SetWatch(session.AwaitingWork)
	} else {
		c.session.SetWatch(session.Unwatched)
	}
}

func (c *call) hasResultRules() bool {
	found, err := c.memory.Enforcer.AnyOnResults()
	c.failed(err)
	return found
}

func (c *call) resultRules() []lesson.Lesson {
	rules, err := c.memory.Enforcer.OnResults()
	c.failed(err)
	return rules
}

func (c *call) dropBaseline() {
	if c.session.Watch() == session.Working {
		_ = os.Remove(c.session.BaselinePath()) // There is none if git failed.
	}
}

// takeBaseline runs once a turn, before the first call that could change a file.
func (c *call) takeBaseline(ctx context.Context) {
	if c.session.Watch() != session.AwaitingWork || c.reply.Decision == host.Deny {
		return
	}
	if c.event.Call.Command == "" && !slices.ContainsFunc(c.event.Call.Files, func(f tool.File) bool { return f.Access != lesson.Read }) {
		return
	}
	c.session.SetWatch(session.Working)
	baseline, err := result.TakeBaseline(ctx, c.memory.Project, c.resultRules())
	if !c.failed(err) {
		c.failed(baseline.Save(c.session.BaselinePath()))
	}
}

// checkTurn sends the agent back once, for what it has yet to run and for what it changed.
func (c *call) checkTurn(ctx context.Context) {
	mayReturn := !c.event.Continuing && !c.session.SentBack()
	c.checkStop()
	if c.session.Watch() != session.Working {
		return
	}
	if mayReturn {
		c.sendBackFor(c.turnViolations(ctx))
	}
	// Work may go on with no prompt, after the user has made edits of their own.
	c.dropBaseline()
	c.session.SetWatch(session.AwaitingWork)
}

func (c *call) turnViolations(ctx context.Context) []result.Violation {
	baseline, err := result.LoadBaseline(c.session.BaselinePath())
	if errors.Is(err, fs.ErrNotExist) || c.failed(err) {
		return nil
	}
	rules := slices.DeleteFunc(c.resultRules(), func(l lesson.Lesson) bool {
		return c.session.Lifted(l.ID) || c.session.Requested(l.ID) || c.session.Approved(l.ID)
	})
	violations, err := baseline.Check(ctx, rules)
	c.failed(err)
	return slices.DeleteFunc(violations, func(v result.Violation) bool { return v.Mode == lesson.Remind && c.session.Reminded(v.ID) })
}

const (
	maxPlaces    = 5
	resultAdvice = "Put right what you did, and tell the user. Leave alone any edit that you did not make: the user may be working too. " +
		"If a generator or a package manager made the change in the way that the rule intends, keep it and say so."
)

func (c *call) sendBackFor(violations []result.Violation) {
	if len(violations) == 0 {
		return
	}
	var broken []string
	places := map[string][]result.Violation{}
	for _, v := range violations {
		if places[v.ID] == nil {
			broken = append(broken, v.ID)
			c.moment.Add(trace.SentBack, v.ID, v.Place()+": "+v.Why)
		}
		places[v.ID] = append(places[v.ID], v)
	}
	reasons := []string{c.reply.Reason}
	if c.reply.Reason == "" {
		reasons[0] = "rlhf:"
	}
	for _, id := range broken[:min(len(broken), maxPlaces)] {
		reasons = append(reasons, recall.Inert(brokenRule(places[id])))
	}
	if len(broken) > maxPlaces {
		reasons = append(reasons, "More rules are broken; see `rlhf check`.")
	}
	c.session.SendBack()
	c.memory.Activity.Note(lesson.SentBack, c.event.Session, broken...)
	c.reply.Decision, c.reply.Reason = host.Deny, strings.Join(append(reasons, resultAdvice), " ")
	first, more := violations[0], ""
	if len(broken) > 1 {
		more = fmt.Sprintf(", and %d more did too", len(broken)-1)
	}
	c.notify(fmt.Sprintf("the guard “%s” sent the agent back over %s (turn it off: rlhf guard disable %s)%s", words.Clip(words.OneLine(first.Rule), 80), first.Place(), first.ID, more))
}

// brokenRule words the violations of one rule.
func brokenRule(violations []result.Violation) string {
	var places []string
	for _, v := range violations[:min(len(violations), maxPlaces)] {
		places = append(places, v.Place()+": "+v.Why)
	}
	if more := len(violations) - maxPlaces; more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	reason := fmt.Sprintf("The user's rule is “%s”, and this turn broke it (%s).", words.Clip(violations[0].Rule, 600), strings.Join(places, "; "))
	if instead := violations[0].Instead; instead != "" {
		reason += " Instead: " + strings.TrimRight(instead, ".") + "."
	}
	return reason
}
