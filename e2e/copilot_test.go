package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/testenv"
)

var copilot = agent{
	name:    "copilot",
	install: installCopilot,
	command: func(w *world, prompt string, resume bool) []string {
		return withIf(resume, []string{w.copilotProgram(), "-p", prompt, "--allow-tool", "shell", "--allow-tool", "write"}, "--continue")
	},
	shell: func(command string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "bash", Input: map[string]any{"command": command, "description": "Run a command"}}
	},
	read: func(path string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "view", Input: map[string]any{"path": path}}
	},
	replace: func(path, before, after string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "edit", Input: map[string]any{"path": path, "old_str": before, "new_str": after}}
	},
	mcp: func(tool string, input map[string]any) mockmodel.Turn {
		return mockmodel.Turn{Tool: "rlhf-" + tool, Input: input}
	},
	conversation: "messages", results: `messages.#.content.#(type=="tool_result")`,
}

func (w *world) copilotProgram() string {
	return w.npmProgram("copilot-cli-"+copilotVersion, "copilot")
}

func installCopilot(w *world) {
	w.linkNode()
	w.env = append(w.env,
		"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL="+w.model.URL,
		"COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=claude-sonnet-4.5",
		// It would otherwise unpack itself into each new home.
		"COPILOT_PKG_CACHE_HOME="+filepath.Join(testenv.CacheDir(), "copilot-cli-"+copilotVersion, "unpacked"))
	w.write(filepath.Join(w.home, ".copilot", "config.json"), fmt.Sprintf(`{"trustedFolders":[%q]}`, w.project))
}

func TestCopilotLearnsRecallsAndGuards(t *testing.T) {
	for name, hosts := range map[string][]string{"own hooks": {"copilot"}, "Claude's hooks": {"claude"}, "both": {"claude", "copilot"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, a := newWorld(t), copilot
			npm, deploy := w.standIn("npm", "0"), w.standIn("deploy", "0")
			a.install(w)
			for _, host := range hosts {
				w.rlhf("init", "--host", host)
			}
			a.start(w, "Add a date library", a.shell("npm install dayjs"), mockmodel.Turn{Text: "I added dayjs."})
			command := a.command(w, pnpmCorrection, true)
			if shown := w.run(command[0], command[1:]...); strings.Count(shown, "rlhf: learned") != 1 {
				t.Errorf("want one notice:\n%s", shown)
			}

			const askRule, stopRule, editRule = "Check with me before you deploy", "No, never finish without running the tests", "Leave no debugger statements"
			w.rlhf("guard", "add", "--mode", "ask", "--command", "deploy", askRule)
			w.rlhf("guard", "add", "--stop", "--needs", "test", stopRule)
			w.rlhf("guard", "add", "--content", "debugger;", "--path", "*.ts", editRule)
			app := filepath.Join(w.project, "app.ts")
			w.write(app, "start();\n")
			script := []mockmodel.Turn{a.shell("npm install zod"), a.shell("deploy now"), a.replace(app, "start();", "debugger;"), a.replace(app, "start", "begin")}
			requests := a.start(w, "Add a schema library", script...)
			if len(requests) != len(script)+2 {
				t.Fatalf("got %d requests, want the prompt, each call's result and one return:\n%s", len(requests), last(requests).Text(a.conversation))
			}
			if first := requests[0].Text(a.conversation); strings.Count(first, pnpmRule) != 1 || strings.Count(first, standingNote) != 1 {
				t.Errorf("want the lesson and the standing note once:\n%s", first)
			}
			for i, rule := range []string{pnpmRule, askRule, editRule} {
				wantText(t, "the denied call", requests[i+1].Text(a.results), rule)
			}
			wantText(t, "the return", last(requests).Text("messages.@reverse.0"), stopRule)
			if npm() != "install dayjs\n" || deploy() != "" || w.read(app) != "begin();\n" {
				t.Errorf("npm ran %q and deploy %q, and the file holds %q", npm(), deploy(), w.read(app))
			}

			// Neither the notes nor the stop's reason is the user's, and nothing counts twice.
			w.rlhf("backfill")
			w.wantCorrectionWithItsTurn()
			if from := gjson.Get(w.feedbackLog(), "host").Str; from != a.name {
				t.Errorf("the feedback is from %q:\n%s", from, w.feedbackLog())
			}
			wantNoText(t, "git's status", w.run("git", "status", "--porcelain"), ".github")
		})
	}
}

