// Package compile turns a lesson in the user's words into a guard. It does no I/O.
//
// A text is read as sentences of clauses. A clause has a polarity, a verb,
// objects, a scope and a tail; tables say what the verbs and objects stand for.
// Words that the grammar cannot account for make a guard proposed, not enforced.
package compile

import (
	"reflect"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Input is a lesson and what surrounded it.
type Input struct {
	// Text is one lesson in the user's words.
	Text string
	// Message is the whole message that it came from, if known.
	Message string
	// Action is the tool call being corrected, if any.
	Action lesson.Action
}

const (
	// A longer text is a document, in which a sentence's reach is unclear.
	maxTextBytes    = 1200
	maxInsteadChars = 120
)

// A rule is the checkable part of one clause.
type rule struct {
	checks []lesson.Check
	mode   lesson.GuardMode
	unsure bool
}

// A parser holds what the clauses of one text share.
type parser struct {
	Input
	// sentences are those of Text, and around those of a Message that is short enough to bear on it.
	sentences, around []phrase.Span
	// instead is the alternative that the text names.
	instead phrase.Span
}

// Guard returns the checkable part of a lesson, or nil if it has none. The
// guard is on only if every word of the rule was understood.
func Guard(in Input) *lesson.Guard {
	if len(in.Text) > maxTextBytes || strings.HasPrefix(in.Text, "Keep doing: ") {
		return nil
	}
	text, reported := strings.CutPrefix(in.Text, "Correction: ")
	if lapse, ok := strings.CutPrefix(text, "Don't repeat: "); ok {
		text, reported = asProhibition(lapse), true
	}
	p := parser{Input: in, sentences: statements(text)}
	if len(in.Message) <= maxTextBytes {
		p.around = statements(in.Message)
	}
	p.instead = alternative(p.sentences)
	var rules []rule
	for _, s := range p.sentences {
		if !s.Has(passing) {
			rules = append(rules, p.sentence(s)...)
		}
	}
	if len(rules) == 0 {
		rules = p.impliedByChoice()
	}
	g := p.combine(rules)
	if g != nil && (reported || p.mayPass()) {
		g.State = lesson.GuardProposed
	}
	return g
}

// asProhibition rewords "you ran X" as "never run X".
func asProhibition(lapse string) string {
	sentences := statements(lapse)
	if len(sentences) == 0 {
		return ""
	}
	s := sentences[0].Skip("you|i|claude|the agent")
	verb, rest := s.Lookup([]phrase.Entry{
		{"ran|used", "use"}, {"edited|modified|changed|touched|overwrote", "edit"}, {"deleted|removed", "delete"}, {"left|added", "add"},
		{"pushed", "push"}, {"committed", "commit"}, {"force pushed|force-pushed", "force push"}, {"deployed", "deploy"}, {"said|claimed", "say"},
	})
	if verb == nil {
		return ""
	}
	return "never " + verb[0] + " " + rest.Written()
}

// mayPass reports whether something near the rule says that it will not last.
func (p *parser) mayPass() bool {
	if anyHas(p.sentences, english.Lasting) {
		return false
	}
	return anyHas(p.sentences, passing) || anyHas(p.around, passing)
}

// combine makes one guard of the rules that are sure, or else of the others.
func (p *parser) combine(rules []rule) *lesson.Guard {
	g := lesson.Guard{State: lesson.GuardProposed, Instead: words.Clip(p.instead.Written(), maxInsteadChars)}
	if slices.ContainsFunc(rules, func(r rule) bool { return !r.unsure }) {
		g.State = lesson.GuardOn
		rules = slices.DeleteFunc(rules, func(r rule) bool { return r.unsure })
	}
	for _, r := range rules {
		// A guard has one mode, and the mildest cannot deny too much.
		if slices.Index(lesson.GuardModes, r.mode) > slices.Index(lesson.GuardModes, g.Mode) {
			g.Mode = r.mode
		}
		for _, check := range r.checks {
			repeated := slices.ContainsFunc(g.Checks, func(c lesson.Check) bool { return reflect.DeepEqual(c, check) })
			if !repeated && !p.forbidsAlternative(check) {
				g.Checks = append(g.Checks, check)
			}
		}
	}
	if len(g.Checks) == 0 {
		return nil
	}
	g, err := guard.Normalise(g)
	if err != nil {
		return nil
	}
	return &g
}
