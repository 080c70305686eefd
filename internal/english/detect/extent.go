package detect

import (
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	// forGood says outright that a rule lasts.
	forGood = "ever|under no circumstances|" + english.Henceforth + "|" + scope + "|" + habits + "|" + customs + "|" + memos + "|" + english.Reminders
	// standing tells of a habit, a routine or a fact that will not change.
	standing = "stop using|stop doing|stop adding|stop leaving|stop creating|stop putting|stop prefixing|stop chaining|stop piping|stop apolog*|quit using|you keep|anymore|hand edit|hand-edit|unless i|without ask*|without run*|without check*|without test*|without my|without permission|" +
		"owns|gets overwritten|is pinned|" + generated + "|its generated|theyre generated|its vendored|its managed|" + bans + "|" + claims
	// circumstances are of the moment.
	circumstances phrase.List = "already|im|i am|ill|i will|i just|i did|ive|still|busy|while"
	// spots are places in the code that only the conversation identifies.
	spots phrase.List = "this line|that line|on line|at line|this function|that function|this method|that method|this loop|that loop|this call|that call|this case|this test|that test|this variable"
)

// withExtent confines to the session the bans that give no sign of lasting, and
// drops the remarks on one piece of code. A brief message is read as a whole.
func withExtent(rules []Rule, message phrase.Text, brief bool) (kept []Rule) {
	for _, r := range rules {
		t := phrase.Read(r.Text)
		head, _, _ := strings.Cut(r.Text, ", ")
		near := t
		if brief {
			near = message
		}
		switch {
		case t.Has(spots):
			continue
		case t.Has(forGood), t.Has(", never|, always"), phrase.Read(head).Has("never|always|by hand"), brief && near.Has(english.Reminders+"|"+memos+"|we use|"+scope):
		case isRemark(t), addressesLine(near, phrase.Read(r.Before)) && !t.Has(english.Tools) && !t.Has(manners):
			continue
		case near.Has(circumstances) && r.Corrects, isBan(t) && !near.Has(standing) && !bansForGood(t, r.Text), swapsNames(t, r.Text):
			r.Extent = lesson.ThisSession
		}
		kept = append(kept, r)
	}
	return kept
}

// BareBan reads a message that has the form of one ban and nothing else,
// whether or not its subject is known.
func BareBan(m *english.Message) (Rule, bool) {
	voice := m.Voice().Text
	ban, rest, _ := strings.Cut(voice, ", ")
	t := phrase.Read(ban)
	// "No such thing in src/" is how a tool would put it.
	if !t.Opens(english.Bans+"|no|stop") || strings.HasPrefix(ban, "No ") && rest == "" || rest != "" && !strings.HasPrefix(rest, "use ") {
		return Rule{}, false
	}
	rules := withExtent([]Rule{{Text: voice, Corrects: true}}, m.Voice().Phrases(), true)
	if len(rules) == 0 {
		return Rule{}, false
	}
	return rules[0], true
}

// isRemark recognises "use a map here, not a loop".
func isRemark(t phrase.Text) bool {
	head, _ := t.Before(", it|, its|because")
	return !head.Has(english.Tools) && !head.Has(manners) && t.Opens("use|dont use|do not use|you should use|its|prefer") && head.Has("here|there|use a|use an|not a|not an|instead of a|instead of an")
}

// addressesLine reports whether any of the texts points at a line by its number:
// "line 88:", "L88" or "cart.ts:88".
func addressesLine(texts ...phrase.Text) bool {
	isNumber := func(word string) bool { return strings.Trim(word, "0123456789-") == "" }
	return slices.ContainsFunc(texts, func(t phrase.Text) bool {
		all := strings.Fields(string(t))
		for i := 1; i+2 < len(all); i++ {
			word, next := all[i], all[i+1]
			// In "keep lines 80 wide" the number is a size.
			setOff := all[i-1] == "," || all[i+2] == "," || conditions.Holds(all[i-1])
			if phrase.List("line|lines|ln").Holds(word) && isNumber(next) && setOff ||
				len(word) > 1 && word[0] == 'l' && isNumber(word[1:]) && next == "," ||
				strings.Contains(word, ".") && next == "," && isNumber(all[i+2]) && all[i+3] == "," {
				return true
			}
		}
		return false
	})
}

func isBan(t phrase.Text) bool {
	return t.Opens(prohibitions+"|"+keepOut+"|stop|quit|no|leave|i dont want|i do not want|you cant|you cannot") || t.Has(", dont|, do not")
}

