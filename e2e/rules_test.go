package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/testenv"
)

func TestAnAgentGoesOnWithoutTheBinary(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		deploy := w.standIn("deploy", "0")
		w.setUp(a)
		w.must(os.Chmod(w.binary, 0o600))
		a.start(w, "Ship it", a.shell("deploy unrunnable"))
		w.must(os.Remove(w.binary))
		a.start(w, "Ship it", a.shell("deploy missing"))
		if deploy() != "unrunnable\nmissing\n" {
			t.Errorf("deploy ran %q", deploy())
		}
	})
}

func TestDoctorAgreesWithGeminisSwitches(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setUp(gemini)
	w.rlhf("learn", "Always end a build command with 2>&1")
	request := func() string { return gemini.start(w, "Add a greeting file")[0].Text(gemini.conversation) }
	first := request()
	wantText(t, "the request", first, "end a build command")
	wantText(t, "the request", first, "stand for the less-than and greater-than signs")

	user := filepath.Join(w.home, ".gemini", "settings.json")
	command := gjson.Get(w.read(filepath.Join(w.project, ".gemini", "settings.json")), "hooks.SessionStart.0.hooks.0.command").Str
	for _, config := range []map[string]any{{"enabled": false}, {"disabled": []string{command}}} {
		setting, err := json.Marshal(config)
		w.must(err)
		w.write(user, `{"hooksConfig":`+string(setting)+","+geminiSettings[1:])
		wantNoText(t, "the request", request(), "end a build command")
		report, _, _ := w.try(w.binary, "doctor")
		wantText(t, "doctor's report", report, user+" turns")
	}
}

func TestGeminiEscapesNeitherReasonsNorToolResults(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.standIn("deploy", "0")
	w.setUp(gemini)
	w.rlhf("guard", "add", "--command", "deploy", "Ship with release 2>&1 instead")
	requests := gemini.start(w, "Go on", gemini.shell("deploy"), gemini.mcp("recall", map[string]any{"query": "ship with release"}))
	if results := last(requests).Text(gemini.results); strings.Count(results, "release 2>&1") < 2 {
		t.Errorf("the results are:\n%s", results)
	}
}

func TestGuardsHoldInClaudeCodesPowerShell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		testenv.Missing(t, "PowerShell is not installed; `.ci/run install_powershell` installs it")
	}
	deploy := w.standIn("deploy", "0")
	w.standIn("pytest", "0")
	// Not a link: some launchers look for PowerShell beside their own path.
	w.must(os.WriteFile(filepath.Join(w.standIns(), "pwsh"), []byte("#!/bin/sh\nexec '"+pwsh+"' \"$@\"\n"), 0o700))
	w.env = append(w.env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "POWERSHELL_TELEMETRY_OPTOUT=1")
	w.setUp(claude)
	w.rlhf("guard", "add", "--needs", "test", "--before", "deploy", "Run the tests before you deploy")
	run := func(command string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "PowerShell", Input: map[string]any{"command": command}}
	}
	requests := w.converse([]string{w.claude, "-p", "Ship it", "--permission-mode", "manual", "--allowedTools", "PowerShell"},
		run("if ($true) { deploy early }"), run("pytest"), run("deploy late"))
	wantText(t, "the denied call", requests[1].Text(claude.results), "Run the tests before you deploy")
	if deploy() != "late\n" {
		t.Errorf("deploy ran %q:\n%s", deploy(), last(requests).Text(claude.results))
	}
}

func TestGuardsHoldInClaudeCodesMonitor(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	deploy := w.standIn("deploy", "0")
	w.setUp(claude)
	w.rlhf("guard", "add", "--command", "deploy", "Leave releases to me")
	watch := mockmodel.Turn{Tool: "Monitor", Input: map[string]any{"command": "deploy now", "description": "The release", "timeout_ms": 1000}}
	requests := w.converse([]string{w.claude, "-p", "Go on", "--permission-mode", "manual", "--allowedTools", "Monitor,Bash"}, watch)
	wantText(t, "the denied call", requests[1].Text(claude.results), "Leave releases to me")
	if deploy() != "" {
		t.Errorf("deploy ran %q", deploy())
	}
}

func TestBackfillReadsWhatCodexCompressed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.standIn("npm", "0")
	codex.install(w)
	w.correct(codex)
	rollouts, _ := filepath.Glob(filepath.Join(w.home, ".codex", "sessions", "*", "*", "*", "*.jsonl"))
	if len(rollouts) != 1 {
		t.Fatalf("the rollouts are %q", rollouts)
	}
	// Codex compresses old rollouts while another session runs.
	old := time.Now().AddDate(0, -2, 0)
	w.must(os.Chtimes(rollouts[0], old, old))
	w.converse(append(w.codexExec(), "-c", "features.local_thread_store_compression=true", "Wait a moment"),
		codex.shell("while [ -e '"+rollouts[0]+"' ]; do sleep 0.1; done"))
	w.read(rollouts[0] + ".zst")
	w.rlhf("backfill")
	w.wantCorrectionWithItsTurn()
}
