package record

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Unwrap returns the user's words in a legacy text field: the prompt where the
// field holds a hook payload, and nothing where it holds filler. It reports
// whether the payload was cut in the middle of the prompt.
func Unwrap(field string) (text string, cut bool) {
	text = strings.TrimSpace(field)
	if isPayload(text) {
		text, cut = promptOf(text)
	}
	// Cutting by bytes left halves of characters behind.
	text = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\uFFFD", ""))
	if strings.EqualFold(text, "No context provided") || strings.EqualFold(text, "placeholder text") {
		return "", false
	}
	return text, cut
}

func isPayload(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	for _, key := range []string{"session_id", "hook_event_name", "transcript_path"} {
		if gjson.Get(text, key).Exists() {
			return true
		}
	}
	return gjson.Get(text, "prompt").Type == gjson.String && gjson.Valid(text)
}

func promptOf(payload string) (prompt string, cut bool) {
	if whole := gjson.Get(payload, "prompt"); whole.Exists() {
		return whole.Str, false
	}
	// Close the string. An escape that was cut in half is dropped from its end.
	for drop := range len(`\u0000`) {
		closed := payload[:len(payload)-drop] + `"}`
		if gjson.Valid(closed) {
			prompt = gjson.Get(closed, "prompt").Str
			return prompt, prompt != ""
		}
	}
	return "", false
}
