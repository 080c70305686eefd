package copilot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

const (
	start    = `{"type":"session.start","data":{"sessionId":"s1","context":{"cwd":"/shop"}},"id":"0"}`
	request  = `{"type":"user.message","data":{"content":"Add a date library"},"id":"1"}`
	said     = `{"type":"assistant.message","data":{"content":"I will add dayjs."},"id":"2"}`
	npmCall  = `{"type":"tool.execution_start","data":{"toolCallId":"c1","toolName":"bash","arguments":{"command":"npm install dayjs"}},"id":"3"}`
	refusal  = `{"type":"permission.completed","data":{"toolCallId":"c1","result":{"kind":"denied-interactively-by-user","feedback":"No, use pnpm"}},"id":"4"}`
	stopHook = `{"type":"hook.end","data":{"hookType":"agentStop","output":{"decision":"block","reason":"Never skip the linter"}},"id":"5"}`
	sentBack = `{"type":"user.message","data":{"content":"Never skip the linter","delivery":"queued"},"id":"6"}`
)

// record writes the transcript of the session s1.
func record(t *testing.T, lines ...string) string {
	t.Setenv("COPILOT_HOME", t.TempDir())
	path := Host{}.transcriptOf("s1")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func parse(t *testing.T, event, fields string) host.Event {
	t.Helper()
	got, err := Host{}.Parse([]byte(`{"hook_event_name":"` + event + `","session_id":"s1","cwd":"/shop",` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestWordsTypedAtARejectionAreFoundOnce(t *testing.T) {
	path := record(t, start, request, said, npmCall, refusal, said)
	found, offset, err := Host{}.Unhooked(path, 0)
	if err != nil || len(found) != 1 {
		t.Fatalf("got %+v, %v", found, err)
	}
	if got := found[0]; got.Text != "No, use pnpm" || got.Via != lesson.ViaRejection || got.Turn.Request != "Add a date library" || !got.Turn.Actions[0].Rejected {
		t.Errorf("got %+v", got)
	}
	if again, _, _ := (Host{}).Unhooked(path, offset); len(again) > 0 {
		t.Errorf("again: got %+v", again)
	}
}

func TestOnlyAPersonsMessagesAreReplayed(t *testing.T) {
	transcript := strings.Join([]string{
		start, request, said, stopHook, sentBack,
		`{"type":"user.message","data":{"content":"Never use tabs","source":"skill-style"},"id":"7"}`,
		`{"type":"user.message","data":{"content":"Never use tabs"},"agentId":"a1","id":"8"}`,
		`{"type":"user.message","data":{"content":"Never stop early","isAutopilotContinuation":true},"id":"9"}`,
		`{"type":"session.context_changed","data":{"cwd":"/other"},"id":"10"}`,
		`{"type":"abort","data":{"reason":"user_initiated"},"id":"11"}`,
		`{"type":"user.message","data":{"content":"Stop that"},"id":"12"}`,
	}, "\n")
	var got []host.Utterance
	if _, err := (Host{}).Replay(strings.NewReader(transcript), func(u host.Utterance) { got = append(got, u) }); err != nil || len(got) != 2 {
		t.Fatalf("got %+v, %v", got, err)
	}
	if got[0].Dir != "/shop" || got[1].Dir != "/other" || !got[1].Turn.Interrupted {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherToolsStopReasonIsNoPrompt(t *testing.T) {
	path := record(t, start, request, said, stopHook)
	for prompt, want := range map[string]host.Kind{"Never skip the linter": host.Ignored, "Never use npm": host.Prompt} {
		if got := parse(t, "UserPromptSubmit", `"prompt":"`+prompt+`"`); got.Kind != want || got.Transcript != path {
			t.Errorf("%s: got %+v", prompt, got)
		}
	}
	turn, err := Host{}.LastTurn(record(t, start, request, said, npmCall, stopHook, sentBack, said), "No")
	if err != nil || turn.Request != "Add a date library" || len(turn.Actions) != 1 {
		t.Errorf("got %+v, %v", turn, err)
	}
}

func TestASubagentHasCallsButNoPromptsOrStops(t *testing.T) {
	for event, want := range map[string]host.Kind{"PreToolUse": host.PreTool, "UserPromptSubmit": host.Ignored, "Stop": host.Ignored} {
		if got := parse(t, event, `"agent_id":"s1","parent_agent_id":"main","prompt":"Never use npm"`); got.Kind != want || got.Session != "main" {
			t.Errorf("%s: got %+v", event, got)
		}
	}
}

func TestPatchesAndSearchesNameTheirFiles(t *testing.T) {
	for _, fields := range []string{
		`"tool_name":"Edit","tool_input":"*** Begin Patch\n*** Add File: a.ts\n+debugger;\n*** End Patch"`,
		`"tool_name":"Grep","tool_input":{"pattern":"x","paths":"a.ts"}`,
		`"tool_name":"Grep","tool_input":{"pattern":"x","paths":["a.ts"]}`,
	} {
		if got := parse(t, "PreToolUse", fields).Call.Files; len(got) != 1 || got[0].Path != "a.ts" {
			t.Errorf("%s: got %+v", fields, got)
		}
	}
}

func TestACommandInTheBackgroundHasNotSucceeded(t *testing.T) {
	got := parse(t, "PostToolUse", `"tool_name":"Bash","tool_input":{"command":"make test"},"tool_result":{"text_result_for_llm":"<command started in background with shellId: 2>"}`)
	if !got.Failed || got.ExitCode != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestClaudeCodeInCopilotsShellIsNotCopilot(t *testing.T) {
	for _, test := range []struct {
		variable, payload string
		want              bool
	}{
		{"1", `{"timestamp":"2026-01-05T10:00:00Z"}`, true},
		{"1", `{"tool_input":{"timestamp":1}}`, false},
		{"", `{"timestamp":"2026-01-05T10:00:00Z"}`, false},
	} {
		t.Setenv(ownVariable, test.variable)
		if got := (Host{}).Sent([]byte(test.payload)); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
