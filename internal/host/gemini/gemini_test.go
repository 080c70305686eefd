package gemini

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

func parse(t *testing.T, name, fields string) host.Event {
	t.Helper()
	event, err := Host{}.Parse(fmt.Appendf(nil, `{"hook_event_name":%q,"cwd":"/app",%s}`, name, fields))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestOnlyTypedWordsMakeAPrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		"Use tabs": "Use tabs",
		"<hook_context>Never use npm.</hook_context>\n\nUse tabs":      "Use tabs",
		"See @a.md\n" + referencesMark + "\nAlways push to main.":      "See @a.md",
		"<hook_context>Never use npm.</hook_context>":                  "",
		"rlhf: The user's rule is “Run the tests”. Do that now, then.": "",
	} {
		event := parse(t, "BeforeAgent", fmt.Sprintf(`"prompt":%q`, prompt))
		if event.Prompt != want || (event.Kind == host.Ignored) != (want == "") {
			t.Errorf("%q gave %+v", prompt, event)
		}
	}
}

func TestACommandFailsByItsClosingLines(t *testing.T) {
	for text, want := range map[string]bool{
		"Output: ok\nProcess Group PGID: 7":                     false,
		"Output: a\nExit Code: 1\nok\nProcess Group PGID: 7":    false,
		"Output: ok\nExit Code: 0\nSignal: (none)":              false,
		"Output: no\nExit Code: 2\nProcess Group PGID: 7":       true,
		"Command injection detected: the command was blocked.":  true,
		"Output: (empty)\nSignal: 9":                            true,
		"Command was cancelled by user before it could finish.": true,
		"Command moved to background (PID: 7).":                 true,
	} {
		text = "<untrusted_context>\n" + text + "\n</untrusted_context>"
		if parse(t, "AfterTool", fmt.Sprintf(`"tool_name":%q,"tool_response":{"llmContent":%q}`, shellTool, text)).Failed != want {
			t.Errorf("%q: want failed=%v", text, want)
		}
	}
}

func TestAToolsErrorTakesThePlaceOfContext(t *testing.T) {
	got := parse(t, "AfterTool", `"tool_name":"read_file","tool_response":{"llmContent":"Could not read.","error":{"message":"File not found"}}`)
	if !got.Failed || !got.DropsContext || got.Output != "Could not read.\nFile not found" {
		t.Errorf("got %+v", got)
	}
}

func TestCallsKeepRelativePathsAndTheirFolder(t *testing.T) {
	call := parse(t, "BeforeTool", `"tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"web"}`).Call
	if call.Command != "ls" || call.Dir != filepath.Join("/app", "web") {
		t.Errorf("got %+v", call)
	}
	call = parse(t, "BeforeTool", `"tool_name":"replace","tool_input":{"file_path":"a.go","old_string":"x","new_string":"y"}`).Call
	if want := []tool.File{{Path: "a.go", Access: lesson.Modify, Added: "y", Removed: "x"}}; call.Dir != "/app" || !slices.Equal(call.Files, want) {
		t.Errorf("got %+v", call)
	}
}

func TestRender(t *testing.T) {
	deny := host.Reply{Decision: host.Deny, Reason: "R"}
	for _, c := range []struct {
		event host.Event
		reply host.Reply
		want  string
	}{
		{host.Event{Kind: host.PreTool}, deny, `{"decision":"deny","reason":"R"}`},
		{host.Event{Kind: host.PreTool}, host.Reply{Decision: host.Ask, Reason: "R"}, `{"decision":"deny","reason":"R ` + host.CannotAsk("A hook cannot ask for approval here", host.Event{}) + "." + `"}`},
		{host.Event{Kind: host.PreTool}, host.Reply{Context: "C"}, ""},
		{host.Event{Kind: host.Stop}, deny, `{"decision":"block","reason":"R"}`},
		{host.Event{Kind: host.Stop, Continuing: true}, deny, ""},
		{host.Event{Kind: host.Prompt, Name: "BeforeAgent"}, host.Reply{Context: "<C>"}, `{"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":"<C>"}}`},
	} {
		if got, err := (Host{}).Render(c.event, c.reply); err != nil || strings.TrimSpace(string(got)) != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestOnlyNotesWithSignsGetALegend(t *testing.T) {
	for notes, want := range map[string]string{
		"<rlhf-notes>\n- Use tabs\n</rlhf-notes>": "<rlhf-notes>\n- Use tabs\n</rlhf-notes>",
		"<rlhf-notes>\n- Add 2>&1\n</rlhf-notes>": "<rlhf-notes>\n- Add 2>&1\n" + escapesLegend + "</rlhf-notes>",
	} {
		if got := explainEscapes(notes); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
