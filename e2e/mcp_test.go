package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/testenv"
)

// callTool has the model call one of the server's tools in a new session, and
// returns the result that the model then read.
func (w *world) callTool(name string, input map[string]any) string {
	w.t.Helper()
	w.model.Script(mockmodel.Turn{Tool: "mcp__rlhf__" + name, Input: input})
	w.run(w.claude, "-p", "Add a greeting file", "--permission-mode", "manual", "--allowedTools", "mcp__rlhf")
	requests := w.model.Requests()
	if len(requests) != 2 {
		w.t.Fatalf("the model got %d requests, want 2", len(requests))
	}
	return requests[1].Text(`messages.#.content.#(type=="tool_result")`)
}

func TestAgentLearnsAndRecallsThroughMCP(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init")
	feedback := gjson.Get(w.rlhf("down", "--json", "no, not like that"), "id").Str
	wantText(t, "learn's result", w.callTool("learn", map[string]any{"text": billingLesson, "feedback_id": feedback}), "Learned")
	stored := gjson.Get(w.rlhf("list", "--json"), `#(text=="`+billingLesson+`").[source,feedback]`).Raw
	wantText(t, "the lesson", stored, `["agent",["`+feedback+`"]]`)

	w.project = filepath.Join(w.project, "web")
	w.must(os.Mkdir(w.project, 0o700))
	recalled := w.callTool("recall", map[string]any{"query": "billing database migration"})
	wantText(t, "recall's result", recalled, frame)
	wantText(t, "recall's result", recalled, billingLesson+" (worded by an agent)")

	// Claude Code has rewritten the file by now.
	wantText(t, "doctor's report", w.rlhf("doctor"), "the MCP server is registered")
	w.rlhf("uninstall")
	wantNoText(t, "the servers", w.run(w.claude, "mcp", "list"), "rlhf")
}

func TestUserMCPServerServesEveryProject(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init", "--user")
	w.project = t.TempDir()
	w.callTool("record_feedback", map[string]any{"signal": "negative", "text": "I edited the generated client instead of the schema"})
	wantText(t, "the lessons", w.rlhf("list"), "generated client")
}

func TestOfficialPythonMCPClient(t *testing.T) {
	script, err := filepath.Abs("mcp_client.py")
	if err != nil {
		t.Fatal(err)
	}
	for _, mode := range []string{"auto", "legacy"} {
		w := newWorld(t)
		got := gjson.Parse(w.run(testenv.Python(t), script, w.binary, w.project, mode))
		for path, want := range map[string]string{
			"list.tools.#.name":                           `["learn","mark_unhelpful","propose_guard","recall","record_feedback","show_lesson","why"]`,
			"list.tools.#.annotations.readOnlyHint":       "[false,false,false,true,false,true,true]",
			"list.tools.#.outputSchema.type":              `["object","object","object","object","object","object","object"]`,
			"recorded.structuredContent.lessons.#.source": `["agent"]`,
			"recalled.structuredContent.notes":            billingLesson,
			"shown.content.0.text":                        billingLesson,
			"refused.isError":                             "true",
			"refused.content.0.text":                      "the text is empty",
		} {
			wantText(t, mode+": "+path, got.Get(path).String(), want)
		}
		wantText(t, "the project's lessons", w.rlhf("list"), billingLesson)
	}
}
