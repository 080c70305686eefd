package gemini

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// modelSettings are the folder's own, so an administrator's still hold.
// Google's API refuses an empty list of tools. The one left only names the
// chat, and is offered only if listed by both its names.
const modelSettings = `{
  "general": {"maxAttempts": 2, "topicUpdateNarration": true},
  "hooksConfig": {"enabled": false},
  "tools": {"core": ["update_topic", "UpdateTopicTool"], "discoveryCommand": ""},
  "skills": {"enabled": false},
  "experimental": {"enableAgents": false},
  "context": {"includeDirectoryTree": false}
}`

// wideAt stands in for @, which Gemini CLI takes as an order to attach a file.
const wideAt = "\uff20"

// Ask leaves no chat behind.
func (h Host) Ask(q host.Question) (host.Answer, error) {
	// Gemini CLI lists every folder that it ever ran in, so all calls share one.
	// It also obeys a .env file in any folder above, where others must not write.
	cache, err := os.UserCacheDir()
	if err != nil {
		return host.Answer{}, fmt.Errorf("needs a folder to run in (%w); set HOME", err)
	}
	session := newOwnSession()
	defer h.removeOwnChat(session)
	out, err := q.Run(host.Process{
		// No server has the name "none".
		Args: append([]string{
			"--output-format", "json", "--session-id", session, "--approval-mode", "default",
			"--extensions", "none", "--allowed-mcp-server-names", "none",
		}, q.ModelFlags...),
		Env:    []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD=true", "NO_BROWSER=true"},
		Stdin:  strings.ReplaceAll(q.Prompt, "@", wideAt),
		Folder: filepath.Join(cache, "rlhf", ownFolder),
		Files:  map[string][]byte{".gemini/settings.json": []byte(modelSettings), ".gemini/system.md": []byte(q.Instructions)},
	})
	if err != nil {
		return host.Answer{}, err
	}
	got := host.Answer{Text: strings.ReplaceAll(gjson.Get(out.Stdout, "response").Str, wideAt, "@")}
	for _, used := range gjson.Get(out.Stdout, "stats.models").ForEach {
		got.Tokens += int(used.Get("tokens.total").Int())
	}
	if out.Failed {
		// Its report follows whatever else it logged.
		report := gjson.Get(out.Stderr[strings.LastIndex(out.Stderr, "\n{\n")+1:], "error")
		got.Status, got.Failure = int(report.Get("code").Int()), cmp.Or(report.Get("message").Str, out.Complaint)
	}
	return got, nil
}
