package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/testenv"
)

var opencode = agent{
	name:    "opencode",
	install: installOpenCode,
	command: func(w *world, prompt string, resume bool) []string {
		return withIf(resume, []string{w.opencodeProgram(), "run", prompt}, "--continue")
	},
	shell: func(command string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "bash", Input: map[string]any{"command": command}}
	},
	read: func(path string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "read", Input: map[string]any{"filePath": path}}
	},
	replace: func(path, before, after string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "edit", Input: map[string]any{"filePath": path, "oldString": before, "newString": after}}
	},
	mcp: func(tool string, input map[string]any) mockmodel.Turn {
		return mockmodel.Turn{Tool: "rlhf_" + tool, Input: input}
	},
	conversation: "messages", results: `messages.#.content.#(type=="tool_result")`,
}

func (w *world) opencodeProgram() string {
	build := "opencode-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64-baseline", 1)
	path := filepath.Join(testenv.CacheDir(), "opencode-"+opencodeVersion, "node_modules", build, "bin", "opencode")
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(w.t, "OpenCode %s is not installed; `.ci/run install_opencode` installs it", opencodeVersion)
	}
	return path
}

const opencodeSettings = `{
  "model": "anthropic/claude-sonnet-4-5",
  "provider": {"anthropic": {"options": {"baseURL": "%s/v1"}}},
  "snapshot": false,
  "permission": {"bash": {"*": "allow", "yarn *": "ask"}},
  "command": {"tidy": {"template": "No, never use tabs in this project. $ARGUMENTS"}}
}
`

func installOpenCode(w *world) {
	// Before it loads any plugin, OpenCode tries for a minute to install a package of its own.
	w.env = append(w.env, "npm_config_offline=true", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1")
	w.write(filepath.Join(w.home, ".config", "opencode", "opencode.json"), fmt.Sprintf(opencodeSettings, w.model.URL))
}

func TestOpenCodeLearnsACorrectionAndHoldsToIt(t *testing.T) {
	t.Parallel()
	w, a := newWorld(t), opencode
	npm, pnpm := w.standIn("npm", "0"), w.standIn("pnpm", "0")
	w.setUp(a)
	a.start(w, "Add a date library", a.shell("npm install dayjs"), mockmodel.Turn{Text: "I added dayjs."})

	w.model.Script(a.shell("npm install zod"), a.shell("pnpm add zod"))
	command := a.command(w, pnpmCorrection, true)
	_, shown, err := w.try(command[0], command[1:]...)
	w.must(err)
	wantText(t, "what the user sees", shown, "rlhf: learned")
	if npm() != "install dayjs\n" || pnpm() != "add zod\n" {
		t.Errorf("npm ran %q, and pnpm %q", npm(), pnpm())
	}
	request := last(w.model.Requests())
	wantText(t, "the denied call", request.Text(a.results), pnpmRule)
	wantText(t, "the skills", request.Text("system"), "<name>rlhf</name>")
	a.wantOnceFrom(t, w.model.Requests(), 0, standingNote)
	w.wantCorrectionWithItsTurn()
	w.rlhf("backfill")
	w.wantFeedback("1")
	wantText(t, "doctor's report", w.rlhf("doctor"), "no failure in the last day")

	w.rlhf("uninstall")
	for _, gone := range []string{".opencode/plugins", ".opencode/opencode.json", ".agents"} {
		if _, err := os.Stat(filepath.Join(w.project, gone)); err == nil {
			t.Errorf("uninstall left %s", gone)
		}
	}
	w.must(os.RemoveAll(filepath.Join(w.project, ".claude")))
	w.must(os.RemoveAll(filepath.Join(w.home, ".local", "share", "rlhf")))
	w.rlhf("backfill")
	w.wantCorrectionWithItsTurn()
}

func TestReflectRunsThroughOpenCodeAlone(t *testing.T) {
	t.Parallel()
	w, a := newWorld(t), opencode
	a.install(w)
	w.offerAsModel(a)
	w.rlhf("init", "--user", "--host", a.name)
	runs := w.watchRlhf()
	private := filepath.Join(t.TempDir(), "private.txt")
	a.start(w, rambling+" and at @"+private)
	w.write(private, "the file's own text")
	inSession := runs()
	wantText(t, "what a session runs", inSession, "hook\n")
	wantText(t, "what a session runs", inSession, "mcp\n")

	request := w.reflect()
	if got := runs(); got != "reflect\n" {
		t.Errorf("reflecting ran these commands of rlhf:\n%s", got)
	}
	if got := offeredTools(request); len(got) > 0 {
		t.Errorf("the model was offered %q", got)
	}
	wantText(t, "the brief", request.Text(a.conversation), buriedQuote)
	for _, part := range []string{"the file's own text", standingNote} {
		wantNoText(t, "the request", request.Text("@this"), part)
	}
	w.wantLessons(`[["` + shipitRule + `","user","reflect","on"]]`)
	if briefs := w.rlhf("reflect", "--prepare"); briefs != "" {
		t.Errorf("reflecting left a session behind:\n%s", briefs)
	}
}
