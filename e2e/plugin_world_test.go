package e2e

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/e2e/mockmodel"
)

// plugin is how an agent installs and removes the repository.
type plugin struct {
	agent
	add, approve func(*world)
	// remove is the command that rlhf names, and skill is how the model sees the skill listed.
	remove, skill string
	// With the flags in verbose, the agent prints advised if rlhf is missing.
	verbose []string
	advised string
}

func plugins() map[string]plugin {
	inClaude := claude
	inClaude.mcp = func(tool string, input map[string]any) mockmodel.Turn {
		return mockmodel.Turn{Tool: "mcp__plugin_rlhf_rlhf__" + tool, Input: input}
	}
	inClaude.command = func(w *world, prompt string, resume bool) []string {
		return append(claude.command(w, prompt, resume), "--allowedTools", "mcp__plugin_rlhf_rlhf")
	}
	const advice = "go build -o ~/.local/bin/rlhf"
	unneeded := func(*world) {}
	return map[string]plugin{
		claude.name: {inClaude, addClaudePlugin, unneeded, "claude plugin uninstall rlhf@rlhf", "rlhf:rlhf", []string{"--output-format", "stream-json", "--verbose"}, advice},
		// codex exec prints no hook's message.
		codex.name:  {codex, addCodexPlugin, approveCodexPlugin, "codex plugin remove rlhf@rlhf", "rlhf:rlhf", nil, "SessionStart Completed"},
		gemini.name: {gemini, addGeminiExtension, unneeded, "gemini extensions uninstall rlhf", "<name>rlhf</name>", nil, advice},
	}
}

func addClaudePlugin(w *world) {
	w.run(w.claude, "plugin", "marketplace", "add", w.serveRepository())
	w.run(w.claude, "plugin", "install", "rlhf@rlhf")
}

// Codex gets a path: it would fetch a git URL again at each start, in a process that outlives it.
func addCodexPlugin(w *world) {
	w.write(w.codexConfig(), strings.Replace(w.read(w.codexConfig()), "features.plugins = false\n", "", 1))
	w.run(w.codexProgram(), "plugin", "marketplace", "add", w.checkout())
	w.run(w.codexProgram(), "plugin", "add", "rlhf@rlhf")
}

// approveCodexPlugin approves the hooks that wait, once doctor has named them.
func approveCodexPlugin(w *world) {
	report, _, _ := w.try(w.binary, "doctor")
	wantText(w.t, "doctor's report", report, "you have not approved yet")
	w.approveCodexHooks()
}

// heedingApprovals has Codex run only the hooks that are approved.
func heedingApprovals(a agent) agent {
	bypassing := a.command
	a.command = func(w *world, prompt string, resume bool) []string {
		return slices.DeleteFunc(bypassing(w, prompt, resume), func(arg string) bool { return arg == "--dangerously-bypass-hook-trust" })
	}
	return a
}

func addGeminiExtension(w *world) {
	w.run(w.npmProgram("gemini-cli-"+geminiVersion, "gemini"), "extensions", "install", w.serveRepository(), "--consent")
}

func (w *world) checkout() string {
	top, err := filepath.Abs("..")
	w.must(err)
	return top
}

// typeIn runs a command of the agent's own program, as rlhf words it.
func (p plugin) typeIn(w *world, command string) {
	w.t.Helper()
	w.run(p.command(w, "", false)[0], strings.Fields(command)[1:]...)
}

// serveRepository returns a git URL on loopback for the files of the checkout.
// Gemini CLI takes no file URL.
func (w *world) serveRepository() string {
	top := w.checkout()
	git, err := exec.LookPath("git")
	w.must(err)
	served := filepath.Join(w.t.TempDir(), "rlhf.git")
	w.run(git, "init", "--quiet", "--bare", served)
	for _, args := range [][]string{{"add", "--", ":/", ":/!.cach[e]"}, {"commit", "--quiet", "-m", "All"}} {
		w.run(git, append([]string{"-C", top, "--git-dir", served, "--work-tree", top, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	}
	server := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(served), "GIT_HTTP_EXPORT_ALL=1"}})
	w.t.Cleanup(server.Close)
	return server.URL + "/rlhf.git"
}

// moveBinary puts rlhf in a folder of the home that is not on the PATH.
func (w *world) moveBinary(folder string) {
	moved := filepath.Join(w.home, folder, "rlhf")
	w.must(os.MkdirAll(filepath.Dir(moved), 0o700))
	w.must(os.Rename(w.binary, moved))
	w.binary = moved
}