// bansForGood recognises a ban that names a tool to use in place of the banned
// one, or that is on a whole kind of code: "no print() in src/".
func bansForGood(t phrase.Text, text string) bool {
	if _, alternative, ok := strings.Cut(strings.ToLower(text), ", use "); ok {
		first, _, _ := strings.Cut(alternative, " ")
		return !words.IsStop(first) && !strings.Contains(first, "'") || t.Opens("no")
	}
	noun, ok := t.After("no more|no")
	return ok && !phrase.List("new|edits|changes|commits|pushing|pushes|tests").Holds(noun) && (t.Has("in|under|anywhere|outside") || t.Has(bannable))
}

// swapsNames recognises "use userId, not id", which is likely about one variable.
func swapsNames(t phrase.Text, text string) bool {
	if !t.Opens("use|its") || isPractical(t) {
		return false
	}
	return t.Has("in the") || slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		word = strings.Trim(word, "`")
		return word != "" && unicode.IsLower(rune(word[0])) && (strings.ContainsFunc(word, unicode.IsUpper) || strings.Contains(word, "_"))
	})
}

// memoIn returns what follows "remember:", whatever it is.
func memoIn(sentence string) []Rule {
	const word = "remember"
	at := strings.Index(strings.ToLower(sentence), word)
	if at < 0 || at+len(word) > len(sentence) || !strings.EqualFold(sentence[at:at+len(word)], word) {
		return nil
	}
	rest := sentence[at+len(word):]
	text, found := "", false
	for mark := range phrase.List(":|：| :| this:| that:| - | — ").All {
		if after, ok := strings.CutPrefix(rest, mark); ok {
			text, found = after, true
		}
	}
	if phrase.Read(rest).Opens("that the|that our") && !english.IsQuestion(sentence) {
		text, found = phrase.TrimLeading(strings.TrimSpace(rest), "that")
	}
	// "I can't remember: …" and "a note to remember: …" ask for nothing.
	clauses := clauseStarts(sentence[:at])
	if !found || Plain(strings.TrimSpace(sentence[clauses[len(clauses)-1]:at])+",") != "" {
		return nil
	}
	t := phrase.Read(text)
	if t.Len() == 0 {
		return nil
	}
	r := Rule{Text: strings.TrimSpace(text), Memo: true, Corrects: corrects(t)}
	if r.Corrects && t.Has(temporary) {
		r.Extent = lesson.ThisSession
	}
	return []Rule{r}
}

// cutEverywhere takes "in all my projects" out of a sentence.
func cutEverywhere(sentence string) (string, bool) {
	const (
		prepositions phrase.List = "in|for|across|on|to"
		everyProject phrase.List = "all my projects|all of my projects|any of my projects|all my repos|all of my repos|any of my repos|all my repositories|every project|any project|every repo|all projects"
	)
	lower := strings.ToLower(sentence)
	for name := range everyProject.All {
		at := strings.Index(lower, " "+name)
		if at < 0 || len(lower) != len(sentence) {
			continue
		}
		from, after := strings.LastIndexByte(lower[:at], ' ')+1, sentence[at+1+len(name):]
		if !prepositions.Holds(lower[from:at]) || strings.HasSuffix(lower[:from], "not ") || after != "" && !strings.ContainsAny(after[:1], " ,.:;!") {
			continue
		}
		// "All projects in the solution" are parts of one.
		if !strings.Contains(name, "my") && phrase.Read(after).Opens("in|of|under|here|that") {
			continue
		}
		before := strings.TrimRight(sentence[:from], " ,")
		if before == "" {
			after = strings.TrimLeft(after, " ,:")
		}
		return before + after, true
	}
	return sentence, false
}

// forEveryProject widens the rules of a sentence that named all the user's
// projects. If it has none, it may be one, or speak of the one before it.
func forEveryProject(found, earlier []Rule, sentence string) []Rule {
	if t := phrase.Read(Plain(sentence)); len(found) == 0 && !english.IsQuestion(sentence) && !t.Has(temporary) {
		switch {
		case t.Len() >= 2 && t.Opens("use|prefer|i prefer|i use|i always|i never|keep|indent|ask|answer|reply|"+prohibitions):
			found = []Rule{{Text: direct(sentence), Corrects: corrects(t)}}
		case len(earlier) > 0 && (t.Len() == 0 || t.Len() <= 3 && t.Opens("that|this|same|thats")):
			last := &earlier[len(earlier)-1]
			last.Extent, last.After = lesson.EveryProject, ""
		}
	}
	for i := range found {
		found[i].Extent = lesson.EveryProject
	}
	return found
}
