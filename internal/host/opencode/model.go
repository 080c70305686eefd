package opencode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

const modelAgent = "rlhf-reflect"

type object = map[string]any

// Ask keeps the session in memory, so it leaves none behind.
func (Host) Ask(q host.Question) (host.Answer, error) {
	env := []string{
		"OPENCODE_DB=:memory:", "OPENCODE_PURE=1", `OPENCODE_PERMISSION={"*":"deny"}`, "OPENCODE_DISABLE_PROJECT_CONFIG=1",
		"OPENCODE_DISABLE_CLAUDE_CODE=1", "OPENCODE_DISABLE_EXTERNAL_SKILLS=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_AUTO_SHARE=0",
	}
	// No switch keeps all MCP servers from starting, so each is turned off by name.
	current, err := q.Run(host.Process{Args: []string{"debug", "config"}, Env: env, Folder: q.Folder})
	if err != nil {
		return host.Answer{}, err
	}
	if current.Failed {
		return host.Answer{Failure: cmp.Or(current.Complaint, "its settings could not be read")}, nil
	}
	servers := object{}
	for name := range gjson.Get(current.Stdout, "mcp").Map() {
		servers[name] = object{"enabled": false}
	}
	settings, err := json.Marshal(object{
		"share": "disabled", "snapshot": false, "mcp": servers,
		"agent": object{modelAgent: object{"mode": "primary", "prompt": q.Instructions, "permission": object{"*": "deny"}}},
	})
	if err != nil {
		return host.Answer{}, err
	}
	out, err := q.Run(host.Process{
		// With a title, the model is not asked for one.
		Args:  slices.Concat([]string{"run", "--format", "json", "--agent", modelAgent, "--title", modelAgent}, q.ModelFlags),
		Env:   append(env, "OPENCODE_CONFIG_CONTENT="+string(settings)),
		Stdin: q.Prompt, Folder: q.Folder,
	})
	if err != nil {
		return host.Answer{}, err
	}
	return answerIn(out), nil
}

func answerIn(out host.Output) (got host.Answer) {
	for line := range strings.Lines(out.Stdout) {
		switch event := gjson.Parse(line); event.Get("type").Str {
		case "text":
			got.Text = event.Get("part.text").Str
		case "step_finish":
			got.Tokens += int(event.Get("part.tokens.total").Int())
		case "error":
			got.Failure = cmp.Or(got.Failure, event.Get("error.data.message").Str, event.Get("error.name").Str)
			got.Status = cmp.Or(got.Status, int(event.Get("error.data.statusCode").Int()))
		}
	}
	if out.Failed {
		got.Failure = cmp.Or(got.Failure, out.Complaint)
	}
	return got
}
