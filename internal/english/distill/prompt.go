// Package distill turns feedback into lessons that make sense to an agent that
// never saw the conversation. Most feedback holds none. It does no I/O.
package distill

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

const (
	maxDraftChars = 400
	// More rules than this in one message are a pasted document or a brief.
	maxRules       = 6
	maxReasonWords = 14
)

// Prompt returns the lessons that a typed message states in so many words.
func Prompt(m *english.Message, turn lesson.Turn) []lesson.Draft {
	return ruleDrafts(detect.Rules(m), turn)
}

func ruleDrafts(rules []detect.Rule, turn lesson.Turn) []lesson.Draft {
	if len(rules) > maxRules {
		rules = slices.DeleteFunc(rules, func(r detect.Rule) bool { return !r.Memo })
	}
	var drafts []lesson.Draft
	for i := 0; i < len(rules); i++ {
		r := rules[i]
		text, ok := resolve(r, turn)
		if !ok {
			continue
		}
		nextIsRule := i+1 < len(rules) && strings.Contains(r.After, rules[i+1].Text)
		if (nextIsRule && restates(rules[i+1].Text, r) || !nextIsRule && explains(r.After)) && fits(text+r.After) {
			text = strings.TrimRight(text, ".!。") + ". " + tidy(r.After)
			if nextIsRule {
				if i++; r.Extent == lesson.ThisSession {
					r.Extent = rules[i].Extent
				}
			}
		}
		if d := (lesson.Draft{Text: tidy(text), Standing: true, Extent: r.Extent}); (r.Memo || fits(d.Text)) && d.Text != "" && !slices.Contains(drafts, d) {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// restates reports whether next is the other half of the rule r: it points back
// at r's subject, or names what to use in its place.
func restates(next string, r detect.Rule) bool {
	head, _, _ := strings.Cut(next, ", ")
	t := phrase.Read(head)
	if !detect.NamesCode(head) && (t.Has(loosePointers) || t.Has(objectPointers)) {
		return true
	}
	t, named := phrase.Read(next), phrase.Read(r.Text).Words()
	return r.Corrects && t.Opens("use|we use|always use") &&
		(t.Has("instead ,") || slices.ContainsFunc(t.Words(), func(w string) bool { return w != "use" && substance(w) > 0 && slices.Contains(named, w) }))
}

// explains reports whether a sentence gives the reason for, or the alternative
// or an exception to, the rule before it.
func explains(sentence string) bool {
	t := phrase.Read(sentence)
	if t.Len() < 2 || t.Len() > maxReasonWords || strings.HasSuffix(sentence, "?") || t.Has("still|again|wrong|now") {
		return false
	}
	return t.Opens("except|unless|exception|the exception|the only exception|this only applies|only in|only on|only when|only if") || t.Has("is fine in|is ok in|is allowed in") ||
		t.Opens("it|its|they|theyre|that|thats|because|otherwise|we use|use|ask me|i do that|ill do that|we have") || t.Has("instead ,") ||
		!detect.IsTask(sentence) && t.Has("is pinned|owns|is generated|are generated")
}

func fits(text string) bool { return utf8.RuneCountInString(text) <= maxDraftChars }
