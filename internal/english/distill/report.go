package distill

import (
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	orders phrase.List = "always|never|dont|do not|avoid|stop|use|prefer|keep|run|ask|check|verify|make sure|ensure|leave|pin|store|indent|format|write|put|back up|only|target|mock|limit|validate|" +
		"we use|we dont|we never|we always|i prefer|remember|test|read|name|treat|wrap|pass|set|call|open|deploy|commit|enable|disable|take|give|require|follow|include|update|add|return|log|document|squash|rebase|clear|filter|retry|style|sort|escape|sign|split|reuse|lint|represent|reference"
	obligations phrase.List = ", always|, never|, dont|, do not|must|mustnt|need a|needs a|should|shouldnt|has to|have to|from now on|going forward|" +
		"不要|必须|禁止|以后|一律|必ず|ないで|こと ,|항상|절대|반드시|siempre|nunca|sempre|toujours|jamais|immer|niemals|всегда|никогда"
	pastLapses phrase.List = "should have|shouldnt have|should not have|must have been|never ran|never wrote|never did|never told|never checked|never tested|never verified|never asked|never mind|immer noch|toujours pas"
	pastDeeds  phrase.List = "said|told|claimed|forgot|assumed|used|ran|wrote|made|broke|missed|skipped|ignored|deleted|pushed|committed|didnt|did not"
	// After a word that may be a verb or a noun, these show that it was a noun.
	predicates phrase.List = "is|are|was|were|failed|fails|passed|broke|took|takes|has|had|of|suite|coverage|names"
	requests               = english.Requests + "|add|can you|could you|show me|help me|i want|i need"
)

// Report returns the lessons in feedback that was given on purpose, by a
// command. Anything specific stands, in the reporter's words.
func Report(text string, signal lesson.Signal) []lesson.Draft {
	m := english.Read(text)
	if m.Voice().Text == "" && !strings.Contains(m.Typed, "\n") {
		m = english.Verbatim(m.Typed)
	}
	said := words.Clip(words.OneLine(m.Voice().Text), maxDraftChars)
	plain := detect.Plain(said)
	t := phrase.Read(plain)
	rules := detect.Rules(m)
	named := substance(plain)
	terse := named == 1 && len(rules) == 0 && (t.Len() < 4 || t.Has("still|again"))
	switch {
	case named == 0, terse, t.Opens("still") && named < 3:
		return nil
	case t.Opens(requests) && !t.Has("was|were|before|instead of|first"):
		// What is reported on purpose is meant to last.
		for i := range rules {
			rules[i].Extent = ""
		}
		return ruleDrafts(rules, lesson.Turn{})
	case len(rules) > 0 && t.Has(english.FilePointers+"|"+actPointers) && named < 2:
		return nil
	case Standing(plain):
		return []lesson.Draft{{Text: tidy(plain), Standing: true}}
	case signal == lesson.Positive:
		return []lesson.Draft{{Text: "Keep doing: " + said}}
	case signal == lesson.Negative && namesLapse(plain):
		return []lesson.Draft{{Text: "Don't repeat: " + plain, Mistake: plain}}
	case signal == lesson.Negative:
		// The words may say what is right, which "don't repeat" would reverse.
		return []lesson.Draft{{Text: "Correction: " + plain, Mistake: plain}}
	}
	return []lesson.Draft{{Text: tidy(plain)}}
}

// namesLapse reports whether text plainly tells of something done or left undone.
func namesLapse(text string) bool {
	text, _ = phrase.TrimLeading(text, "you|i|claude|the agent|agent|it")
	t := phrase.Read(text)
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), " ")
	past := strings.HasSuffix(first, "ed") && !strings.HasSuffix(first, "eed") && first != "embed"
	return past || t.Opens(pastDeeds) || t.Opens("missing|never|took|left|lost|gave|sent|kept|built") || t.Has("was too|were too|忘了|忘れ")
}

// Standing reports whether a worded lesson is a rule or an instruction, as
// opposed to an observation.
func Standing(text string) bool {
	text = english.Unmarked(text)
	t := phrase.Read(detect.Plain(text))
	head, _, _ := strings.Cut(detect.Plain(text), ",")
	narrates := t.Opens(pastDeeds) || phrase.Read(head).Has("was|were") && !t.Opens("always|"+english.Bans) && !t.Has("that was|that were|what was")
	if narrates || t.Opens("dont repeat ,|keep doing ,|correction ,") {
		return false
	}
	if next, ok := t.After(orders); ok && !predicates.Holds(next) && !t.Has("the wrong") && !t.Has(pastLapses) {
		return !t.Opens("always|never") || !strings.HasSuffix(next, "ed") || next == "embed"
	}
	return t.Without(pastLapses).Has(obligations) || len(detect.Rules(english.Verbatim(text))) > 0 || compile.IsArrangement(text)
}
