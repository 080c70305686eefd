package compile

import (
	"slices"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

func anyHas(spans []phrase.Span, l phrase.List) bool {
	return slices.ContainsFunc(spans, func(s phrase.Span) bool { return s.Has(l) })
}

// clauses splits a sentence at its commas, but not inside a list or before a
// qualification, and where a second order begins.
func clauses(s phrase.Span) []phrase.Span {
	var all []phrase.Span
	from := 0
	for i, t := range s {
		rest := s[i+1:]
		comma := t.Word == "," && !continues(rest) && !s[max(i-1, 0):].Opens("type , ignore")
		if comma || (t.Word == "and" || t.Word == "but" || t.Word == "so") && rest.Opens(english.Bans+"|always|stop|no|use") {
			all, from = append(all, s[from:i]), i+1
		}
	}
	return append(all, s[from:])
}

func continues(rest phrase.Span) bool {
	if rest.Opens("or|nor|unless|without|"+exceptions) || len(rest) > 0 && rest[0].Word[0] == '*' {
		return true
	}
	next := rest.Until(",")
	if len(next) == 1 && looksLikePath(next[0].Raw) {
		return true
	}
	const longestItem = 3
	series, _, found := rest.Cut("or|nor")
	if !found || series.Has(forbids+"|"+runVerbs+"|"+reasons+"|"+asks) || len(next) == 0 || next[0].Word == "and" {
		return false
	}
	return !slices.ContainsFunc(series.Split(","), func(item phrase.Span) bool { return len(item) > longestItem })
}

func (p *parser) sentence(s phrase.Span) []rule {
	s = s.Skip(leadIns)
	if r, ok := p.sequence(s); ok {
		return []rule{r}
	}
	var rules []rule
	var setting phrase.Span
	all := clauses(s)
	for i, c := range all {
		c = c.Skip(leadIns)
		r := p.clause(c, i > 0 && all[i-1].Skip(leadIns).Skip("always|we").Opens(chooses) || i > 0 && len(all[i-1]) <= 3)
		if len(r.checks) == 0 {
			if c.Opens(conditions) && !c.Opens(asks) {
				setting = c
			}
			continue
		}
		if setting != nil {
			r = within(r, setting)
		}
		later := all[i+1:]
		r.unsure = r.unsure || slices.ContainsFunc(later, func(c phrase.Span) bool {
			return c.Opens("only if|only when|only in|only on|only for|if|when|while|until|at least|but")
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
func within(r rule, setting phrase.Span) rule {
	where, isPlace := setting.After(places)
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
func (p *parser) clause(c phrase.Span, afterChoice bool) rule {
	if rest, ok := c.Skip(demands).After(asks); ok {
		if deed, ok := rest.After("before|before you"); ok {
			return p.predicate(deed, lesson.Ask)
		}
		return rule{}
	}
	if rest, ok := c.After(english.KeepOut); ok {
		return p.pathRule(rest, lesson.Writes).as(lesson.Deny)
	}
	if rest, ok := c.After(forbids); ok && !c.Opens("dont forget|never forget|do not forget") {
		if c.Opens("not") && !c.Opens("not to") && !afterChoice {
			return rule{}
		}
		return p.prohibition(c, rest)
	}
	if r := p.verdict(c); r.checks != nil {
		return r
	}
	return p.choice(c)
}

func (p *parser) prohibition(whole, rest phrase.Span) rule {
	mode := lesson.Deny
	if whole.Opens(softens) {
		mode = lesson.Remind
	}
	// "Stop docker" is an order to stop it, and "no npm found" a report.
	if whole.Opens("stop|quit") && !whole.Opens("stop with") && (len(rest) == 0 || !isGerund(rest.Skip(adverbs))) || whole.Opens("no|not") && rest.Has("found|installed|available|is|was|works|working|yet") {
		return rule{}
	}
	if whole.Opens("no") && rest.Opens("use|run|do|just|i|you|we|dont|never") {
		return p.clause(rest.Skip(leadIns), false)
	}
	r := p.predicate(rest, mode)
	// "No tests" and "no changes in x" may report what is missing.
	if whole.Opens("no|not") && len(r.checks) > 0 && r.checks[0].Kind == lesson.PathCheck && !rest.Opens("edits|editing|touching|new|more|manual|hand|writing|modifying") {
		r.unsure = true
	}
	return r
}

func isGerund(s phrase.Span) bool {
	return len(s) > 0 && len(s[0].Word) > 4 && s[0].Word[len(s[0].Word)-3:] == "ing" || s.Opens("force pushing")
}

// verdict reads a rule whose subject comes first: "X is banned", "leave X alone".
func (p *parser) verdict(c phrase.Span) rule {
	if rest, ok := c.After("leave|keep|treat"); ok {
		if subject, tail, found := rest.Cut("alone|untouched|as is|as read-only|as read only"); found {
			return p.pathRule(subject, lesson.Writes).as(lesson.Deny).withTail(tail)
		}
	}
	if subject, tail, found := c.Cut(frozen); found {
		if r := p.pathRule(subject, lesson.Writes); r.checks != nil {
			return r.as(lesson.Deny).withTail(tail)
		}
	}
	if subject, tail, found := c.Cut(banned); found {
		r := p.predicate(subject, lesson.Deny)
		if tail = tail.Skip(harmless); tail.Opens(places) {
			return within(r, tail)
		}
		return r.withTail(tail)
	}
	if subject, _, found := c.Cut("needs my approval|need my approval|requires my approval|require my approval|needs my ok"); found {
		return p.predicate(subject, lesson.Ask)
	}
	return rule{}
}

// predicate reads what is forbidden: a verb, if any, and its objects.
func (p *parser) predicate(s phrase.Span, mode lesson.GuardMode) rule {
	if deed, _, found := s.Cut(permission); found {
		s, mode = deed, lesson.Ask
	} else if deed, _, found := s.Cut("unless|if you can avoid|if you can help|if possible|where possible|when possible"); found {
		s, mode = deed, lesson.Remind
	}
	s = s.Skip(adverbs)
	if first, second, found := s.Cut("or|and"); found && second.Skip(adverbs).Opens(runVerbs+"|"+fileVerbs) && !first.Is(fileVerbs) {
		if a, b := p.predicate(first, mode), p.predicate(second, mode); a.checks != nil && b.checks != nil {
			return rule{checks: append(a.checks, b.checks...), mode: mode, unsure: a.unsure || b.unsure}
		}
	}
	for _, read := range []func(phrase.Span) rule{p.trackingRule, p.commandRule, p.contentRule, p.accessRule} {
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
func (r rule) withTail(tail phrase.Span) rule {
	r.unsure = r.unsure || !isIdle(tail)
	return r
}

func isIdle(tail phrase.Span) bool {
	tail = tail.Skip(harmless)
	return len(tail) == 0 || tail.Opens(reasons) || tail.Opens("use|just use")
}

// mentioned returns the first thing outside s that a pronoun in s may stand for.
func (p *parser) mentioned(s phrase.Span, fits func(phrase.Span) bool) phrase.Span {
	for _, sentence := range slices.Concat(p.sentences, p.around) {
		for i := range sentence {
			if rest := sentence[i:]; !rest[0].Is(s[0]) && !p.recommends(rest[0]) && fits(rest) {
				return rest
			}
		}
	}
	return nil
}

func (p *parser) recommends(t phrase.Token) bool {
	return slices.ContainsFunc(p.instead, func(named phrase.Token) bool { return named.Raw == t.Raw })
}
