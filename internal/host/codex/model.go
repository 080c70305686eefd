package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// toolFeatures are those that offer tools or run programs. Codex has no one switch
// for them, and none at all for apply_patch, which the read-only sandbox refuses.
const toolFeatures = "apps browser_use code_mode code_mode_only computer_use goals hooks image_generation memories " +
	"multi_agent multi_agent_v2 plugins request_permissions_tool shell_snapshot shell_tool skill_search sleep_tool " +
	"standalone_web_search tool_suggest unbounded_connection_retries unified_exec view_image"

// modelSettings are given as -c, which unlike --disable passes over a name that a version lacks.
func modelSettings() (args []string) {
	settings := []string{
		"web_search=disabled", "approval_policy=never", "notify=[]", "project_doc_max_bytes=0", "agents.enabled=false",
		"tools.update_plan.enabled=false", "tools.experimental_request_user_input.enabled=false",
		"skills.include_instructions=false", "include_environment_context=false", "include_permissions_instructions=false",
		"include_collaboration_mode_instructions=false",
	}
	for feature := range strings.FieldsSeq(toolFeatures) {
		settings = append(settings, "features."+feature+"=false")
	}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// withoutServers returns the setting that turns off each of the listed MCP
// servers. --ignore-user-config would also drop the user's model provider.
func withoutServers(list string) string {
	var servers []string
	for _, name := range gjson.Get(list, "#.name").Array() {
		servers = append(servers, name.Raw+"={enabled=false}")
	}
	return "mcp_servers={" + strings.Join(servers, ",") + "}"
}

// Ask runs Codex twice, first to list the user's MCP servers.
func (Host) Ask(q host.Question) (host.Answer, error) {
	servers, err := q.Run(host.Process{Args: append([]string{"mcp", "list", "--json"}, modelSettings()...), Folder: q.Folder})
	if err != nil || servers.Failed {
		return host.Answer{Failure: servers.Complaint}, err
	}
	files := map[string][]byte{"instructions.md": []byte(q.Instructions)}
	args := append([]string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", withoutServers(servers.Stdout), "-c", "model_instructions_file=" + filepath.Join(q.Folder, "instructions.md"),
	}, q.ModelFlags...)
	if q.StrictSchema != nil {
		files["schema.json"] = q.StrictSchema
		args = append(args, "--output-schema", "schema.json")
	}
	out, err := q.Run(host.Process{Args: slices.Concat(args, modelSettings(), []string{"-"}), Stdin: q.Prompt, Folder: q.Folder, Files: files})
	if err != nil {
		return host.Answer{}, err
	}
	var got host.Answer
	for line := range strings.Lines(out.Stdout) {
		switch event := gjson.Parse(line); event.Get("type").Str {
		case "item.completed":
			if event.Get("item.type").Str == "agent_message" {
				got.Text = event.Get("item.text").Str
			}
		case "turn.completed":
			got.Tokens += int(event.Get("usage.input_tokens").Int() + event.Get("usage.output_tokens").Int())
		case "turn.failed":
			got.Failure = event.Get("error.message").Str
		}
	}
	if out.Failed {
		got.Failure = cmp.Or(got.Failure, out.Complaint)
	}
	return got, nil
}
