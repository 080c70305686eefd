package claude

import (
	"reflect"
	"strings"
	"testing"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

func TestParse(t *testing.T) {
	const ran = `"tool_name":"Bash","tool_input":{"command":"make"}`
	bash := tool.Call{Name: "Bash", Dir: "/p", Command: "make"}
	ended := func(code int, output string) host.Event {
		return host.Event{Kind: host.PostTool, Call: bash, Failed: true, ExitCode: code, Output: output}
	}
	failed := ended(0, "")
	for _, test := range []struct {
		name, fields string
		want         host.Event
	}{
		{"SessionStart", `"source":"compact"`, host.Event{Kind: host.SessionStart}},
		{"SessionStart", `"source":"resume"`, host.Event{Kind: host.SessionStart, Resumed: true}},
		{"UserPromptSubmit", `"prompt":"不对\n\ud83d\udc4e"`, host.Event{Kind: host.Prompt, Prompt: "不对\n👎"}},
		{"SubagentStart", `"agent_id":"a1","agent_type":"Plan"`, host.Event{Kind: host.SubagentStart, AgentID: "a1", AgentType: "Plan"}},
		{"PreToolUse", `"tool_name":"WebFetch","tool_input":{"prompt":"x","cwd":"/no"}`, host.Event{Kind: host.PreTool, Call: tool.Call{Name: "WebFetch", Dir: "/p"}}},
		{"PreToolUse", `"tool_name":"Agent","tool_input":{"prompt":"Look","subagent_type":"Plan"}`,
			host.Event{Kind: host.PreTool, Call: tool.Call{Name: "Agent", Dir: "/p"}, Delegation: &host.Delegation{AgentType: "Plan", Task: "Look"}}},
		{"PreToolUse", `"tool_name":"Task","tool_input":{"prompt":"Look"}`,
			host.Event{Kind: host.PreTool, Call: tool.Call{Name: "Task", Dir: "/p"}, Delegation: &host.Delegation{AgentType: "general-purpose", Task: "Look"}}},
		{"Stop", `"stop_hook_active":false`, host.Event{Kind: host.Stop}},
		{"Stop", `"stop_hook_active":true,"last_assistant_message":"Done"`, host.Event{Kind: host.Stop, Continuing: true, Said: "Done"}},
		{"PreToolUse", ran, host.Event{Kind: host.PreTool, Call: bash}},
		{"PostToolUse", ran + `,"tool_response":{"interrupted":false}`, host.Event{Kind: host.PostTool, Call: bash}},
		{"PostToolUse", ran + `,"tool_response":{"interrupted":true}`, failed},
		{"PostToolUse", ran + `,"tool_response":{"backgroundTaskId":"b1"}`, failed},
		{"PostToolUse", `"tool_name":"Bash","tool_input":{"command":"make","run_in_background":true}`, failed},
		{"PostToolUse", ran + `,"tool_response":{"stdout":"a","stderr":"b"}`, host.Event{Kind: host.PostTool, Call: bash, Output: "a\nb"}},
		{"PostToolUse", ran + `,"tool_response":{"returnCodeInterpretation":"No matches found"}`, ended(1, "")},
		{"PostToolUseFailure", ran, failed},
		{"PostToolUseFailure", ran + `,"error":"Exit code 2\nExit code 3"`, ended(2, "Exit code 3")},
		{"PostToolUseFailure", ran + `,"error":"Exit code 130\nhalf","is_interrupt":true`, ended(0, "half")},
		{"PostToolUseFailure", ran + `,"error":"Exit code 143\nCommand timed out after 2m"`, ended(0, "Command timed out after 2m")},
		{"PostToolUseFailure", ran + `,"error":"No shell"`, ended(0, "No shell")},
		{"SessionEnd", `"reason":"other"`, host.Event{Kind: host.SessionEnd}},
		{"PreCompact", `"trigger":"auto"`, host.Event{}},
	} {
		payload := `{` + test.fields + `,"session_id":"s","transcript_path":"/t","cwd":"/p","hook_event_name":"` + test.name + `"}`
		want := test.want
		want.Name, want.Session, want.Transcript, want.Dir = test.name, "s", "/t", "/p"
		for _, saved := range []string{payload, "\uFEFF" + payload + "\r\n"} {
			if got, err := (Host{}).Parse([]byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("Parse(%s) = %+v, %v; want %+v", saved, got, err, want)
			}
		}
	}
}

func TestParseFileTools(t *testing.T) {
	for _, test := range []struct {
		name, input string
		want        []tool.File
	}{
		{"Write", `"file_path":"/f","content":"a"`, []tool.File{{Path: "/f", Access: lesson.Modify, Added: "a", Whole: true}}},
		{"Edit", `"file_path":"/f","old_string":"a","new_string":"b"`, []tool.File{{Path: "/f", Access: lesson.Modify, Added: "b", Removed: "a"}}},
		{"MultiEdit", `"file_path":"/f","edits":[{"old_string":"a","new_string":"b"},{"old_string":"c","new_string":"d"}]`,
			[]tool.File{{Path: "/f", Access: lesson.Modify, Added: "b\nd\n", Removed: "a\nc\n"}}},
		{"NotebookEdit", `"notebook_path":"/f","new_source":"a"`, []tool.File{{Path: "/f", Access: lesson.Modify, Added: "a"}}},
		{"Read", `"file_path":"/f"`, []tool.File{{Path: "/f", Access: lesson.Read}}},
		{"Grep", `"pattern":"a","path":"f"`, []tool.File{{Path: "f", Access: lesson.Read}}},
		{"Grep", `"pattern":"a"`, nil},
		{"mcp__files__list", `"file_path":"/f"`, nil},
	} {
		payload := `{"hook_event_name":"PreToolUse","tool_name":"` + test.name + `","tool_input":{` + test.input + `}}`
		if got, err := (Host{}).Parse([]byte(payload)); err != nil || !reflect.DeepEqual(got.Call.Files, test.want) {
			t.Errorf("Parse(%s) = %+v, %v; want %+v", payload, got.Call.Files, err, test.want)
		}
	}
}

func TestParseRefusesAllButAWholePayload(t *testing.T) {
	const whole = `{"hook_event_name":"UserPromptSubmit","prompt":"no"}`
	bad := []string{`{}`, `[]`, `null`, whole + whole, `{"a":` + strings.Repeat("[", 1<<20)}
	for i := range len(whole) {
		bad = append(bad, whole[:i])
	}
	for _, payload := range bad {
		if _, err := (Host{}).Parse([]byte(payload)); err == nil {
			t.Errorf("Parse(%.60s) gave no error", payload)
		}
	}
}

func TestRender(t *testing.T) {
	prompt := host.Event{Kind: host.Prompt, Name: "UserPromptSubmit"}
	stop := host.Event{Kind: host.Stop, Name: "Stop"}
	before := host.Event{Kind: host.PreTool, Name: "PreToolUse"}
	deny := host.Reply{Decision: host.Deny, Reason: "r"}
	for _, test := range []struct {
		event host.Event
		reply host.Reply
		want  string
	}{
		{prompt, host.Reply{}, ""},
		{prompt, host.Reply{Context: "<a>", Notice: "n"},
			`{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"<a>"},"systemMessage":"n"}` + "\n"},
		{before, deny, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"r"}}` + "\n"},
		{before, host.Reply{Decision: host.Ask, Reason: "r"},
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"r"}}` + "\n"},
		{before, host.Reply{Decision: "allow"}, ""},
		{prompt, deny, ""},
		{stop, deny, `{"decision":"block","reason":"r"}` + "\n"},
		{host.Event{Kind: host.Stop, Name: "Stop", Continuing: true}, deny, ""},
		{stop, host.Reply{Context: "c"}, ""},
		{stop, host.Reply{Context: "c", Notice: "n"}, `{"systemMessage":"n"}` + "\n"},
	} {
		if got, err := (Host{}).Render(test.event, test.reply); err != nil || string(got) != test.want {
			t.Errorf("Render(%s, %+v) = %s, %v; want %s", test.event.Name, test.reply, got, err, test.want)
		}
	}
}

func TestCapCountsAsJavaScriptDoes(t *testing.T) {
	if got := (Host{}).Cap().Measure("a备👎"); got != 4 {
		t.Errorf("got %d, want 4", got)
	}
}
