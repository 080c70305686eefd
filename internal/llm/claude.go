package llm

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"
)

func claude() agent {
	return agent{name: "claude", title: "Claude Code", keyVariables: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, ask: askClaude}
}

// askClaude passes no schema: Claude Code would offer it as a tool, at the cost
// of a further request. Unlike --bare, --safe-mode keeps the user's login.
func askClaude(ctx context.Context, c call, r Request) (reply, error) {
	args := c.withModel("--print", "--safe-mode", "--tools=", "--strict-mcp-config", "--no-session-persistence",
		"--system-prompt", instructions, "--output-format", "json")
	cmd := c.command(ctx, args...)
	cmd.Env = append(cmd.Env,
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or each @path in an old message would send that file along
		"CLAUDE_CODE_MAX_RETRIES=2",         // or a refused login is retried for minutes
	)
	out, err := run(cmd, r.Prompt)
	if err != nil {
		return reply{}, err
	}
	result := gjson.Parse(out.stdout)
	if result.IsArray() { // the user's `verbose` setting lists every message
		result = result.Get(`#(type=="result")`)
	}
	got := reply{text: result.Get("result").Str}
	for _, kind := range []string{"input", "cache_creation_input", "cache_read_input", "output"} {
		got.tokens += int(result.Get("usage." + kind + "_tokens").Int())
	}
	if out.exit != nil || !result.IsObject() || result.Get("is_error").Bool() {
		return got, c.explain(failure{int(result.Get("api_error_status").Int()), cmp.Or(got.text, out.complaint())})
	}
	return got, nil
}
