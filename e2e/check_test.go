package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/testenv"
)

func TestWhatAScriptChangesSendsTheAgentBackOnce(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init")
	w.rlhf("guard", "add", "--content", "debugger", "--path", "*.js", "No debugger statements")
	w.put("app.js", "debugger // the user's own\n")
	w.put("fix.sh", "printf 'run()\\ndebugger\\n' >> app.js\n")

	messages := lastMessages(w.newSession("Run the fix", bash("sh fix.sh")))
	if got := strings.Count(messages, stopFeedback); got != 1 {
		t.Fatalf("sent back %d times:\n%s", got, messages)
	}
	wantText(t, "the stop's reason", messages, "app.js:3")
	wantNoText(t, "the stop's reason", messages, "app.js:1")
	w.rlhf("doctor")
}

func (w *world) put(name, text string) {
	w.must(os.WriteFile(filepath.Join(w.project, name), []byte(text), 0o600))
}

func TestPreCommitHoldsCommitsToTheTeamsRules(t *testing.T) {
	w := newWorld(t)
	preCommit := filepath.Join(filepath.Dir(testenv.Python(t)), "pre-commit")
	w.env = []string{"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com"}
	w.must(os.MkdirAll(w.standIns(), 0o700))
	w.must(os.Symlink(w.binary, filepath.Join(w.standIns(), "rlhf")))

	hooks := filepath.Join(w.home, "hooks")
	definition, err := filepath.Abs("../.pre-commit-hooks.yaml")
	w.must(err)
	w.run("git", "init", "--quiet", hooks)
	w.run("cp", definition, hooks)
	w.run("git", "-C", hooks, "add", ".")
	w.run("git", "-C", hooks, "commit", "--quiet", "-m", "Hooks")

	w.must(os.MkdirAll(filepath.Join(w.project, ".rlhf", "team"), 0o700))
	w.put(".rlhf/team/0123456789ab.toml", `text = "No debuggers or trailers"
[guard]
checks = [{kind = "content", text = "debugger"}, {kind = "message", text = "Co-Authored-By"}]
`)
	w.put(".pre-commit-config.yaml", `repos:
- repo: `+hooks+`
  rev: `+w.run("git", "-C", hooks, "rev-parse", "HEAD")+`  hooks:
  - {id: rlhf-check-system, args: [--rules-from, HEAD]}
  - {id: rlhf-check-message-system, args: [--rules-from, HEAD]}
`)
	w.put("app.js", "run()\n")
	w.run("git", "add", ".")
	w.run("git", "commit", "--quiet", "-m", "Start")
	w.run(preCommit, "install", "-t", "pre-commit", "-t", "commit-msg")

	// With -a, the change is only in git's temporary index.
	refused := func(message, place string) {
		t.Helper()
		stdout, stderr, err := w.try("git", "commit", "-a", "-m", message)
		if err == nil {
			t.Fatalf("%q was committed:\n%s%s", message, stdout, stderr)
		}
		wantText(t, "the refusal", stdout+stderr, place)
	}
	w.put("app.js", "run()\ndebugger\n")
	refused("Debug", "app.js:2")
	w.put("app.js", "run()\nstop()\n")
	refused("Stop\n\nCo-Authored-By: Somebody", "COMMIT_EDITMSG:3")
	w.run("git", "commit", "-a", "-m", "Stop")
}
