package llm

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func codex() agent {
	return agent{name: "codex", title: "Codex", keyVariables: []string{"CODEX_API_KEY"}, ask: askCodex}
}

// codexFeatures are those that offer tools or run programs. Codex has no one switch
// for them, and none at all for apply_patch, which the read-only sandbox refuses.
const codexFeatures = "apps browser_use code_mode code_mode_only computer_use goals hooks image_generation memories " +
	"multi_agent multi_agent_v2 plugins request_permissions_tool shell_snapshot shell_tool skill_search sleep_tool " +
	"standalone_web_search tool_suggest unbounded_connection_retries unified_exec view_image"

// codexSettings are given as -c, which unlike --disable passes over a name that a version lacks.
func codexSettings() (args []string) {
	settings := []string{
		"web_search=disabled", "approval_policy=never", "notify=[]", "project_doc_max_bytes=0", "agents.enabled=false",
		"tools.update_plan.enabled=false", "tools.experimental_request_user_input.enabled=false",
		"skills.include_instructions=false", "include_environment_context=false", "include_permissions_instructions=false",
		"include_collaboration_mode_instructions=false",
	}
	for feature := range strings.FieldsSeq(codexFeatures) {
		settings = append(settings, "features."+feature+"=false")
	}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// withoutCodexServers returns the setting that turns off each of the user's MCP
// servers. --ignore-user-config would also drop their model provider.
func withoutCodexServers(ctx context.Context, c call) (string, error) {
	out, err := run(c.command(ctx, append([]string{"mcp", "list", "--json"}, codexSettings()...)...), "")
	if err != nil {
		return "", err
	}
	if out.exit != nil {
		return "", c.explain(failure{said: out.complaint()})
	}
	var servers []string
	for _, name := range gjson.Get(out.stdout, "#.name").Array() {
		servers = append(servers, name.Raw+"={enabled=false}")
	}
	return "mcp_servers={" + strings.Join(servers, ",") + "}", nil
}

func askCodex(ctx context.Context, c call, r Request) (reply, error) {
	noServers, err := withoutCodexServers(ctx, c)
	if err != nil {
		return reply{}, err
	}
	files := map[string][]byte{"instructions.md": []byte(instructions)}
	args := c.withModel("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", noServers, "-c", "model_instructions_file="+filepath.Join(c.folder, "instructions.md"))
	if len(r.Schema) > 0 {
		files["schema.json"] = strictSchema(r.Schema)
		args = append(args, "--output-schema", "schema.json")
	}
	if err := c.write(files); err != nil {
		return reply{}, err
	}
	out, err := run(c.command(ctx, slices.Concat(args, codexSettings(), []string{"-"})...), r.Prompt)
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
