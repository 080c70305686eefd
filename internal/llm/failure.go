package llm

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"rlhf/internal/redact"
	"rlhf/internal/words"
)

const pickModel = "set RLHF_REFLECT_MODEL to claude, codex, gemini or the URL of an OpenAI-compatible server, or set RLHF_REFLECT_COMMAND"

// failure is a model's own account of why it gave no answer.
type failure struct {
	// status is the HTTP status, if known.
	status int
	said   string
}

// explain adds the next step; logIn is the one for a refused login.
func (f failure) explain(logIn string) error {
	lower := strings.ToLower(f.said)
	mentions := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(lower, part) })
	}
	said := excerpt(f.said)
	switch {
	case f.status == http.StatusRequestEntityTooLarge || mentions("context size", "context length", "context window", "too long"):
		return fmt.Errorf("cannot take a brief this long (%s); lower reflect.brief_chars", said)
	case f.status == http.StatusTooManyRequests || f.status == http.StatusPaymentRequired || mentions("too many requests", "usage limit", "rate limit", "quota", "credit balance"):
		return fmt.Errorf("is over its limit (%s); try again later, or choose another model with RLHF_REFLECT_MODEL", said)
	case f.status == http.StatusUnauthorized || f.status == http.StatusForbidden || mentions("unauthorized", "logged in", "/login", "api key", "api_key", "auth method"):
		return fmt.Errorf("is not logged in (%s); %s", said, logIn)
	case mentions("unknown option", "unknown argument", "unexpected argument"):
		return fmt.Errorf("is too old (%s); update it, or choose another model with RLHF_REFLECT_MODEL", said)
	}
	return fmt.Errorf("failed (%s); try again, or choose another model with RLHF_REFLECT_MODEL", said)
}

// excerpt makes somebody else's text fit for one line of an error.
func excerpt(text string) string {
	return words.Clip(words.OneLine(redact.Text(text)), 200)
}
