package opencode

import (
	"encoding/json"
	"math/rand"
	"path/filepath"
	"strings"
	"testing"
	"testing/quick"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

func parse(t *testing.T, event, fields string) host.Event {
	t.Helper()
	got, err := Host{}.Parse([]byte(`{"hook_event_name":"` + event + `","session_id":"ses_1","cwd":"/shop",` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

const (
	asked    = `{"info":{"role":"user"},"parts":[{"type":"text","text":"Add a date library"}]}`
	answered = `{"info":{"role":"assistant"},"parts":[{"type":"text","text":"I added dayjs."}]}`
	summary  = `{"info":{"role":"assistant","summary":true},"parts":[{"type":"text","text":"So far"}]}`
	aborted  = `{"info":{"role":"assistant","error":{"name":"MessageAbortedError"}},"parts":[]}`
	refusal  = "The user rejected permission to use this specific tool call"
)

func failedCall(tool, fault string) string {
	return `{"info":{"role":"assistant"},"parts":[{"type":"tool","tool":"` + tool + `","callID":"c1",` +
		`"state":{"status":"error","input":{"command":"yarn"},"error":"` + fault + `"}}]}`
}

func messages(each ...string) string { return `"messages":[` + strings.Join(each, ",") + `]` }

func TestOnlyTypedPartsAreThePrompt(t *testing.T) {
	for parts, want := range map[string]string{
		`{"type":"text","text":"No"},{"type":"text","synthetic":true,"text":"a file"},{"type":"file"}`: "No",
		`{"type":"text","ignored":true,"text":"a banner"}`:                                             "",
		`{"type":"text","text":"Never use tabs: web","metadata":{"rlhf":{"typed":"web"}}}`:             "web",
		`{"type":"text","text":"Never use tabs","metadata":{"rlhf":{"typed":""}}}`:                     "",
		`{"type":"text","text":"\"npm\" is not \"pnpm\""}`:                                             `"npm" is not "pnpm"`,
	} {
		if got := parse(t, chatMessage, `"parts":[`+parts+`]`).Prompt; got != want {
			t.Errorf("%s: got %q", parts, got)
		}
	}
}

func TestTheQuotingOfRunIsUndone(t *testing.T) {
	undone := func(letters []byte) bool {
		text := "a b"
		for _, letter := range letters {
			text += []string{`"`, `\`, " ", "é"}[letter%4]
		}
		return unquoted(`"`+strings.ReplaceAll(text, `"`, `\"`)+`"`) == text
	}
	if err := quick.Check(undone, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestASummaryEndsTheContextAndIsNotWhatTheAgentSaid(t *testing.T) {
	for fields, resumed := range map[string]bool{messages(): false, messages(asked, answered): true, messages(asked, answered, summary): false} {
		if got := parse(t, sessionStart, fields); got.Resumed != resumed {
			t.Errorf("%s: got %+v", fields, got)
		}
	}
	if turn := parse(t, chatMessage, messages(asked, answered, summary)).Turn; turn.Request != "Add a date library" || turn.Said != "I added dayjs." {
		t.Errorf("got %+v", turn)
	}
}

func TestAnAgentThatTheUserStoppedIsNotSentBack(t *testing.T) {
	for last, final := range map[string]bool{answered: false, failedCall("bash", "no shell"): false, aborted: true, failedCall("bash", refusal+"."): true} {
		if got := parse(t, sessionIdle, messages(asked, last)); got.Continuing != final {
			t.Errorf("%s: got %+v", last, got)
		}
	}
}

func TestOnlyOpenCodesOwnToolsReportARejection(t *testing.T) {
	const fault = refusal + " with the following feedback: Never use yarn"
	for tool, believed := range map[string]bool{"bash": true, "tracker_search": false} {
		got := parse(t, afterTool, `"tool_use_id":"c1","error":"`+fault+`",`+messages(asked, failedCall(tool, fault))).Rejection
		if (got != nil) != believed || believed && (got.Text != "Never use yarn" || !got.Turn.Actions[0].Rejected) {
			t.Errorf("%s: got %+v", tool, got)
		}
	}
}

func TestCallsNameTheirPlaces(t *testing.T) {
	if got := parse(t, beforeTool, `"tool_name":"bash","tool_input":{"command":"ls","workdir":"api"}`).Call; got.Dir != filepath.Join("/shop", "api") {
		t.Errorf("got %+v", got)
	}
	got := parse(t, beforeTool, `"tool_name":"apply_patch","tool_input":{"patchText":"*** Begin Patch\n*** Add File: a.ts\n+debugger;\n*** End Patch"}`).Call
	if len(got.Files) != 1 || got.Files[0].Path != "a.ts" || !strings.Contains(got.Files[0].Added, "debugger;") {
		t.Errorf("got %+v", got)
	}
}

func TestThePluginHoldsAnyPathAsText(t *testing.T) {
	const binary = "C:\\dev \"tools\"\\${x}`\n\\rlhf.exe"
	_, rest, _ := strings.Cut(pluginFor(binary), "const binary = ")
	if literal, _, _ := strings.Cut(rest, ";\n"); !json.Valid([]byte(literal)) || gjson.Parse(literal).Str != binary {
		t.Errorf("got %s", literal)
	}
}
