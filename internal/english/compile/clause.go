package compile

import (
	"slices"

	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

func anyHas(spans []span, l phrase.List) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.has(l) })
}

// clauses splits a sentence at its commas, but not inside a list or before a
// qualification, and where a second order begins.
func clauses(s span) []span {
	var all []span
	from := 0
	for i, t := range s {
		rest := s[i+1:]
		comma := t.word == "," && !continues(rest) && !s[max(i-1, 0):].opens("type , ignore")
		if comma || (t.word == "and" || t.word == "but" || t.word == "so") && rest.opens("never|dont|do not|always|stop|no|use") {
			all, from = append(all, s[from:i]), i+1
		}
	}
	return append(all, s[from:])
}

func continues(rest span) bool {
	if rest.opens("or|nor|unless|without|"+exceptions) || len(rest) > 0 && rest[0].word[0] == '*' {
		return true
	}
	next := rest.until(",")
	if len(next) == 1 && looksLikePath(next[0].raw) {
		return true
	}
	const longestItem = 3
	series, _, found := rest.cut("or|nor")
	if !found || series.has(forbids+"|"+runVerbs+"|"+reasons+"|"+asks) || len(next) == 0 || next[0].word == "and" {
		return false
	}
	return !slices.ContainsFunc(series.split(","), func(item span) bool { return len(item) > longestItem })
}

func (p *parser) sentence(s span) []rule {
	s = s.skip(leadIns)
	if r, ok := p.sequence(s); ok {
		return []rule{r}
	}
	var rules []rule
	var setting span
	all := clauses(s)
	for i, c := range all {
		c = c.skip(leadIns)
		r := p.clause(c, i > 0 && all[i-1].skip(leadIns).skip("always|we").opens(chooses) || i > 0 && len(all[i-1]) <= 3)
		if len(r.checks) == 0 {
			if c.opens(conditions) && !c.opens(asks) {
				setting = c
			}
			continue
		}
		if setting != nil {
			r = within(r, setting)
		}
		later := all[i+1:]
		r.unsure = r.unsure || slices.ContainsFunc(later, func(c span) bool {
			return c.opens("only if|only when|only in|only on|only for|if|when|while|until|at least|but")
		}) || anyHas(later, "is fine|are fine|is ok|are ok|is okay") && r.coversProgram()
		if anyHas(p.sentences, "ask me first|ask first|check with me first") {
			r.mode = lesson.Ask
		}
		rules = append(rules, r)
	}
	return rules
}

func (r rule) coversProgram() bool {
	c := r.checks[0].Command
	return c != nil && len(c.Sub)+len(c.Flags)+len(c.Args) == 0
}

// within applies an opening such as "in tests," or "on Fridays," to a rule.
func within(r rule, setting span) rule {
	where, isPlace := setting.after(places)
	paths, rest := readPlace(where)
	for i, check := range r.checks {
		if isPlace && check.Kind == lesson.ContentCheck && check.Paths == nil && paths != nil && len(rest) == 0 {
			r.checks[i].Paths = paths
		} else {
			r.unsure = true
		}
	}
	return r
}

// clause reads one clause. A bare "not X" counts only after a choice.
func (p *parser) clause(c span, afterChoice bool) rule {
	if rest, ok := c.skip(demands).after(asks); ok {
		if deed, ok := rest.after("before|before you"); ok {
			return p.predicate(deed, lesson.Ask)
		}
		return rule{}
	}
	if rest, ok := c.after(keepsOut); ok {
		return p.pathRule(rest, lesson.Writes).as(lesson.Deny)
	}
	if rest, ok := c.after(forbids); ok && !c.opens("dont forget|never forget|do not forget") {
		if c.opens("not") && !c.opens("not to") && !afterChoice {
			return rule{}
		}
		return p.prohibition(c, rest)
	}
	if r := p.verdict(c); r.checks != nil {
		return r
	}
	return p.choice(c)
}

