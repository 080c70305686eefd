package detect

import (
	"strings"
	"unicode"

	"rlhf/internal/english/phrase"
)

const thumbWeight = 10

// thumb finds a vote, which outweighs every other cue. A thumb that is the
// subject of a task, as in "add a 👍 button", is not a vote.
func thumb(voice string, t phrase.Text) (cue, bool) {
	const widget phrase.List = "button|buttons|icon|icons|emoji|emojis|reaction|reactions"
	emoji := func(e string) bool {
		return strings.HasPrefix(voice, e) && !t.Opens(widget) || strings.Contains(unquoted(voice), e) && !t.Has(widget)
	}
	said := t.Without("thumbs up button|thumbs down button|thumbs up icon|thumbs down icon|thumbs up and|thumbs up or|thumbs up down")
	switch {
	case emoji("👎"), votes(voice, "-1"), said.Has(", thumbs down|, thumb down|, thumbs-down|, thumbsdown|big thumbs down|thats a thumbs down"):
		return cue{name: "thumb-down", weight: -thumbWeight, explicit: true}, true
	case emoji("👍"), votes(voice, "+1"), said.Has(", thumbs up|, thumb up|, thumbs-up|, thumbsup|big thumbs up|thats a thumbs up"):
		return cue{name: "thumb-up", weight: thumbWeight, explicit: true}, true
	}
	return cue{}, false
}

// votes reports whether mark opens or closes voice as a vote, not as a number.
func votes(voice, mark string) bool {
	if before, ok := strings.CutSuffix(strings.TrimRight(voice, ".!"), mark); ok && before != "" {
		before = strings.TrimRight(before, " ")
		return strings.LastIndexAny(before, ".!\n") == len(before)-1
	}
	rest, ok := strings.CutPrefix(voice, mark)
	if !ok || rest == "" {
		return ok
	}
	if len(rest) > 1 && unicode.IsDigit(rune(rest[1])) || !strings.ContainsAny(rest[:1], " ,.:!\n") {
		return false
	}
	return !phrase.Read(rest).Opens("is|means|should|as|if|when|gets|was|or|and|in|day|px|offset|index")
}
