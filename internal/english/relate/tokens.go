package relate

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
)

// A token is a word, a path, a flag or a mark that ends a clause.
type token struct {
	text string
	cue  cue
}

// tokenize gives each written word its cue. Paths, versions, flags and
// operators stay whole: rules that differ only in those are different rules.
func tokenize(text string) (tokens []token) {
	for _, sentence := range phrase.Spans(norm.NFKC.String(text)) {
		tokens = append(appendSpan(tokens, sentence), token{".", fullStop})
	}
	return tokens
}

func appendSpan(tokens []token, s phrase.Span) []token {
	for len(s) > 0 {
		t := s[0]
		if as, rest := s.Lookup(idioms); as != nil {
			tokens, s = append(tokens, token{as[0], cueOf(as[0])}), rest
			continue
		}
		switch s = s[1:]; {
		case t.Word == "," && strings.Contains(t.Mark, ";"):
			tokens = append(tokens, token{".", fullStop})
		case t.Raw == ".":
			// A dot that stands apart is a folder, as in "git add .", and may end the sentence too.
			tokens = append(tokens, token{"./", content}, token{".", fullStop})
		case t.Word == "," && t.Mark == "--":
			tokens = append(tokens, token{t.Mark, content})
		case t.Word == "," && strings.Trim(t.Mark, "()") != "":
			tokens = append(tokens, token{",", comma})
		case t.Word != ",":
			tokens = appendWords(tokens, t)
		}
	}
	return tokens
}

// appendWords adds a word, or each word of a quotation. No word of code is a cue.
func appendWords(tokens []token, t phrase.Token) []token {
	for word := range strings.FieldsSeq(t.Raw) {
		if word = strings.TrimLeft(strings.TrimRight(word, ".,;:!?)\"'`»"), "(\"'`«¿¡"); !strings.HasPrefix(word, "-") {
			word = strings.ToLower(word)
		}
		if word != "" && t.Mark == "`" {
			tokens = append(tokens, token{word, content})
		} else if word != "" {
			tokens = append(tokens, token{word, cueOf(word)})
		}
	}
	return tokens
}

// idioms are read as one word, whose cue differs from those of their parts.
var idioms = []phrase.Entry{
	{english.FromNowOn + "|in the future|in future|at all times|every time|make sure to|make sure|be sure to|remember to", "always"},
	{"need to|have to|has to", "must"},
	{"do not|does not|must not|should not|may not|need not|no need to|no need for|dont need to|dont have to", "don't"},
	{"no longer than|no more than|at most|less than|must not exceed|should not exceed|never exceed", "under"},
	{"off limits|not allowed", "forbidden"}, {"no longer|no more", "never"}, {"did not", "didn't"},
	{"forget to", "forget"}, {"forgot to|failed to", "forgot"}, {"instead of|rather than|in place of", "not"},
	{"prior to", "before"}, {"so that", "because"}, {"stick to|stick with", "use"}, {"switch to|switched to|moved to", "switch"},
	{"in this project|in this repo|in this repository|in this codebase|for this project|for this repo|this project|this repo", "here"},
	{"pull request|pull requests", "pr"}, {"force push", "force-push"}, {"i told you", "please"},
}
