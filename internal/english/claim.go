package english

import (
	"slices"
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/words"
)

const (
	successes phrase.List = "done|fixed|completed|finished|implemented|resolved|passing|passes|passed|green|succeeded|succeeds|successfully"
	// These also have everyday senses: "working on it", "pass a flag".
	doubtfulSuccesses phrase.List = "working|works|pass|ready|complete"
	changes           phrase.List = "added|updated|changed|created|removed|renamed|refactored|replaced|moved|migrated|applied|corrected"
	hedges                        = Negations + "|nothing|cannot|unable|if|once|when|until|unless|before|after|whether|will|would|could|might|to|still|yet|partially|almost"
)

// ClaimsDone reports whether an agent's reply says that work is done, fixed or passing.
func ClaimsDone(reply string) bool {
	for i, prose := range strings.Split(reply, "```") {
		for i%2 == 0 && prose != "" {
			end := strings.IndexAny(prose, ".!?;:,\n")
			if end < 0 {
				end = len(prose)
			}
			if !strings.HasPrefix(prose[end:], "?") && claims(words.Split(prose[:end])) {
				return true
			}
			prose = prose[min(end+1, len(prose)):]
		}
	}
	return false
}

// claims reports whether a clause has a word of success with no hedge before it.
func claims(clause []string) bool {
	clause = slices.DeleteFunc(clause, func(word string) bool { return isDigit(word[0]) })
	for i, word := range clause {
		before := strings.Join(clause[max(0, i-1):i], "")
		switch {
		case hedges.Holds(word), strings.HasSuffix(word, "n't"), strings.HasSuffix(word, "'ll"):
			return false
		case changes.Holds(word) && (i == 0 || phrase.List("i|i've|have|been").Holds(before)), word == "set" && before == "all",
			successes.Holds(word) && !phrase.List("a|an|the|by").Holds(before),
			doubtfulSuccesses.Holds(word) && (i+1 == len(clause) || before == "now" || phrase.List("now|again|and|as|correctly|fine|for|locally").Holds(clause[i+1])):
			return true
		}
	}
	return false
}