func (p *parser) prohibition(whole, rest span) rule {
	mode := lesson.Deny
	if whole.opens(softens) {
		mode = lesson.Remind
	}
	// "Stop docker" is an order to stop it, and "no npm found" a report.
	if whole.opens("stop|quit") && !whole.opens("stop with") && (len(rest) == 0 || !isGerund(rest.skip(adverbs))) || whole.opens("no|not") && rest.has("found|installed|available|is|was|works|working|yet") {
		return rule{}
	}
	if whole.opens("no") && rest.opens("use|run|do|just|i|you|we|dont|never") {
		return p.clause(rest.skip(leadIns), false)
	}
	r := p.predicate(rest, mode)
	// "No tests" and "no changes in x" may report what is missing.
	if whole.opens("no|not") && len(r.checks) > 0 && r.checks[0].Kind == lesson.PathCheck && !rest.opens("edits|editing|touching|new|more|manual|hand|writing|modifying") {
		r.unsure = true
	}
	return r
}

func isGerund(s span) bool {
	return len(s) > 0 && len(s[0].word) > 4 && s[0].word[len(s[0].word)-3:] == "ing" || s.opens("force pushing")
}

// verdict reads a rule whose subject comes first: "X is banned", "leave X alone".
func (p *parser) verdict(c span) rule {
	if rest, ok := c.after("leave|keep|treat"); ok {
		if subject, tail, found := rest.cut("alone|untouched|as is|as read-only|as read only"); found {
			return p.pathRule(subject, lesson.Writes).as(lesson.Deny).withTail(tail)
		}
	}
	if subject, tail, found := c.cut(frozen); found {
		if r := p.pathRule(subject, lesson.Writes); r.checks != nil {
			return r.as(lesson.Deny).withTail(tail)
		}
	}
	if subject, tail, found := c.cut(banned); found {
		r := p.predicate(subject, lesson.Deny)
		if tail = tail.skip(harmless); tail.opens(places) {
			return within(r, tail)
		}
		return r.withTail(tail)
	}
	if subject, _, found := c.cut("needs my approval|need my approval|requires my approval|require my approval|needs my ok"); found {
		return p.predicate(subject, lesson.Ask)
	}
	return rule{}
}

// predicate reads what is forbidden: a verb, if any, and its objects.
func (p *parser) predicate(s span, mode lesson.GuardMode) rule {
	if deed, _, found := s.cut(permission); found {
		s, mode = deed, lesson.Ask
	} else if deed, _, found := s.cut("unless|if you can avoid|if you can help|if possible|where possible|when possible"); found {
		s, mode = deed, lesson.Remind
	}
	s = s.skip(adverbs)
	if first, second, found := s.cut("or|and"); found && second.skip(adverbs).opens(runVerbs+"|"+fileVerbs) && !first.is(fileVerbs) {
		if a, b := p.predicate(first, mode), p.predicate(second, mode); a.checks != nil && b.checks != nil {
			return rule{checks: append(a.checks, b.checks...), mode: mode, unsure: a.unsure || b.unsure}
		}
	}
	for _, read := range []func(span) rule{p.trackingRule, p.commandRule, p.contentRule, p.accessRule} {
		if r := read(s); r.checks != nil {
			return r.as(mode)
		}
	}
	return rule{}
}

func (r rule) as(mode lesson.GuardMode) rule {
	r.mode = mode
	return r
}

// withTail makes the rule unsure if words are left that may narrow it.
func (r rule) withTail(tail span) rule {
	r.unsure = r.unsure || !isIdle(tail)
	return r
}

func isIdle(tail span) bool {
	tail = tail.skip(harmless)
	return len(tail) == 0 || tail.opens(reasons) || tail.opens("use|just use")
}

// mentioned returns the first thing outside s that a pronoun in s may stand for.
func (p *parser) mentioned(s span, fits func(span) bool) span {
	sentences := p.sentences
	if len(p.Message) <= maxTextBytes {
		sentences = append(slices.Clip(sentences), statements(p.Message)...)
	}
	for _, sentence := range sentences {
		for i := range sentence {
			if rest := sentence[i:]; rest[0].rest != s[0].rest && !p.recommends(rest[0]) && fits(rest) {
				return rest
			}
		}
	}
	return nil
}

func (p *parser) recommends(t token) bool {
	return slices.ContainsFunc(p.instead, func(named token) bool { return named.raw == t.raw })
}
