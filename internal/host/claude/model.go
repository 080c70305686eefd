package claude

import (
	"cmp"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// Ask passes no schema: Claude Code would offer it as a tool, at the cost
// of a further request. Unlike --bare, --safe-mode keeps the user's login.
func (Host) Ask(q host.Question) (host.Answer, error) {
	out, err := q.Run(host.Process{
		Args: append([]string{
			"--print", "--safe-mode", "--tools=", "--strict-mcp-config", "--no-session-persistence",
			"--system-prompt", q.Instructions, "--output-format", "json",
		}, q.ModelFlags...),
		Env: []string{
			"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or each @path in an old message would send that file along
			"CLAUDE_CODE_MAX_RETRIES=2",         // or a refused login is retried for minutes
		},
		Stdin: q.Prompt, Folder: q.Folder,
	})
	if err != nil {
		return host.Answer{}, err
	}
	result := gjson.Parse(out.Stdout)
	if result.IsArray() { // the user's `verbose` setting lists every message
		result = result.Get(`#(type=="result")`)
	}
	got := host.Answer{Text: result.Get("result").Str}
	for _, kind := range []string{"input", "cache_creation_input", "cache_read_input", "output"} {
		got.Tokens += int(result.Get("usage." + kind + "_tokens").Int())
	}
	if out.Failed || !result.IsObject() || result.Get("is_error").Bool() {
		got.Status, got.Failure = int(result.Get("api_error_status").Int()), cmp.Or(got.Text, out.Complaint)
	}
	return got, nil
}
