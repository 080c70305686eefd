package relate

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A token is a word, a path, a flag or a mark that ends a clause.
type token struct {
	text string
	cue  cue
}

// tokenize keeps paths, versions, flags and operators whole, unlike
// words.Split: rules that differ only in those are different rules.
func tokenize(text string) []token {
	fields := strings.Fields(strings.ReplaceAll(norm.NFKC.String(text), "’", "'"))
	tokens := make([]token, 0, len(fields)+2)
	for _, field := range fields {
		body := strings.TrimRight(field, `.,;:!?)"'”»`)
		word := strings.Trim(strings.TrimLeft(body, `("'“«¿¡`), "`")
		if !strings.HasPrefix(word, "-") {
			word = strings.ToLower(word)
		}
		switch {
		case word == "":
		case strings.Contains(body, "`"):
			tokens = append(tokens, token{word, content})
		default:
			tokens = append(tokens, token{word, cueOf(word)})
		}
		if tail := field[len(body):]; strings.ContainsAny(tail, ".;!?") {
			tokens = append(tokens, token{".", fullStop})
		} else if strings.ContainsAny(tail, ",:") {
			tokens = append(tokens, token{",", comma})
		}
	}
	return joinIdioms(tokens)
}

// idioms are read as one word, whose cue differs from those of their parts.
var idioms = [...]struct{ phrase, as string }{
	{"from now on", "always"}, {"going forward", "always"}, {"in the future", "always"}, {"in future", "always"},
	{"at all times", "always"}, {"every time", "always"}, {"make sure to", "always"}, {"make sure", "always"},
	{"be sure to", "always"}, {"remember to", "always"}, {"need to", "must"}, {"have to", "must"}, {"has to", "must"},
	{"do not", "don't"}, {"does not", "don't"}, {"must not", "don't"}, {"should not", "don't"}, {"did not", "didn't"},
	{"no need to", "don't"}, {"no need for", "don't"}, {"don't need to", "don't"}, {"don't have to", "don't"}, {"need not", "don't"},
	{"no longer than", "under"}, {"no more than", "under"}, {"at most", "under"}, {"less than", "under"},
	{"must not exceed", "under"}, {"should not exceed", "under"}, {"never exceed", "under"}, {"off limits", "forbidden"},
	{"may not", "don't"}, {"no longer", "never"}, {"no more", "never"}, {"not allowed", "forbidden"},
	{"forget to", "forget"}, {"forgot to", "forgot"}, {"failed to", "forgot"},
	{"instead of", "not"}, {"rather than", "not"}, {"in place of", "not"},
	{"prior to", "before"}, {"so that", "because"}, {"stick to", "use"}, {"stick with", "use"},
	{"switch to", "switch"}, {"switched to", "switch"}, {"moved to", "switch"},
	{"in this project", "here"}, {"in this repo", "here"}, {"in this repository", "here"}, {"in this codebase", "here"},
	{"for this project", "here"}, {"for this repo", "here"}, {"this project", "here"}, {"this repo", "here"},
	{"pull request", "pr"}, {"pull requests", "pr"}, {"force push", "force-push"}, {"i told you", "please"},
}

func joinIdioms(tokens []token) []token {
	joined := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		for _, idiom := range &idioms {
			if n := spells(tokens[i:], idiom.phrase); n > 0 {
				t, i = token{idiom.as, cueOf(idiom.as)}, i+n-1
				break
			}
		}
		joined = append(joined, t)
	}
	return joined
}

// spells returns how many leading tokens spell phrase, or 0.
func spells(tokens []token, phrase string) int {
	for i, t := range tokens {
		rest, ok := strings.CutPrefix(phrase, t.text)
		if ok && rest == "" {
			return i + 1
		}
		if !ok || rest[0] != ' ' {
			break
		}
		phrase = rest[1:]
	}
	return 0
}