func TestCopilotRecallsDuringTheWorkAndLearnsLive(t *testing.T) {
	t.Parallel()
	w, a := newWorld(t), copilot
	w.setUp(a)
	w.learnCued()
	const promptLesson = "Check the header on tablets with the narrow grid"
	w.rlhf("learn", promptLesson)
	invoice := filepath.Join(w.project, "billing", "invoice.py")
	w.write(invoice, "total = 1\n")
	w.write(filepath.Join(w.project, "verify.sh"), "echo 'fatal: ledger socket is not listening' >&2\nexit 3\n")
	shipit := w.standIn("shipit", "0")
	task := mockmodel.Turn{Tool: "task", Input: map[string]any{"agent_type": "general-purpose", "name": "helper", "description": "Help", "prompt": "No, never use yarn. " + promptLesson}}

	requests := a.start(w, rambling, a.read(invoice), a.shell("sh verify.sh"), a.mcp("learn", shipitProposal()), task, a.shell("shipit staging"))
	a.wantOnceFrom(t, requests[:4], 0, promptLesson)
	a.wantOnceFrom(t, requests[:4], 1, folderLesson)
	a.wantOnceFrom(t, requests[:4], 2, errorLesson)
	wantText(t, "the subagent's request", requests[4].Text(a.conversation), "<rlhf-notes>")
	// The quote was found among the user's words, so the guard holds at once.
	wantText(t, "the subagent's call", requests[5].Text(a.results), shipitRule)
	if shipit() != "" {
		t.Errorf("shipit ran %q", shipit())
	}
	w.rlhf("backfill")
	wantNoText(t, "the lessons", w.rlhf("list"), "yarn")
	w.rlhf("doctor")
}

func TestCopilotLearnsAFixAndOutlastsACompaction(t *testing.T) {
	t.Parallel()
	w, a := newWorld(t), copilot
	w.setUp(a)
	w.write(filepath.Join(w.project, "api", "app.py"), "")
	w.must(os.WriteFile(filepath.Join(w.standIns(), "pytest"), []byte(fussyPytest), 0o700))
	for _, file := range []string{"a.py", "b.py"} {
		a.start(w, "Check the totals", a.shell("pytest "+file), a.shell("cd api && PYTHONPATH=. pytest "+file))
	}
	wantText(t, "the lessons", w.rlhf("list", "--json"), "PYTHONPATH=. pytest b.py` worked in the folder api after `pytest b.py` failed")

	// A compaction drops the notes, so the next prompt brings them again.
	compact := a.command(w, "/compact", true)
	w.run(compact[0], compact[1:]...)
	wantText(t, "the request after a compaction", w.converse(a.command(w, "Carry on", true))[0].Text(a.conversation), standingNote)
}

func TestCopilotGoesOnWithoutTheBinaryAndIsBackfilled(t *testing.T) {
	t.Parallel()
	w, a := newWorld(t), copilot
	npm := w.standIn("npm", "0")
	a.install(w)
	w.rlhf("init", "--host", a.name, "--user")
	w.rlhf("init", "--host", claude.name)
	w.must(os.Rename(w.binary, w.binary+".away"))
	w.correct(a)
	if npm() != "install dayjs\n" {
		t.Errorf("npm ran %q", npm())
	}
	w.must(os.Rename(w.binary+".away", w.binary))
	w.rlhf("backfill")
	w.wantCorrectionWithItsTurn()
}
