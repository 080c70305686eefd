package detect

import (
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// Rule is a rule in the user's words, cut out of a message.
type Rule struct {
	Text string
	// Before and After are the words on either side of it, if any.
	Before, After string
	// Corrects is set for a prohibition or a replacement.
	Corrects bool
	// Memo is set if the user asked outright for it to be remembered.
	Memo   bool
	Extent lesson.Extent
}

// A "don't" or an "X, not Y" in a message longer than this, or after a task,
// is a condition of that task unless it says otherwise.
const briefWords = 30

// Rules returns the rules that m states in plain English forms, in order.
func Rules(m *english.Message) []Rule {
	if rules := listedRules(m.Voice().Text); len(rules) > 0 {
		return rules
	}
	var rules []Rule
	whole := m.Voice().Phrases()
	brief := whole.Len() <= briefWords && !whole.Has(temporary)
	sentences := m.Own().Sentences()
	for i, s := range sentences {
		s, everywhere := cutEverywhere(respelled(english.Unmarked(s)))
		found := memoIn(s)
		if found == nil {
			found = withExtent(rulesIn(s, brief || everywhere), whole, brief)
		}
		if i > 0 && len(found) == 0 && brief {
			found = banAfterFact(sentences[i-1], s)
		}
		if everywhere {
			found = forEveryProject(found, rules, s)
		}
		if len(found) == 0 {
			brief = brief && !IsTask(s)
			continue
		}
		if i > 0 && found[0].Before == "" {
			found[0].Before = sentences[i-1]
		}
		if i+1 < len(sentences) {
			found[len(found)-1].After = sentences[i+1]
		}
		rules = append(rules, found...)
	}
	return rules
}

// banAfterFact reads "api.pb.go is generated. Don't edit it." as one rule.
func banAfterFact(fact, ban string) []Rule {
	subject, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(Plain(fact), "The "), "the "), " ")
	t, told := phrase.Read(Plain(ban)), phrase.Read(rest)
	if !NamesCode(subject) || !told.Opens("is|are|gets|comes|file is|folder is|directory is") || told.Has(symptoms) || english.IsQuestion(fact) || english.IsQuestion(ban) ||
		!t.Opens(english.Bans+"|leave") || !t.Has("edit it|edit them|touch it|touch them|modify it|modify them|change it|change them|it alone|them alone|hand-edit it") || isTemporary(t) {
		return nil
	}
	r := Rule{Text: strings.TrimRight(Plain(fact), ".! ") + ". " + strings.TrimSpace(ban), Corrects: true, Extent: lesson.ThisSession}
	if told.Has(standing) || t.Has(english.Lasting+"|by hand") {
		r.Extent = Rule{}.Extent
	}
	return []Rule{r}
}

// listedRules returns the items of a message that is a list of rules under a
// heading, which says for all of them that they last.
func listedRules(voice string) []Rule {
	heading, items, ok := strings.Cut(voice, ":\n")
	if !ok {
		return nil
	}
	heading, everywhere := cutEverywhere(heading)
	if t := phrase.Read(heading); t.Len() > 6 || !everywhere && !t.Has(english.Henceforth+"|"+english.Headings) || t.Has(temporary) || IsTask(heading) {
		return nil
	}
	var rules []Rule
	for line := range strings.Lines(strings.TrimSpace(items)) {
		line = strings.TrimSpace(line)
		item := english.WithoutBullet(line)
		if item == line && line != "" {
			break
		}
		if t := phrase.Read(item); t.Len() >= 2 && !t.Has(temporary) && !t.Has(behaviour) {
			rules = append(rules, Rule{Text: respelled(item), Corrects: corrects(t)})
		}
	}
	if everywhere {
		return forEveryProject(rules, nil, "")
	}
	return rules
}

// IsTask reports whether a sentence opens by asking for a piece of work.
func IsTask(sentence string) bool {
	return phrase.Read(Plain(sentence)).Opens(taskOpenings) || phrase.Read(sentence).Opens("can you|could you|i want you to")
}

func rulesIn(sentence string, brief bool) []Rule {
	whole := phrase.Read(sentence)
	if !brief && !whole.Has(hints) || english.IsQuestion(sentence) && !whole.Has(english.Henceforth+"|"+rhetorical) {
		return nil
	}
	// What had to be said twice is meant to last.
	repeated := brief && whole.Has(english.Reminders)
	if brief && whole.Opens(memos) && !whole.Has(symptoms) && !IsTask(sentence) && isPractical(whole) {
		return []Rule{{Text: direct(sentence), Corrects: corrects(phrase.Read(direct(sentence)))}}
	}
	sentence = strings.TrimRight(direct(unbracketed(sentence)), "?？")
	starts := append(clauseStarts(sentence), len(sentence))
	var rules []Rule
	for i := 0; i < len(starts)-1; i++ {
		end := ruleEnd(sentence, starts, i)
		clause, text := direct(sentence[starts[i]:starts[i+1]]), direct(sentence[starts[i]:starts[end]])
		if t := phrase.Read(clause); !statesRule(t, text, brief) && (!repeated || !t.Opens("use|dont use|ask")) {
			brief = brief && !IsTask(clause)
			continue
		}
		from := starts[i]
		if i > 0 && len(rules) == 0 && qualifies(sentence[starts[i-1]:from]) {
			from = starts[i-1]
		}
		worded := strings.TrimRight(direct(sentence[from:starts[end]]), " ,;，；—")
		t := phrase.Read(worded)
		// "When the list is empty, …" tells the program what to do, not the agent.
		specifies := from != starts[i] && t.Opens("if|when|whenever|while") && !t.Has("you|youre") && !isPractical(t) && !t.Has(english.Henceforth)
		if !isTemporary(t) && !specifies {
			rules = append(rules, Rule{Text: worded, Before: sentence[:from], Corrects: corrects(phrase.Read(text))})
		}
		i = end - 1
	}
	return rules
}

// isTemporary tells "don't deploy until Monday" from "never commit until I have
// looked". An end that points at the work in hand comes only once, even after a "never".
func isTemporary(t phrase.Text) bool {
	const until = "until|till|til"
	end, _ := t.From(until).Before(",|because")
	return t.Has(temporary) || t.Has(until) && !t.Has("never|always|"+claims+"|"+english.Henceforth) ||
		end.Without(scope+"|that the|that it|that they|that all").Has(english.Demonstratives)
}

// qualifies reports whether a clause sets the condition or subject of the next.
func qualifies(clause string) bool {
	t := phrase.Read(Plain(clause))
	return t.Opens(conditions) || t.Has(scope) && !IsTask(clause)
}

// ruleEnd returns the clause at which a task or a second rule takes over.
func ruleEnd(sentence string, starts []int, first int) int {
	for i := first + 1; i < len(starts)-1; i++ {
		t, before := phrase.Read(sentence[starts[i]:]), sentence[starts[first]:starts[i]]
		// In a series of three a bare "never" starts a rule; in a pair it gives the alternative.
		series := t.Opens("never|always|dont") && t.Has(", and never|, and always|, and dont")
		second := (series || t.Opens("and always|and never|also always|also never|and dont|also dont|and do not|and from now on")) &&
			!t.Has("it|them|that|those") && !qualifies(before)
		if second || t.Opens("now|and now|anyway|can you|could you|lets") {
			return i
		}
	}
	return len(starts) - 1
}

func corrects(t phrase.Text) bool {
	return t.Opens(prohibitions+"|never|stop|quit|no|leave") || t.Has(contrast) && !t.Opens("always|prefer|i prefer")
}
