package relate

import (
	"slices"
	"strings"
)

// role is where a term stands in its clause.
type role int

const (
	core        role = iota // the thing asked for or forbidden
	destination             // after "to", "from" or "as"
	scope                   // where or when the rule holds
)

type term struct {
	text   string
	role   role
	banned bool
	// family is set on a value that excludes others of its family.
	family string
	// chosen marks the object of "use" or "with".
	chosen bool
}

// parser walks a rule's tokens and gives each term a role and a polarity.
type parser struct {
	tokens []token
	terms  []term
	// clause is the index of the current clause's first term.
	clause int
	role   role
	// These hold for the current clause.
	banning, choosing, explaining bool
	// These record what has been seen anywhere.
	contrast, change, directive, lapse, prefers bool
	// phrases counts the scopes and destinations.
	phrases int
}

func (p *parser) run() {
	for i, t := range p.tokens {
		if !p.explaining || t.cue == comma || t.cue == fullStop {
			p.step(i, p.cueAt(i))
		}
	}
	p.endClause()
}

// cueAt settles the words whose part depends on their neighbours.
func (p *parser) cueAt(i int) cue {
	t, before, after := p.tokens[i], p.at(i-1), p.at(i+1)
	endsPhrase := after.cue == fullStop || after.cue == comma || after.cue == condition
	switch {
	case (t.text == "stop" || t.text == "quit") && strings.HasSuffix(after.text, "ing"):
		return never
	case t.text == "over" && p.prefers:
		return not
	case t.text == "no" && (endsPhrase || startsSentence(after)),
		t.text == "only" && (before.cue == use || after.cue == use),
		t.cue == not && p.banning:
		return filler
	case t.text == "any" && endsPhrase, t.text == "on" && endsPhrase, t.text == "this" && endsPhrase && before.cue == use:
		return content
	case t.text == "on" && after.text == "port":
		return target
	}
	return t.cue
}

// startsSentence tells the "no" of "no we use pnpm" from that of "no emojis".
func startsSentence(t token) bool {
	return t.cue == always || slices.Contains([]string{"use", "we", "i", "you", "just", "please"}, t.text)
}

func (p *parser) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{".", fullStop}
	}
	return p.tokens[i]
}

func (p *parser) step(i int, c cue) {
	switch c {
	case content:
		p.addTerm(i)
	case comma, fullStop:
		inList := c == comma && p.banning && p.listGoesOn(i)
		p.endClause()
		p.banning = inList
	case always:
		p.directive = true
		if p.banning && len(p.terms) > p.clause {
			p.endClause()
		}
		p.role = core
	case use:
		p.choose(i)
	case never, not, forbidden, omit, lapse, without:
		p.negate(c)
	case instead:
		p.change, p.contrast = true, p.contrast || p.tokens[i].text == "instead"
	case condition, target:
		p.openPhrase(p.tokens[i].text, c)
	case reason:
		p.explaining = len(p.terms) > 0
	case filler:
	}
}

func (p *parser) addTerm(i int) {
	word := p.tokens[i].text
	t := term{text: termOf(word), role: p.role, banned: p.banning, family: familyOf(word), chosen: p.choosing}
	before := p.at(i - 1).text
	if isQuantity(before, t.text, p.at(i+1).text) || p.isSetting(i) {
		t.family = "quantity"
	}
	p.terms = append(p.terms, t)
}

// isSetting recognises the number in "set it to 5" and "listen on port 80".
func (p *parser) isSetting(i int) bool {
	if p.role != destination || strings.Trim(p.tokens[i].text, "0123456789") != "" {
		return false
	}
	return p.at(i-1).text == "port" && p.at(i-2).text == "on" ||
		slices.ContainsFunc(p.terms[p.clause:], func(t term) bool {
			return t.text == "set" || t.text == "limit" || t.text == "cap" || t.text == "wrap"
		})
}

func (p *parser) choose(i int) {
	word := p.tokens[i].text
	p.role, p.choosing = core, true
	p.prefers = p.prefers || strings.HasPrefix(word, "prefer")
	if word == "with" || word == "via" || word == "used" || word == "using" {
		return
	}
	p.directive = true
	// "Never use X, use Y" and "use Y, never use X" weigh one against the other.
	p.contrast = p.contrast || len(p.terms) == p.clause &&
		slices.ContainsFunc(p.terms, func(t term) bool { return t.banned != p.banning })
}

func (p *parser) negate(c cue) {
	sofar := p.terms[p.clause:]
	p.directive = p.directive || c == never || c == forbidden
	p.lapse = p.lapse || c == lapse
	switch {
	case c == omit:
		p.banning = !p.banning
	case c == without && p.banning:
		// "Never X without Y" is "Y before X".
		for i := range sofar {
			sofar[i].role, sofar[i].banned = scope, false
		}
		p.terms = append(p.terms, term{text: "before", role: scope})
		p.banning = false
	case c == forbidden && len(sofar) > 0:
		p.banning = true
		setBanned(sofar)
		p.endClause()
	case c == never && !p.choosing && !p.banning:
		for i := range sofar {
			sofar[i].role = scope
		}
		p.banning = true
	case !p.banning:
		p.contrast = p.contrast || c != without && len(p.terms) > 0 && (c == not || p.choosing)
		p.banning = true
	}
	p.role = core
}

func (p *parser) openPhrase(word string, c cue) {
	p.role, p.choosing = scope, false
	if c == target {
		p.role = destination
	}
	p.phrases++
	switch word {
	case "before", "after", "unless", "except", "until", "from":
		p.terms = append(p.terms, term{text: word, role: p.role, banned: p.banning})
	}
}

// listGoesOn reports whether the comma at i is one of "never A, B or C".
func (p *parser) listGoesOn(i int) bool {
	const reach = 12
	for _, t := range p.tokens[i+1 : min(i+reach, len(p.tokens))] {
		if t.text == "or" || t.text == "nor" {
			return true
		}
		if t.cue != content && t.cue != comma && t.cue != filler {
			break
		}
	}
	return false
}

func (p *parser) endClause() {
	// A negation with nothing after it applies to what precedes.
	if sofar := p.terms[p.clause:]; p.banning && !slices.ContainsFunc(sofar, isBanned) {
		setBanned(sofar)
	}
	p.clause, p.role = len(p.terms), core
	p.banning, p.choosing, p.explaining = false, false, false
}

func isBanned(t term) bool { return t.banned }

func setBanned(terms []term) {
	for i := range terms {
		terms[i].banned = true
	}
}
