package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/testenv"
)

// These are the pins; .ci/run reads them from these lines.
const claudeVersion = "2.1.328"
const codexVersion = "0.169.0"
const opencodeVersion = "1.19.5"
const geminiVersion = "0.61.0"
const copilotVersion = "1.0.102"

// world is a user's machine: a home, a git project, rlhf and Claude Code.
type world struct {
	t              *testing.T
	home, project  string
	binary, claude string
	model          *mockmodel.Server
	// env holds the variables that other agents need.
	env []string
}

// newWorld puts spaces and brackets in every path, so that each test also
// proves the quoting of the hook command in the host's real shell.
func newWorld(t *testing.T) *world {
	t.Helper()
	claude := filepath.Join(testenv.CacheDir(), "claude-code-"+claudeVersion, "claude")
	if _, err := os.Stat(claude); err != nil {
		testenv.Missing(t, "Claude Code %s is not installed; `.ci/run install_claude` installs it", claudeVersion)
	}
	if isolationErr != nil {
		testenv.Missing(t, "no network namespace (needs Linux, unshare and ip): %v", isolationErr)
	}
	root := t.TempDir()
	w := &world{
		t: t, claude: claude, model: mockmodel.Start(t),
		home:    filepath.Join(root, "home"),
		project: filepath.Join(root, "café shop"),
		binary:  filepath.Join(root, "dev tools (x64)", "rlhf"),
	}
	for _, dir := range []string{w.home, w.project, filepath.Dir(w.binary)} {
		w.must(os.Mkdir(dir, 0o700))
	}
	w.run("cp", testenv.Binary(t), w.binary)
	w.run("git", "init", "--quiet")
	return w
}

// standIns is the folder of the programs that take the place of real ones.
func (w *world) standIns() string { return filepath.Join(w.home, "bin") }

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// command prepares a program to run in the project, for a limited time.
func (w *world) command(program string, args ...string) (*exec.Cmd, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = w.project, 5*time.Second
	cmd.Env = []string{
		"HOME=" + w.home, "TMPDIR=" + w.home, "PATH=" + w.standIns() + ":/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "HF_HUB_OFFLINE=1",
		"ANTHROPIC_BASE_URL=" + w.model.URL, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
	}
	cmd.Env = append(cmd.Env, w.env...)
	return cmd, cancel
}

// try runs a program, and returns its standard output and error.
func (w *world) try(program string, args ...string) (stdout, stderr string, err error) {
	cmd, cancel := w.command(program, args...)
	defer cancel()
	var out, messages bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &messages
	err = cmd.Run()
	return out.String(), messages.String(), err
}

func (w *world) run(program string, args ...string) string {
	w.t.Helper()
	stdout, stderr, err := w.try(program, args...)
	if err != nil {
		w.t.Fatalf("%s %q: %v\n%s%s", filepath.Base(program), args, err, stdout, stderr)
	}
	return stdout
}

func (w *world) rlhf(args ...string) string {
	w.t.Helper()
	return w.run(w.binary, args...)
}

// newSession sends a prompt in a new session, and returns what the model got.
func (w *world) newSession(prompt string, script ...mockmodel.Turn) []mockmodel.Request {
	w.t.Helper()
	return w.prompt(script, "-p", prompt)
}

// followUp sends a further prompt in the latest session.
func (w *world) followUp(prompt string, script ...mockmodel.Turn) []mockmodel.Request {
	w.t.Helper()
	return w.prompt(script, "-p", prompt, "--continue")
}

func (w *world) prompt(script []mockmodel.Turn, args ...string) []mockmodel.Request {
	w.t.Helper()
	return w.converse(slices.Concat([]string{w.claude}, args, []string{"--permission-mode", "manual", "--allowedTools", "Bash,Write,Edit,Agent"}), script...)
}

func wantText(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s lacks %q:\n%s", what, part, text)
	}
}

func wantNoText(t *testing.T, what, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%s holds %q:\n%s", what, part, text)
	}
}
