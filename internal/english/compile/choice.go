package compile

import (
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// alternative returns what the sentences say to use, if anything.
func alternative(sentences []span) span {
	for _, s := range sentences {
		all := clauses(s)
		for i, c := range all {
			c = c.skip(leadIns)
			if c.opens(forbids) && !c.opens("no use") {
				continue
			}
			if _, preferred, found := c.cut("use|run"); found && c.opens("instead of") {
				return preferred
			}
			rest, chosen := c.skip("no|" + demands).after(chooses)
			head := rest.until(contrasts + "|instead|here|for|in this|because|before|when")
			contrasted := rest.has(contrasts) || i+1 < len(all) && all[i+1].opens(contrasts)
			named := chosen && (contrasted || !c.opens("its|it is")) || c.has("instead") || contrasted && len(head) <= 3 && isProgramAt(head)
			if named && len(head) > 0 && !c.has("before|after") {
				return head
			}
		}
	}
	return nil
}

// choice reads "use X, not Y" and its kin, and "always pass F to X".
func (p *parser) choice(c span) rule {
	mode := lesson.Deny
	if c.has("prefer") {
		mode = lesson.Remind
	}
	if rest, ok := c.after("instead of|rather than"); ok {
		return p.predicate(rest.until("use|run"), mode)
	}
	rest, chosen := c.skip(demands).after(chooses)
	preferred, rejected, found := rest.cut(contrasts)
	if !found {
		return p.requiredFlag(c)
	}
	if len(preferred) == 0 || !chosen && (preferred.has("is|are|was|does|did|do|has|will|can|i|it|why|would|should|could") || !isProgramAt(preferred) && !preferred.has("with|via")) {
		return rule{}
	}
	if !chosen && !c.has("with|via") && len(preferred) > 3 || rest[len(preferred):].opens("over") && mode == lesson.Deny && !isProgramAt(preferred) {
		return rule{}
	}
	r := p.predicate(rejected, mode)
	if _, purpose, found := preferred.cut("for|when|if|on|in|to"); found && r.checks != nil && !isIdle(preferred[len(preferred)-len(purpose)-1:]) {
		if qualifier := preferred[len(preferred)-len(purpose)-1:]; !namesJob(r.checks, qualifier) {
			r = within(r, qualifier)
		}
	}
	return r
}

// requiredFlag reads "always run X with F" and "always pass F to X".
func (p *parser) requiredFlag(c span) rule {
	if !c.opens("always|only") {
		return rule{}
	}
	rest := c.skip(demands).skip(runVerbs + "|add")
	line, flag, found := rest.cut("with")
	if !found {
		flag, line, _ = rest.cut("to|when running|on")
	} else if len(line) > 0 && isFlag(line[0].raw) {
		line, flag = flag, line
	}
	flag = flag.skip(determiners)
	commands, tail := p.readCommand(line, true)
	if len(commands) != 1 || len(flag) == 0 || !isFlag(flag[0].raw) || strings.Contains(flag[0].raw, " ") {
		return rule{}
	}
	commands[0].Unless = []string{flag[0].raw}
	return commandChecks(commands).as(lesson.Deny).withTail(tail).withTail(flag[1:])
}

// impliedByChoice forbids the rivals of a tool that is named alone.
func (p *parser) impliedByChoice() []rule {
	if len(p.instead) == 0 {
		return nil
	}
	lines := meaning(strings.ToLower(p.instead[0].raw), displaced)
	if lines == nil {
		return nil
	}
	for _, s := range p.sentences {
		for _, c := range clauses(s) {
			at := slices.IndexFunc(c, func(t token) bool { return t.rest == p.instead[0].rest })
			if at < 0 || s.has(passing) {
				continue
			}
			r := commandChecks(parsed(lines)).as(lesson.Deny)
			if s.has("prefer") {
				r.mode = lesson.Remind
			}
			tail := c[at+1:].skip("only|exclusively|for everything")
			firm := s.has("only|always|exclusively|we use|uses|from now on|going forward|this repo|this project")
			r.unsure = !firm || s.opens(conditions) && !s.opens(leadIns) || !isIdle(tail) && !namesJob(r.checks, tail)
			return []rule{r}
		}
	}
	return nil
}

// namesJob reports whether a tail such as "to install packages" only says what
// the forbidden tool is for.
func namesJob(checks []lesson.Check, tail span) bool {
	if checks[0].Command == nil || !tail.opens("for|to") {
		return false
	}
	f := family(checks[0].Command.Program)
	return f != nil && isIdle(tail.skip("for|to|run|running|all|the|and|"+f.means))
}

// forbidsAlternative reports whether a check would stop what the text recommends.
func (p *parser) forbidsAlternative(check lesson.Check) bool {
	if len(p.instead) == 0 {
		return false
	}
	recommended := p.instead.written()
	if check.Kind == lesson.ContentCheck {
		return p.instead[0].raw == check.Text
	}
	if check.Kind != lesson.CommandCheck || len(check.Command.Unless) > 0 {
		return false
	}
	return stops(check, recommended, recommended)
}

// stops reports whether a check trips on a command line, which is not run.
func stops(check lesson.Check, line, instead string) bool {
	const root = "/project"
	action := guard.Analyse(tool.Call{Dir: root, Command: line}, root)
	_, tripped := guard.Trips(lesson.Guard{Checks: []lesson.Check{check}, Instead: instead}, action, nil)
	return tripped
}
