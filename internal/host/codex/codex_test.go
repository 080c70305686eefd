package codex

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

func item(fields string) string {
	return `{"type":"event_msg","payload":{"type":"item_completed","turn_id":"t1","item":{` + fields + `}}}`
}

func raw(fields string) string { return `{"type":"response_item","payload":{` + fields + `}}` }

func user(text string) string {
	return item(`"type":"UserMessage","content":[{"type":"text","text":"` + text + `"}]`)
}

func TestLastTurn(t *testing.T) {
	const aborted = `{"type":"event_msg","payload":{"type":"turn_aborted","turn_id":"t1","reason":"interrupted"}}`
	built := item(`"type":"CommandExecution","id":"c1","command":["/bin/bash","-lc","make"],"exit_code":0`)
	done := item(`"type":"AgentMessage","content":[{"type":"Text","text":"Done."}]`)
	action := lesson.Action{Tool: "Bash", Command: "make"}
	for name, c := range map[string]struct {
		lines []string
		want  lesson.Turn
	}{
		"only the prompt": {[]string{user("no")}, lesson.Turn{}},
		"a direct call counts once": {
			[]string{user("old"), done, user("build"), raw(`"type":"function_call","name":"exec_command","call_id":"c1","arguments":"{\"cmd\":\"make\"}"`), built, done, user("no")},
			lesson.Turn{Request: "build", Said: "Done.", Actions: []lesson.Action{action}},
		},
		"the user's own command is no action": {
			[]string{user("build"), built, item(`"type":"CommandExecution","source":"user_shell","command":["ls"]`)},
			lesson.Turn{Request: "build", Actions: []lesson.Action{action}},
		},
		"a stopped script that ends later": {
			[]string{
				user("build"), raw(`"type":"custom_tool_call","name":"exec","call_id":"x","input":"await tools.exec_command({cmd: \"make\"})"`),
				raw(`"type":"custom_tool_call_output","call_id":"x","output":"aborted by user after 2s"`), aborted, built,
			},
			lesson.Turn{Request: "build", Interrupted: true, Actions: []lesson.Action{{Tool: "Bash", Command: "make", Rejected: true}}},
		},
		"an older version, from the editor": {
			[]string{
				`{"type":"event_msg","payload":{"type":"user_message","message":"# Context from my IDE setup:\n\n## My request for Codex:\nbuild\n"}}`,
				`{"type":"event_msg","payload":{"type":"agent_message","message":"Done."}}`, `{"type":"event_msg","payload":{"ty`,
			},
			lesson.Turn{Request: "build", Said: "Done."},
		},
	} {
		path := filepath.Join(t.TempDir(), "rollout.jsonl")
		if err := os.WriteFile(path, []byte(strings.Join(c.lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := (Host{}).LastTurn(path, "no"); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, c.want)
		}
	}
}

func TestTheRolloutTellsWhereACommandRan(t *testing.T) {
	dir := t.TempDir()
	web, rollout := filepath.Join(dir, "café web"), filepath.Join(dir, "rollout.jsonl")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(web), "/")}
	for cwd, want := range map[string]string{address.String(): web, web: web, "": dir, "file://elsewhere/web": dir} {
		if err := os.WriteFile(rollout, []byte(item(fmt.Sprintf(`"id":"c1","cwd":%q,"exit_code":0`, cwd))), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Host{}.Parse(fmt.Appendf(nil,
			`{"hook_event_name":"PostToolUse","cwd":%q,"transcript_path":%q,"tool_use_id":"c1","tool_name":"Bash","tool_input":{"command":"cat a"}}`, dir, rollout))
		if err != nil || got.Call.Dir != want || got.Dir != dir {
			t.Errorf("%q: got %+v, %v", cwd, got, err)
		}
	}
}

func TestReplayLeavesOutSubagents(t *testing.T) {
	for source, want := range map[string]int{"user": 1, "subagent": 0} {
		got := 0
		rollout := `{"type":"session_meta","payload":{"thread_source":"` + source + `"}}` + "\n" + user("use tabs")
		if _, err := (Host{}).Replay(strings.NewReader(rollout), func(host.Utterance) { got++ }); err != nil || got != want {
			t.Errorf("%s: %d messages, %v; want %d", source, got, err, want)
		}
	}
}

func TestApprovals(t *testing.T) {
	// The hash is the one that Codex 0.169.0 gives for these settings.
	const (
		settings = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"/bin/rlhf hook codex","timeout":10}]}]}}`
		approved = "[hooks.state.\"/h/hooks.json:stop:0:0\"]\ntrusted_hash = \"sha256:24be251e9f94a7a2c6ac1a3ef27c25f1a43ec026b2e8821f90628c6dbcc135e1\"\n"
	)
	for _, c := range []struct {
		config, settings string
		want             host.Approval
	}{
		{approved, settings, host.Trusted},
		{approved, strings.Replace(settings, "10", "11", 1), host.Modified},
		{strings.Replace(approved, "stop:0", "stop:1", 1), settings, host.Untrusted},
		{approved + "enabled = false", settings, host.Disabled},
		{"features.hooks = false\n" + approved, settings, host.Disabled},
	} {
		got, err := Host{}.Approvals(c.config, []host.PlacedHook{{File: "/h/hooks.json", Event: "Stop", Settings: c.settings}})
		if err != nil || got[0] != c.want {
			t.Errorf("%q: got %v, %v; want %s", c.config, got, err, c.want)
		}
	}
}
