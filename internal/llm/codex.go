package llm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

func codex() agent {
	return agent{name: "codex", title: "Codex", keyVariables: []string{"CODEX_API_KEY"}, ask: askCodex}
}

func askCodex(ctx context.Context, c call, r Request) (reply, error) {
	args := c.withModel("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", "features.hooks=false", "-c", "features.shell_tool=false", "-c", "web_search=disabled")
	if len(r.Schema) > 0 {
		path := filepath.Join(c.folder, "schema.json")
		if err := os.WriteFile(path, strictSchema(r.Schema), 0o600); err != nil {
			return reply{}, fmt.Errorf("needs a file (%w); check TMPDIR", err)
		}
		args = append(args, "--output-schema", path)
	}
	out, err := run(c.command(ctx, append(args, "-")...), r.Prompt)
	if err != nil {
		return reply{}, err
	}
	var got reply
	var complaint string
	for line := range strings.Lines(out.stdout) {
		switch event := gjson.Parse(line); event.Get("type").Str {
		case "item.completed":
			if event.Get("item.type").Str == "agent_message" {
				got.text = event.Get("item.text").Str
			}
		case "turn.completed":
			got.tokens += int(event.Get("usage.input_tokens").Int() + event.Get("usage.output_tokens").Int())
		case "turn.failed":
			complaint = event.Get("error.message").Str
		}
	}
	if out.exit != nil || complaint != "" {
		return got, c.explain(failure{said: cmp.Or(complaint, out.complaint())})
	}
	return got, nil
}
