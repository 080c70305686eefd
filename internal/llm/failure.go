package llm

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"rlhf/internal/host/hosts"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

func pickModel() string {
	return "set RLHF_REFLECT_MODEL to " + strings.Join(hosts.Models(), ", ") + " or the URL of an OpenAI-compatible server, or set RLHF_REFLECT_COMMAND"
}

// explain adds the next step to a model's own account of why it gave no answer.
// status is the HTTP status, if known, and logIn the step for a refused login.
func explain(status int, account, logIn string) error {
	lower := strings.ToLower(account)
	mentions := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(lower, part) })
	}
	said := excerpt(account)
	switch {
	case status == http.StatusRequestEntityTooLarge || mentions("context size", "context length", "context window", "too long"):
		return fmt.Errorf("cannot take a brief this long (%s); lower reflect.brief_chars", said)
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired || mentions("too many requests", "usage limit", "rate limit", "quota", "credit balance"):
		return fmt.Errorf("is over its limit (%s); try again later, or choose another model with RLHF_REFLECT_MODEL", said)
	case status == http.StatusUnauthorized || status == http.StatusForbidden || mentions("unauthorized", "logged in", "/login", "api key", "api_key", "auth method"):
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
