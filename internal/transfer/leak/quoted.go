package leak

import (
	"encoding/json"
	"regexp"
	"strings"

	"rlhf/internal/redact"
)

const (
	jsonStrings = `"(?:[^"\\\n]|\\.)*"|[^"]+`
	tomlStrings = `(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*`
)

func cleanTOML(text string) string { return cleanQuoted(text, tomlStrings) }

// cleanQuoted redacts each match of a pattern by itself, so that a closing
// quote is never taken for the start of a secret. The JSON may be invalid.
func cleanQuoted(text, pattern string) string {
	return regexp.MustCompile(pattern).ReplaceAllStringFunc(text, func(found string) string {
		var content string
		if found[0] == '"' && json.Unmarshal([]byte(found), &content) == nil {
			clean := redact.Secrets(content)
			if clean == content {
				return found
			}
			quoted, _ := json.Marshal(clean) // a string always encodes, and TOML reads JSON's escapes
			return string(quoted)
		}
		for _, quote := range [...]string{`"""`, "'''", `"`, "'"} {
			if len(found) >= 2*len(quote) && strings.HasPrefix(found, quote) && strings.HasSuffix(found, quote) {
				return quote + redact.Secrets(found[len(quote):len(found)-len(quote)]) + quote
			}
		}
		return redact.Secrets(found)
	})
}
