package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// Codex's bounds on a hook's timeout.
const (
	defaultSeconds = 600
	maxEndSeconds  = 3
)

// ApprovalFile returns the file in which Codex records approvals.
func (Host) ApprovalFile() string { return configFile }

// HowToApprove names Codex's own review, the only way that hooks get approved.
func (Host) HowToApprove() string {
	return "start `codex` here, trust the folder, and approve the hooks when it asks, or with /hooks"
}

// Approvals compares each hook with the hash that Codex stored for its place.
func (Host) Approvals(text string, hooks []host.PlacedHook) ([]host.Approval, error) {
	var config struct {
		Features struct {
			Hooks *bool `toml:"hooks"`
		} `toml:"features"`
		Hooks struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool  `toml:"enabled"`
			} `toml:"state"`
		} `toml:"hooks"`
	}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		return nil, err
	}
	approvals := make([]host.Approval, len(hooks))
	for i, h := range hooks {
		switch state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", h.File, snakeCase(h.Event), h.Group, h.Index)]; {
		case isOff(state.Enabled) || isOff(config.Features.Hooks):
			approvals[i] = host.Disabled
		case state.Hash == "":
			approvals[i] = host.Untrusted
		case state.Hash == hookHash(h):
			approvals[i] = host.Trusted
		default:
			approvals[i] = host.Modified
		}
	}
	return approvals, nil
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

// hookHash is over the hook with its defaults filled in, as JSON with sorted keys.
func hookHash(h host.PlacedHook) string {
	group := gjson.Get(h.Settings, fmt.Sprintf("hooks.%s.%d", h.Event, h.Group))
	written := group.Get(fmt.Sprint("hooks.", h.Index))
	handler := map[string]any{"async": written.Get("async").Bool(), "timeout": timeoutSeconds(h.Event, written.Get("timeout"))}
	for _, key := range []string{"type", "command", "statusMessage", "additionalContextLimit"} {
		if value := written.Get(key).Value(); value != nil {
			handler[key] = value
		}
	}
	identity := map[string]any{"event_name": snakeCase(h.Event), "hooks": []any{handler}}
	if matcher := group.Get("matcher"); matcher.Type == gjson.String && h.Event != "UserPromptSubmit" && h.Event != "Stop" {
		identity["matcher"] = matcher.Str
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // its values all came from JSON
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func timeoutSeconds(event string, written gjson.Result) int64 {
	switch {
	case event == "SessionEnd":
		return min(max(written.Int(), 1), maxEndSeconds)
	case written.Type != gjson.Number:
		return defaultSeconds
	}
	return max(written.Int(), 1)
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
