// Package compile turns a lesson in the user's words into a guard. It does no I/O.
//
// A text is read as sentences of clauses. A clause has a polarity, a verb,
// objects, a scope and a tail; tables say what the verbs and objects stand for.
// Words that the grammar cannot account for make a guard proposed, not enforced.
package compile

import (
	"cmp"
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
	// within is as Guard.Within, and instead the alternative in its own sentence.
	within  []string
	instead phrase.Span
	unsure  bool
}

// A parser holds what the clauses of one text share.
type parser struct {
	Input
	// sentences are those of Text, and around those of a Message that is short enough to bear on it.
	sentences, around []phrase.Span
	// instead is the alternative that the text names.
	instead phrase.Span
	// clipped is set when a command line is read only in part.
	clipped bool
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
	rules := p.rules()
	g := p.combine(rules)
	if g != nil && (reported || p.mayPass()) {
		g.State = lesson.GuardProposed
	}
	return g
}

// IsArrangement reports whether a text compiles to something that no passing
// order says: a tool for a folder, a wrapper, or a change that needs another.
func IsArrangement(text string) bool {
	if t := phrase.Read(text); !t.Has("but|except|only|needs|requires|when you|whenever you|if you") || t.Without(english.InThisProject).Has(english.Demonstratives) {
		return false
	}
	g := Guard(Input{Text: text})
	if g == nil || g.State != lesson.GuardOn {
		return false
	}
	check := g.Checks[0]
	return check.Kind == lesson.ChangeCheck || check.Command != nil && (len(check.Command.UnlessVia) > 0 || g.Instead != "" && len(g.Within) > 0)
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
	for i, r := range rules {
		r.checks = slices.DeleteFunc(r.checks, p.forbidsAlternative)
		r.unsure = r.unsure || !r.all(func(c lesson.Check) bool { return fires(c, r.within, p.instead.Written()) })
		rules[i] = r
	}
	if rules = slices.DeleteFunc(rules, func(r rule) bool { return len(r.checks) == 0 }); len(rules) == 0 {
		return nil
	}
	g := lesson.Guard{State: lesson.GuardProposed, Mode: lesson.Remind}
	if slices.ContainsFunc(rules, func(r rule) bool { return !r.unsure }) {
		g.State = lesson.GuardOn
		rules = slices.DeleteFunc(rules, func(r rule) bool { return r.unsure })
	}
	g.Within = rules[0].within
	shared := true
	for _, r := range rules {
		if slices.Index(lesson.GuardModes, r.mode) < slices.Index(lesson.GuardModes, g.Mode) {
			g.Mode = r.mode
		}
		// A guard has one set of folders.
		if !slices.Equal(r.within, rules[0].within) {
			g.State, g.Within = lesson.GuardProposed, nil
		}
		shared = shared && r.mode == rules[0].mode && (r.instead == nil || r.instead.Written() == p.instead.Written())
	}
	if shared {
		g.Instead = words.Clip(p.instead.Written(), maxInsteadChars)
	}
	for _, r := range rules {
		for _, check := range r.checks {
			if r.mode != g.Mode {
				check.Mode = r.mode
			}
			if !shared && r.mode != lesson.Ask {
				check.Instead = cmp.Or(check.Instead, words.Clip(r.instead.Written(), maxInsteadChars))
			}
			if !slices.ContainsFunc(g.Checks, func(c lesson.Check) bool { return reflect.DeepEqual(c, check) }) {
				g.Checks = append(g.Checks, check)
			}
		}
	}
	g, err := guard.Normalise(g)
	if err != nil {
		return nil
	}
	return &g
}
