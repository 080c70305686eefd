package compile

import (
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
)

// statements returns the sentences of text that are not questions.
func statements(text string) []phrase.Span {
	return stated(phrase.Spans(english.Unmarked(text)), politeOrders)
}

// stated drops the questions, but for those that open with a phrase of polite.
func stated(sentences []phrase.Span, polite phrase.List) (kept []phrase.Span) {
	for _, written := range sentences {
		var s phrase.Span
		for _, t := range written {
			s = appendAlternatives(s, t)
		}
		// A question mark that stands apart may be code: "use ?".
		last := s[len(s)-1]
		question := last.Word == "?" && (last.Raw == "" || !s[max(len(s)-2, 0):].Opens("use"))
		if last.Word == "?" && last.Raw == "" {
			s = s[:len(s)-1]
		}
		if s = phrase.Linked(s); !question && !s.Opens("should we|should i|is it|do we") || s.Skip(leadIns).Opens(polite) {
			kept = append(kept, s)
		}
	}
	return kept
}

// appendAlternatives reads "npm/yarn" and "-k/--insecure" as lists, unlike a path.
func appendAlternatives(s phrase.Span, t phrase.Token) phrase.Span {
	if t.Raw == "/" && len(s) > 0 && !isFlag(s[len(s)-1].Raw) && s[len(s)-1].Word != "rm" {
		return append(s, phrase.Written("or"))
	}
	first, others, found := strings.Cut(t.Raw, "/")
	a := strings.ToLower(first)
	b, _, _ := strings.Cut(strings.ToLower(others), "/")
	if found && b != "" && !t.IsCode() && (isFlag(a) && isFlag(b) || jobOf(a) != "" && jobOf(b) != "" ||
		fileVerbs.Holds(a) && fileVerbs.Holds(b) || branches.Holds(a) && branches.Holds(b) || strings.HasPrefix(a, "console.")) {
		return appendAlternatives(append(s, phrase.Written(first), phrase.Written("or")), phrase.Written(others))
	}
	return append(s, t)
}
