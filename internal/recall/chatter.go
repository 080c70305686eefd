package recall

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/store/search"
	"rlhf/internal/words"
)

// isChatter reports whether a text only steers the conversation.
func isChatter(text string) bool {
	return !slices.ContainsFunc(words.Split(text), func(word string) bool { return !words.IsStop(word) && !english.Chatter.Holds(word) })
}

// isVague tells the remark "fix it" from a search for "fix".
func isVague(text string) bool {
	all := words.Split(text)
	telling := slices.DeleteFunc(slices.Clone(all), words.IsStop)
	return len(all) > 1 && len(telling) == 1 && search.Importance(words.Stem(telling[0])) == search.Everyday &&
		!strings.ContainsFunc(telling[0], words.Unspaced)
}

// isCurious reports whether a text opens like a question of general knowledge,
// which shares a word with a lesson far more often than a subject.
func isCurious(text string) bool {
	const openings phrase.List = "what is a|what's a|what are|what does|who |explain |how does |difference |what's the difference"
	return openings.Prefixes(words.Fold(text[:min(len(text), 32)]))
}
