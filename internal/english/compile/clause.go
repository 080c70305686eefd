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
		comma := t.Word == "," && !continues(rest, t.Mark != "," || i == 0 || !s[i-1].IsCode()) && !s[max(i-1, 0):].Opens("type , ignore")
		if comma || (t.Word == "and" || t.Word == "but" || t.Word == "so") && rest.Opens(english.Bans+"|always|stop|no|use|avoid|"+asks) || t.Word == "but" && !rest.Opens("not") {
			if all, from = append(all, s[from:i]), i+1; t.Word == "but" {
				from = i
			}
		}
	}
	return append(slices.DeleteFunc(all, func(c phrase.Span) bool { return len(c) == 0 }), s[from:])
}

func continues(rest phrase.Span, noList bool) bool {
	if rest.Opens("or|nor|unless|without|"+exceptions) || len(rest) > 0 && rest[0].Word[0] == '*' {
		return true
	}
	next := rest.Until(",")
	if item := next.Skip("and"); len(item) == 1 && item[0].IsCode() && !noList && !rest[len(next):].Opens(", not") || len(next) == 1 && looksLikePath(next[0].Raw) {
		return true
	}
	const longestItem = 3
	series, _, found := rest.Cut("or|nor")
	if !found || series.Has(forbids+"|"+runVerbs+"|"+reasons+"|"+asks) || len(next) == 0 || next[0].Word == "and" {
		return false
	}
	return !slices.ContainsFunc(series.Split(","), func(item phrase.Span) bool { return len(item) > longestItem })
}

func (r rule) coversProgram() bool {
	c := r.checks[0].Command
	return c != nil && len(c.Sub)+len(c.Flags)+len(c.Args)+len(c.Leading)+len(c.PipedTo)+len(c.Sets) == 0
}

// clause reads one clause. A bare "not X" counts only after a choice.
func (p *parser) clause(c phrase.Span, afterChoice bool) rule {
	if asking, deed, found := c.Cut("before|before you"); found && isAsking(asking) {
		return p.predicate(deed, lesson.Ask)
	}
	if c.Skip(demands).Opens(asks) {
		return rule{}
	}
	if deed, rest, found := c.Skip("only").Cut("with my|after my|after i|when i|if i|once i"); found && c.Opens("only") && rest.Has(consent+"|"+consents) {
		return p.predicate(deed, lesson.Ask).withTail(rest.Skip(consenting))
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
	if r := p.wrapperRule(c); r.checks != nil {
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
		if subject, where, found := rest.Cut("out of"); found {
			placed := phrase.Linked(slices.Concat(subject, phrase.Span{phrase.Written("in")}, where))
			if r := p.messageRule(placed); r.checks != nil {
				return r.as(lesson.Deny)
			}
			return p.contentRule(placed).as(lesson.Deny)
		}
	}
	if subject, tail, found := c.Cut(frozen); found {
		if r := p.pathRule(subject, lesson.Writes); r.checks != nil {
			return r.as(lesson.Deny).withTail(tail)
		}
	}
	if subject, tail, found := c.Cut(banned); found {
		return p.predicate(subject, lesson.Deny).placed(tail)
	}
	if subject, rest, found := c.Cut("needs|need|requires|require"); found && rest.Skip("my|explicit|user").Opens(consent) {
		return p.predicate(subject, lesson.Ask).placed(rest.Skip(consenting))
	}
	return rule{}
}

// predicate reads what is forbidden: a verb, if any, and its objects.
func (p *parser) predicate(s phrase.Span, mode lesson.GuardMode) rule {
	if deed, rest, found := s.Cut(permission); found {
		// "Unless I ask" is met by asking; "until I have looked" is a condition.
		r := p.predicate(deed, lesson.Ask).withTail(rest.Skip(consenting))
		r.unsure = r.unsure || s[len(deed):].Opens("unless i|until i") && !rest.Has(consents)
		return r
	}
	if deed, rest, found := s.Cut("if you can avoid|if you can help|if possible|where possible|when possible"); found {
		return p.predicate(deed, lesson.Remind).withTail(rest)
	}
	if deed, _, found := s.Cut("unless"); found {
		r := p.predicate(deed, mode)
		r.unsure = true
		return r
	}
	s = s.Skip(adverbs)
	if first, second, found := s.Cut("or|and"); found && second.Skip(adverbs).Opens(runVerbs+"|"+fileVerbs) && !first.Is(fileVerbs) {
		if a, b := p.predicate(first, mode), p.predicate(second, mode); a.checks != nil && b.checks != nil {
			// What limits the second deed may limit the first too.
			return rule{checks: append(a.checks, b.checks...), mode: mode, unsure: a.unsure || b.unsure || a.within != nil || b.within != nil}
		}
	}
	for _, read := range []func(phrase.Span) rule{p.messageRule, p.shapeRule, p.taskRule, p.trackingRule, p.commandRule, p.contentRule, p.accessRule} {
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
