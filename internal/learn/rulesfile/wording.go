package rulesfile

import (
	"slices"
	"strings"

	"rlhf/internal/words"
)

// wording joins an item to what leads to it. Under "Never" or "Forbidden" it
// becomes a ban; any other context stays, since it may be a condition.
func wording(context []string, text string) string {
	if len(context) != 1 {
		return strings.Join(append(context, text), ": ")
	}
	lead := words.Split(strings.NewReplacer("'", "", "’", "").Replace(context[0]))
	bans := strings.Fields("never not dont donts forbidden prohibited banned")
	fillers := strings.Fields("do you must what things to the following these this are is strictly absolutely ever actions commands run use")
	isBan := func(word string) bool { return slices.Contains(bans, word) }
	// "Do and don't" heads both kinds.
	onlyBans := slices.ContainsFunc(lead, isBan) && (lead[0] != "do" || lead[1] == "not") &&
		!slices.ContainsFunc(lead, func(word string) bool { return !isBan(word) && !slices.Contains(fillers, word) })
	if !onlyBans {
		return context[0] + ": " + text
	}
	text = strings.TrimLeft(text, "❌🚫⛔✗✘\uFE0F ")
	switch first, _, _ := strings.Cut(strings.Join(words.Split(text), " "), " "); first {
	case "never", "don", "don't", "dont", "do", "no", "avoid", "always", "prefer", "only":
		return text
	}
	if slices.Contains(lead, "run") || slices.Contains(lead, "use") || strings.HasPrefix(text, "`") {
		return "Never use " + text
	}
	return "Never " + text
}
