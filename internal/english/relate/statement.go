package relate

import (
	"slices"
	"strings"

	"rlhf/internal/words"
)

// Lessons made from a report of what happened start with one of these.
const (
	praisePrefix     = "Keep doing: "
	mistakePrefix    = "Don't repeat: "
	correctionPrefix = "Correction: "
)

// Statement is a rule parsed for comparison.
type Statement struct {
	text  string
	terms []term
	// all is split into what is asked for, what is forbidden, and the setting.
	all, asked, banned, setting set
	// forbids is set if anything is negated, even a part of the setting.
	forbids bool
	// contrast marks "X, not Y"; change marks "switch to" and "instead".
	contrast, change bool
	// ordered marks a rule with several parts, whose order pairs them up.
	ordered bool
	// signature has a bit for each term.
	signature uint64
}

// Parse reads a rule. Parse once and compare many times: parsing costs more.
func Parse(text string) Statement {
	text = words.OneLine(text)
	body, isMistake := strings.CutPrefix(strings.TrimPrefix(text, praisePrefix), mistakePrefix)
	if rest, found := strings.CutPrefix(text, correctionPrefix); found {
		body, isMistake = rest, true
	}
	p := parser{tokens: tokenize(body)}
	p.run()
	switch {
	case p.directive || p.contrast:
	case p.lapse || isMistake && isReport(body):
		// A report of what went wrong asks for the reverse.
		for i := range p.terms {
			p.terms[i].banned = !p.terms[i].banned
		}
	case isMistake:
		// The words may name the fault or its cure, so only their like can match.
		p.terms = append(p.terms, term{text: mistakePrefix, role: scope})
	}
	s := Statement{text: text, terms: p.terms, change: p.change, forbids: slices.ContainsFunc(p.terms, isBanned)}
	s.sortTerms(p.phrases)
	s.contrast = p.contrast && len(s.banned) > 0 && len(s.asked) > 0
	return s
}

// isReport tells "you pushed" and "pushing" from the imperative "push".
func isReport(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	return first == "you" || strings.HasSuffix(first, "ed") || strings.HasSuffix(first, "ing")
}

func (s *Statement) sortTerms(phrases int) {
	// A single setting covers both halves of "X, not Y", wherever it stands.
	// It is itself what is banned in "to dev, not to main".
	bansCore := slices.ContainsFunc(s.terms, func(t term) bool { return t.banned && t.role == core })
	asksCore := slices.ContainsFunc(s.terms, func(t term) bool { return !t.banned && t.role == core })
	sharedSetting := bansCore && (phrases < 2 || !asksCore)
	values := 0
	for _, t := range s.terms {
		s.all = s.all.with(t.text)
		s.signature |= 1 << (hash(t.text) % 64)
		switch {
		case t.banned && (t.role == core || !sharedSetting):
			s.banned = s.banned.with(t.text)
		case t.role == core:
			s.asked = s.asked.with(t.text)
		default:
			s.setting = s.setting.with(t.text)
		}
		if t.family != "" && !t.banned || t.text[0] >= '0' && t.text[0] <= '9' {
			values++
		}
	}
	// What both halves mention, as in "pnpm install, not npm install", is not banned.
	s.banned = s.banned.minus(s.asked)
	s.ordered = phrases > 1 || values > 2
}

// hash is FNV-1a.
func hash(text string) uint32 {
	h := uint32(2166136261)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	return h
}

// set is a sorted list of distinct terms.
type set []string

func (s set) has(text string) bool {
	_, found := slices.BinarySearch(s, text)
	return found
}

func (s set) with(text string) set {
	if i, found := slices.BinarySearch(s, text); !found {
		return slices.Insert(s, i, text)
	}
	return s
}

func (s set) minus(other set) set {
	var rest set
	for _, text := range s {
		if !other.has(text) {
			rest = append(rest, text)
		}
	}
	return rest
}

func (s set) within(other set) bool {
	return !slices.ContainsFunc(s, func(text string) bool { return !other.has(text) })
}

func (s set) meets(other set) bool { return slices.ContainsFunc(s, other.has) }
