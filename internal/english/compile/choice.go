package compile

import (
	"slices"
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// alternative returns what the sentences say to use, if anything.
func alternative(sentences []phrase.Span) phrase.Span {
	for _, s := range sentences {
		if named := alternativeAmong(clauses(s)); named != nil {
			return named
		}
	}
	return nil
}

func alternativeAmong(all []phrase.Span) phrase.Span {
	for i, c := range all {
		c = c.Skip(leadIns)
		if c.Opens(forbids) && !c.Opens("no use") {
			continue
		}
		if _, preferred, found := c.Cut("use|run"); found && c.Opens("instead of") {
			return preferred
		}
		rest, chosen := c.Skip("no|" + demands).After(chooses)
		head := rest.Until(contrasts + "|instead|here|everywhere|for|in|except|because|before|when")
		contrasted := rest.Has(contrasts) || i+1 < len(all) && all[i+1].Opens(contrasts)
		// In "yarn is slow, never use it" the program is not the one to use.
		blamed := i+1 < len(all) && all[i+1].Skip("never|"+adverbs+"|"+runVerbs+"|"+fileVerbs).Opens(pronouns)
		// "Pnpm here, but yarn in apps/admin".
		local := i == 0 && len(all) > 1 && len(head) == 1 && jobOf(head[0].Word) != "" && rest[1:].Is("here|everywhere") && all[1].Opens("but|except")
		named := local || chosen && (contrasted || !c.Opens("its|it is")) || c.Has("instead") || contrasted && len(head) <= 3 && isProgramAt(head) && !blamed
		if named && len(head) > 0 && !c.Has("before|after") {
			return head
		}
	}
	return nil
}

// choice reads "use X, not Y" and its kin, and "always pass F to X".
func (p *parser) choice(c phrase.Span) rule {
	mode := lesson.Deny
	if c.Has("prefer") {
		mode = lesson.Remind
	}
	if rest, ok := c.After("instead of|rather than"); ok {
		return p.predicate(rest.Until("use|run"), mode)
	}
	rest, chosen := c.Skip(demands).After(chooses)
	preferred, rejected, found := rest.Cut(contrasts)
	if !found {
		return p.requiredFlag(c)
	}
	if len(preferred) == 0 || !chosen && (preferred.Has("is|are|was|does|did|do|has|will|can|i|it|why|would|should|could") || !isProgramAt(preferred) && !preferred.Has("with|via")) {
		return rule{}
	}
	if !chosen && !c.Has("with|via") && len(preferred) > 3 || rest[len(preferred):].Opens("over") && mode == lesson.Deny && !isProgramAt(preferred) {
		return rule{}
	}
	r := p.predicate(rejected, mode)
	if _, purpose, found := preferred.Cut("for|when|if|on|in|to"); found && r.checks != nil && !isIdle(preferred[len(preferred)-len(purpose)-1:]) {
		if qualifier := preferred[len(preferred)-len(purpose)-1:]; !namesJob(r.checks, qualifier) {
			r = r.placed(qualifier)
		}
	}
	return r
}

// requiredFlag reads "always run X with F" and "always pass F to X".
func (p *parser) requiredFlag(c phrase.Span) rule {
	if !c.Opens("always|only") {
		return rule{}
	}
	rest := c.Skip(demands).Skip(runVerbs + "|add")
	line, flag, found := rest.Cut("with")
	if !found {
		flag, line, _ = rest.Cut("to|when running|on")
	} else if len(line) > 0 && isFlag(line[0].Raw) {
		line, flag = flag, line
	}
	flag = flag.Skip(determiners)
	commands, tail := p.readCommand(line, true)
	if len(commands) != 1 || len(flag) == 0 || !isFlag(flag[0].Raw) || strings.Contains(flag[0].Raw, " ") {
		return rule{}
	}
	commands[0].Unless = []string{flag[0].Raw}
	return commandChecks(commands).as(lesson.Deny).withTail(tail).withTail(flag[1:])
}

// impliedByChoice forbids the rivals of a tool that is named alone. It returns
// the rule, its sentence and the remarks that are left.
func (p *parser) impliedByChoice(remarks []remark) ([]rule, []int, []remark) {
	if len(p.instead) == 0 {
		return nil, nil, nil
	}
	lines := phrase.Meaning(strings.ToLower(p.instead[0].Raw), displaced).Items()
	for i, m := range remarks {
		at := slices.IndexFunc(m.words, func(t phrase.Token) bool { return t.Is(p.instead[0]) })
		if at < 0 || lines == nil {
			continue
		}
		s, r := p.sentences[m.sentence], commandChecks(parsed(lines)).as(lesson.Deny)
		if s.Has("prefer") {
			r.mode = lesson.Remind
		}
		r.unsure = !s.Has("only|always|exclusively|we use|uses|from now on|going forward|this repo|this project|but|except") || m.words.Skip(leadIns).Opens(conditions)
		if tail := m.words[at+1:].Skip("only|exclusively|for everything"); !namesJob(r.checks, tail) {
			r = r.placed(tail)
		}
		return []rule{r}, []int{m.sentence}, slices.Delete(remarks, i, i+1)
	}
	return nil, nil, nil
}

// namesJob reports whether a tail such as "to install packages" only says what
// the forbidden tool is for.
func namesJob(checks []lesson.Check, tail phrase.Span) bool {
	if checks[0].Command == nil || !tail.Opens("for|to") {
		return false
	}
	job := jobOf(checks[0].Command.Program)
	return job != "" && isIdle(tail.Skip("for|to|run|running|all|the|and|"+job))
}

// forbidsAlternative reports whether a check would stop what the text recommends.
func (p *parser) forbidsAlternative(check lesson.Check) bool {
	if len(p.instead) == 0 {
		return false
	}
	recommended := p.instead.Written()
	if check.Kind == lesson.ContentCheck {
		return p.instead[0].Raw == textOf(check)
	}
	if check.Kind != lesson.CommandCheck || len(check.Command.Unless)+len(check.Command.UnlessVia) > 0 {
		return false
	}
	return stops(check, lesson.Example{Command: recommended}, recommended)
}
