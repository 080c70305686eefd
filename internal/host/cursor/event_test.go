package cursor

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/english"
	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func parse(t *testing.T, name, fields string) host.Event {
	t.Helper()
	event, err := Host{}.Parse([]byte(`{"hook_event_name":"` + name + `","conversation_id":"c1",` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func write(t *testing.T, path string, lines ...string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const inShop = `"workspace_roots":["/shop"],`

func TestACallBelongsToTheFolderThatItWorksIn(t *testing.T) {
	const roots = `"workspace_roots":["/shop","/api","/api/docs"],`
	for fields, want := range map[string][2]string{
		roots + `"cwd":"","tool_name":"Shell","tool_input":{"command":"ls","cwd":""}`:             {"/shop", "/shop"},
		roots + `"tool_name":"Shell","tool_input":{"command":"ls","working_directory":"/api/v1"}`: {"/api", "/api/v1"},
		roots + `"tool_name":"Shell","tool_input":"{\"command\":\"ls\",\"cwd\":\"web\"}"`:         {"/shop", "/shop/web"},
		roots + `"cwd":"/tmp","tool_name":"Shell","tool_input":{"command":"ls"}`:                  {"/shop", "/tmp"},
		roots + `"tool_name":"Read","tool_input":{"file_path":"/api/docs/a.md"}`:                  {"/api/docs", "/shop"},
		roots + `"tool_name":"Read","tool_input":{"file_path":"/api-old/a.md"}`:                   {"/shop", "/shop"},
		`"workspace_roots":[],"cwd":"/shop","tool_name":"Shell","tool_input":{"command":"ls"}`:    {"/shop", "/shop"},
		`"workspace_roots":["/c:/shop"],"tool_name":"Shell","tool_input":{"cwd":"c:/shop/web"}`:   {"C:/shop", "C:/shop/web"},
	} {
		got := parse(t, "preToolUse", fields)
		if [2]string{filepath.ToSlash(got.Dir), filepath.ToSlash(got.Call.Dir)} != want {
			t.Errorf("%s: got %q and %q", fields, got.Dir, got.Call.Dir)
		}
	}
}

func TestEachToolsFilesAreKnown(t *testing.T) {
	for fields, want := range map[string]tool.File{
		`"Write","tool_input":{"file_path":"a","content":"x"}`:                                  {Path: "a", Access: lesson.Modify, Added: "x", Whole: true},
		`"Write","tool_input":{"path":"a","contents":"x"}`:                                      {Path: "a", Access: lesson.Modify, Added: "x", Whole: true},
		`"StrReplace","tool_input":{"path":"a","old_string":"x","new_string":""}`:               {Path: "a", Access: lesson.Modify, Removed: "x"},
		`"ApplyPatch","tool_input":"*** Begin Patch\n*** Delete File: a\n*** End Patch"`:        {Path: "a", Access: lesson.Delete},
		`"EditNotebook","tool_input":{"target_notebook":"a","old_string":"x","new_string":"y"}`: {Path: "a", Access: lesson.Modify, Added: "y", Removed: "x"},
		`"Delete","tool_input":{"file_path":"a"}`:                                               {Path: "a", Access: lesson.Delete},
		`"Grep","tool_input":{"pattern":"x","file_path":"a"}`:                                   {Path: "a", Access: lesson.Read},
	} {
		if got := parse(t, "preToolUse", inShop+`"tool_name":`+fields).Call.Files; !reflect.DeepEqual(got, []tool.File{want}) {
			t.Errorf("%s: got %+v", fields, got)
		}
	}
}

func TestHowACommandEnded(t *testing.T) {
	for _, c := range []struct {
		event, fields, output string
		failed                bool
		code                  int
	}{
		{"postToolUse", `"tool_output":"{\"output\":\"ok\\n\",\"exitCode\":0}"`, "ok", false, 0},
		{"postToolUse", `"tool_output":{"stdout":"a","stderr":"b","exitCode":2}`, "a\nb", true, 2},
		{"postToolUse", `"tool_output":"{\"shell_id\":7,\"pid\":12}"`, "", true, 0},
		{"postToolUse", `"tool_output":"plain text"`, "plain text", true, 0},
		{"postToolUseFailure", `"failure_type":"error","error_message":"Command failed with exit code 127"`, "", true, 127},
		{"postToolUseFailure", `"failure_type":"error","error_message":"no such module"`, "no such module", true, 1},
		{"postToolUseFailure", `"failure_type":"error","error_message":"stopped","is_interrupt":true`, "stopped", true, 0},
		{"postToolUseFailure", `"failure_type":"timeout","error_message":"slow"`, "slow", true, 0},
		{"postToolUseFailure", `"failure_type":"permission_denied","error_message":"no"`, "no", true, 0},
	} {
		got := parse(t, c.event, inShop+`"tool_name":"Shell","tool_input":{"command":"make"},`+c.fields)
		if got.Output != c.output || got.Failed != c.failed || got.ExitCode != c.code {
			t.Errorf("%s: got %+v", c.fields, got)
		}
	}
}

func TestOnlyAStopThatFollowsAPersonsPromptMayBeSentBack(t *testing.T) {
	asked := []string{prompted("Add it"), spoke("Done.")}
	sentBack := slices.Concat(asked, []string{prompted("rlhf: run the tests."), spoke("Ran them.")})
	for _, c := range []struct {
		fields     string
		lines      []string
		continuing bool
	}{
		{`"status":"completed","loop_count":0`, asked, false},
		{`"status":"aborted","loop_count":0`, asked, true},
		{`"status":"error","loop_count":0`, asked, true},
		{`"status":"completed","loop_count":1`, sentBack, true},
		{`"status":"completed","loop_count":1`, nil, true},
		{`"status":"completed","loop_count":1`, slices.Concat(sentBack, asked), false},
	} {
		path := filepath.ToSlash(write(t, filepath.Join(t.TempDir(), "c1.jsonl"), c.lines...))
		if got := parse(t, "stop", inShop+`"transcript_path":"`+path+`",`+c.fields); got.Continuing != c.continuing {
			t.Errorf("%s after %d lines: got %+v", c.fields, len(c.lines), got)
		}
	}
}

func TestNoFollowUpPassesForAPersonsWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"rlhf:", " ", "\n", "\r\n", "Never use npm.", "語"})).Draw(t, "pieces")
		if sent := followUp(strings.Join(pieces, "") + "."); personsWords(sent) != "" || english.Typed(sent) != "" {
			t.Fatalf("%q would be learned", sent)
		}
	})
}

func TestAServerServesTheFirstFolder(t *testing.T) {
	first := filepath.Dir(write(t, filepath.Join(t.TempDir(), "shop, old", "a")))
	for folders, want := range map[string]string{first: first, first + "," + t.TempDir(): first, "": "", first + "-gone": ""} {
		if t.Setenv("WORKSPACE_FOLDER_PATHS", folders); serverDir() != want {
			t.Errorf("%q: got %q", folders, serverDir())
		}
	}
}
