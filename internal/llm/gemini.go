package llm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	geminihost "rlhf/internal/host/gemini"
)

func gemini() agent {
	return agent{name: "gemini", title: "Gemini CLI", keyVariables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, ask: askGemini}
}

// geminiSettings are the folder's own, so an administrator's still hold.
// Google's API refuses an empty list of tools. The one left only names the
// chat, and is offered only if listed by both its names.
const geminiSettings = `{
  "general": {"maxAttempts": 2, "topicUpdateNarration": true},
  "hooksConfig": {"enabled": false},
  "tools": {"core": ["update_topic", "UpdateTopicTool"], "discoveryCommand": ""},
  "skills": {"enabled": false},
  "experimental": {"enableAgents": false},
  "context": {"includeDirectoryTree": false}
}`

// wideAt stands in for @, which Gemini CLI takes as an order to attach a file.
const wideAt = "\uff20"

func askGemini(ctx context.Context, c call, r Request) (reply, error) {
	// Gemini CLI lists every folder that it ever ran in, so all calls share one.
	// It also obeys a .env file in any folder above, where others must not write.
	cache, err := os.UserCacheDir()
	if err != nil {
		return reply{}, fmt.Errorf("needs a folder to run in (%w); set HOME", err)
	}
	c.folder = filepath.Join(cache, "rlhf", geminihost.OwnFolder)
	if err := c.write(map[string][]byte{".gemini/settings.json": []byte(geminiSettings), ".gemini/system.md": []byte(instructions)}); err != nil {
		return reply{}, err
	}
	session := geminihost.NewOwnSession()
	defer geminihost.Host{}.RemoveOwnChat(session)
	// No server has the name "none".
	cmd := c.command(ctx, c.withModel("--output-format", "json", "--session-id", session, "--approval-mode", "default",
		"--extensions", "none", "--allowed-mcp-server-names", "none")...)
	cmd.Env = append(cmd.Env, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD=true", "NO_BROWSER=true")
	out, err := run(cmd, strings.ReplaceAll(r.Prompt, "@", wideAt))
	if err != nil {
		return reply{}, err
	}
	got := reply{text: strings.ReplaceAll(gjson.Get(out.stdout, "response").Str, wideAt, "@")}
	for _, used := range gjson.Get(out.stdout, "stats.models").ForEach {
		got.tokens += int(used.Get("tokens.total").Int())
	}
	if out.exit != nil {
		// Its report follows whatever else it logged.
		report := gjson.Get(out.stderr[strings.LastIndex(out.stderr, "\n{\n")+1:], "error")
		return got, c.explain(failure{int(report.Get("code").Int()), cmp.Or(report.Get("message").Str, out.complaint())})
	}
	return got, nil
}
