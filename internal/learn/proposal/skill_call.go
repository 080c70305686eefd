package proposal

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rlhf/internal/words"
)

// skillCall matches how a message calls rlhf's skill, by itself or in a plugin:
// the verb of a change, or the whole line of a question.
var skillCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^[/$](?:rlhf:)?rlhf\b(?: +(?:remember\b|forget\b|why\b.*))?`)
})

// withoutSkillCalls drops the words that all such messages share, by which any
// of them would seem to speak of any lesson that another one taught.
func withoutSkillCalls(said string) string { return skillCall().ReplaceAllString(said, "") }

// namesID reports whether a word is a lesson's id, or a start of it too long for chance.
func namesID(said, id string) bool {
	const shortest = 4
	return slices.ContainsFunc(words.Split(said), func(word string) bool { return len(word) >= shortest && strings.HasPrefix(id, word) })
}
