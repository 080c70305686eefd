package compile

import (
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// A remark is a clause that is no rule, but may bear on one.
type remark struct {
	words    phrase.Span
	sentence int
}

// rules reads every clause, as a rule or as a remark on the rules around it.
func (p *parser) rules() []rule {
	var rules []rule
	var homes []int
	var remarks []remark
	for i, s := range p.sentences {
		if s.Has(passing) {
			continue
		}
		found, others := p.sentence(s)
		for _, r := range found {
			rules, homes = append(rules, r), append(homes, i)
		}
		for _, c := range others {
			remarks = append(remarks, remark{c, i})
		}
	}
	if len(rules) == 0 {
		rules, homes, remarks = p.impliedByChoice(remarks)
	}
	remarks = append(remarks, p.cutOff()...)
	for i := range rules {
		for _, m := range remarks {
			if m.words.Skip(leadIns).Is(askFirst) {
				rules[i].mode = lesson.Ask
			}
			rules[i] = p.qualified(rules[i], m.words, m.sentence == homes[i])
		}
	}
	return rules
}

// sentence returns the rules of a sentence, and its other clauses.
func (p *parser) sentence(s phrase.Span) (rules []rule, others []phrase.Span) {
	if s.Opens("but") && !s.Has(forbids) {
		return nil, []phrase.Span{s}
	}
	s = s.Skip(leadIns)
	for _, read := range []func(phrase.Span) (rule, bool){p.changeRule, p.sequence, p.illustrated} {
		if r, ok := read(s); ok {
			return []rule{r}, nil
		}
	}
	all := clauses(s)
	if gate, ok := all[0].After("before|before you"); ok && len(all) == 2 && isAsking(all[1]) {
		return []rule{p.predicate(gate, lesson.Ask)}, nil
	}
	for i, whole := range all {
		c := whole.Skip(leadIns)
		p.clipped = false
		r := p.clause(c, i > 0 && all[i-1].Skip(leadIns).Skip("always|we").Opens(chooses) || i > 0 && len(all[i-1]) <= 3)
		if len(r.checks) == 0 {
			others = append(others, asSetting(s, whole))
			continue
		}
		r.unsure = r.unsure || p.clipped || !p.keepsManner(r, c)
		near := all[i:min(i+2, len(all))]
		if i > 0 && c.Opens("not") {
			near = all[i-1 : i+1]
		}
		r.instead = alternativeAmong(near)
		rules = append(rules, r)
	}
	return rules, others
}

// asSetting reads a label that names a place, as in "tests: no mocks", as "in tests".
func asSetting(sentence, c phrase.Span) phrase.Span {
	isLabel := len(c) > 0 && len(sentence) > len(c) && c[0].Is(sentence[0]) && sentence[len(c)].Mark == ":"
	if paths, _ := readPlace(c); isLabel && !c.Opens(conditions) && (paths != nil || c.Opens(branches+"|ci|frontend|backend")) {
		return phrase.Linked(append(phrase.Span{phrase.Written("in")}, c...))
	}
	return c
}

// isAsking recognises the ways to say "ask me", such as "get my explicit approval".
func isAsking(s phrase.Span) bool {
	s = s.Skip(leadIns + "|" + demands)
	return (s.Opens(asks) || s.Opens("get|wait for|request|seek|check with") && s.Has(consent+"|user")) && len(s.Skip(asks+"|get|wait|request|seek|check|with|for|me|my|the|user|users|explicit|first|"+consent)) == 0
}
