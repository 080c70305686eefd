package lesson

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Limited returns some of the lesson's words, followed by the folders that it
// is limited to unless those words name them all.
func (l Lesson) Limited(text string) string {
	if !slices.ContainsFunc(l.Within, func(folder string) bool { return !namesFolder(text, folder) }) {
		return text
	}
	return text + " (" + DescribeFolders("only in", l.Within) + ")"
}

// namesFolder wants a slash, since a bare "api" may be just a word.
func namesFolder(text, folder string) bool {
	outsidePath := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"“”(),;:!?", r) }
	return slices.ContainsFunc(strings.FieldsFunc(text, outsidePath), func(word string) bool {
		word = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
		return strings.Contains(word, "/") && strings.TrimSuffix(word, "/") == strings.TrimSuffix(folder, "/")
	})
}

// Particular is one labelled thing that a lesson holds besides its wording.
// Its text is stored text, which the reader must escape.
type Particular struct{ Label, Text string }

func labelled(label string, texts ...string) (all []Particular) {
	for _, text := range texts {
		if text != "" {
			all = append(all, Particular{label, text})
		}
	}
	return all
}

// Provenance says who worded and who approved the lesson, and on what words.
func (l Lesson) Provenance() []Particular {
	return slices.Concat(labelled("worded by", string(l.WordedBy)), labelled("approved by", string(l.ApprovedBy)), labelled("quote", l.Quotes...))
}

// Reach lists where and when the lesson matters.
func (l Lesson) Reach() []Particular {
	all := labelled("only in", strings.Join(l.Within, ", "))
	if c := l.Cues; c != nil {
		all = slices.Concat(all, labelled("cue, request", c.Requests...), labelled("cue, path", c.Paths...),
			labelled("cue, command", c.Commands...), labelled("cue, error", c.Errors...))
	}
	return all
}

// Particulars lists the guard's folders and examples. No guard has none.
func (g *Guard) Particulars() []Particular {
	if g == nil {
		return nil
	}
	all := labelled("guards only", strings.Join(g.Within, ", "))
	for i, check := range g.Checks {
		all = append(all, labelled("instead of check "+strconv.Itoa(i+1), check.Instead)...)
	}
	for _, example := range g.Stops {
		all = append(all, Particular{"must stop", example.Describe()})
	}
	for _, example := range g.Passes {
		all = append(all, Particular{"must pass", example.Describe()})
	}
	return all
}

// Describe says all that the example holds, on one line.
func (e Example) Describe() string {
	var parts []string
	verbs := []string{"", "read ", "create ", "edit ", "delete ", "adding ", "on branch "}
	for range e.Changed {
		verbs = append(verbs, "change ")
	}
	for i, field := range e.Fields() {
		if strings.ContainsFunc(*field, unicode.IsControl) {
			parts = append(parts, verbs[i]+strconv.Quote(*field))
		} else if *field != "" {
			parts = append(parts, verbs[i]+*field)
		}
	}
	return strings.Join(parts, ", ")
}

// Awaited says why a pending lesson waits, and what keeping it would do.
func (l Lesson) Awaited() []Particular {
	if l.Status != Pending {
		return nil
	}
	var r Request
	set(&r, l.Request)
	var effects []string
	add := func(applies bool, effect string) {
		if applies {
			effects = append(effects, effect)
		}
	}
	add(r.Retracts, "retracts "+strings.Join(r.Replaces, ", "))
	add(!r.Retracts && r.SameAs != "", "adds to "+r.SameAs)
	add(!r.Retracts && r.SameAs == "", "comes into use")
	add(!r.Retracts && len(r.Replaces) > 0, "replaces "+strings.Join(r.Replaces, ", "))
	add(r.Everywhere, "holds in every project")
	add(l.Guard != nil && l.Guard.State == GuardOn, "enforces its guard")
	return append(labelled("waits because", r.Why), Particular{"if kept, it", strings.Join(effects, "; ")})
}
