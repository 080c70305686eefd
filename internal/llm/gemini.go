package llm

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"
)

func gemini() agent {
	return agent{name: "gemini", title: "Gemini CLI", keyVariables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, ask: askGemini}
}

func askGemini(ctx context.Context, c call, r Request) (reply, error) {
	cmd := c.command(ctx, c.withModel("--output-format", "json", "--extensions", "none")...)
	cmd.Env = append(cmd.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
	out, err := run(cmd, r.Prompt)
	if err != nil {
		return reply{}, err
	}
	got := reply{text: gjson.Get(out.stdout, "response").Str}
	for _, used := range gjson.Get(out.stdout, "stats.models").ForEach {
		got.tokens += int(used.Get("tokens.total").Int())
	}
	if out.exit != nil {
		return got, c.explain(failure{said: cmp.Or(gjson.Get(out.stderr, "error.message").Str, out.complaint())})
	}
	return got, nil
}
