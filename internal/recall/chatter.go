package recall

import (
	"slices"
	"strings"

	"rlhf/internal/store/search"
	"rlhf/internal/words"
)

// isChatter reports whether a text only steers the conversation.
func isChatter(text string) bool {
	for _, word := range words.Split(text) {
		switch word {
		case "continue", "proceed", "go", "going", "ahead", "keep", "carry", "resume", "try", "next", "done", "stop",
			"wait", "sure", "yep", "yeah", "yup", "nope", "y", "n", "k", "good", "great", "fine", "nice", "perfect",
			"cool", "right", "looks", "sounds", "works", "lgtm", "thank", "thx", "hi", "hello", "hey", "hmm", "sorry",
			"agreed", "got", "one", "mind", "继续", "好", "好的", "是的", "可以", "谢谢", "はい", "続けて", "계속":
		default:
			if !words.IsStop(word) {
				return false
			}
		}
	}
	return true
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
	text = words.Fold(text[:min(len(text), 32)])
	for opening := range strings.SplitSeq("what is a|what's a|what are|what does|who |explain |how does |difference |what's the difference", "|") {
		if strings.HasPrefix(text, opening) {
			return true
		}
	}
	return false
}
