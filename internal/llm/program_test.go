//go:build unix

package llm

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rlhf/internal/config"
)

// fakeAgent puts a script on the PATH, in a scratch home, and chooses it.
func fakeAgent(t *testing.T, name, script string) Model {
	t.Helper()
	home := t.TempDir()
	for _, variable := range []string{"HOME", "TMPDIR", "XDG_CACHE_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(variable, home)
	}
	t.Setenv("PATH", home+":/usr/bin:/bin")
	if err := os.WriteFile(filepath.Join(home, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return choose(t, config.Reflect{Name: "tiny"}, name)
}

func TestCommandGetsThePromptAloneWhereTheCallerIs(t *testing.T) {
	t.Chdir(t.TempDir())
	m := choose(t, config.Reflect{Model: "claude", Command: `cat >prompt; echo "{\"off\":$RLHF_DISABLE}"`}, "codex")
	wantAnswer(t, m, `{"off":1}`, 0)
	if got, err := os.ReadFile("prompt"); string(got) != "the brief" {
		t.Errorf("got %q, %v", got, err)
	}
	if other := choose(t, config.Reflect{Command: "cat"}, ""); other.Recipient().Key == m.Recipient().Key {
		t.Error("consent to one command covers another")
	}
}

func TestCommandFailures(t *testing.T) {
	for line, want := range map[string]string{
		"echo '{}'; echo no luck >&2; exit 3": "exit status 3 (no luck); check RLHF_REFLECT_COMMAND",
		"./no-such-program":                   "exit status 127",
		"echo hello":                          "no JSON",
		"yes":                                 "over 1 MiB",
	} {
		_, err := choose(t, config.Reflect{Command: line}, "").Ask(t.Context(), question())
		wantError(t, err, "the reflect command", want)
	}
}

// A child holds a pipe open for as long as it lives, so reading to its end proves that it is gone.
func TestNoChildOutlivesTheCall(t *testing.T) {
	for _, cancelled := range []bool{true, false} {
		t.Chdir(t.TempDir())
		if err := syscall.Mkfifo("alive", 0o600); err != nil {
			t.Fatal(err)
		}
		line := "exec 3>alive; sleep 3600 & echo '{}'"
		if cancelled {
			line += "; wait"
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		m, done := choose(t, config.Reflect{Command: line}, ""), make(chan error)
		go func() {
			_, err := m.Ask(ctx, question())
			done <- err
		}()
		alive, err := os.Open("alive")
		if err != nil {
			t.Fatal(err)
		}
		defer alive.Close()
		if cancelled {
			cancel()
		}
		if err := <-done; errors.Is(err, context.Canceled) != cancelled || !cancelled && err != nil {
			t.Errorf("cancelled %t: got %v", cancelled, err)
		}
		if _, err := io.ReadAll(alive); err != nil {
			t.Error(err)
		}
	}
}

func TestAgentRunsOutsideTheSessionInAFolderThatGoes(t *testing.T) {
	t.Setenv("CLAUDECODE", "1")
	m := fakeAgent(t, "claude", `echo "$(cat)|$RLHF_DISABLE|$CLAUDECODE|$(ls -A)|$*" >~/seen
echo '[{"type":"system"},{"type":"result","result":"Sure: {}","usage":{"input_tokens":1,"cache_read_input_tokens":2,"output_tokens":4}}]'`)
	wantAnswer(t, m, "{}", 7)
	seen, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), "seen"))
	if !strings.HasPrefix(string(seen), "the brief|1|||") || !strings.Contains(string(seen), "--model=tiny") {
		t.Errorf("the agent saw %q", seen)
	}
	if left, _ := filepath.Glob(filepath.Join(os.Getenv("TMPDIR"), "rlhf-*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestAgentFailures(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"claude", `echo '{"is_error":true,"result":"Not logged in"}'`, "Claude Code is not logged in (Not logged in); run `claude` and log in"},
		{"claude", `echo 'unknown option --safe-mode' >&2; exit 1`, "unknown option --safe-mode); update it"},
		{"codex", `echo '{"type":"turn.failed","error":{"message":"You hit your usage limit"}}'`, "Codex is over its limit"},
		{"codex", `echo 'bad config.toml' >&2; exit 1`, "Codex failed (bad config.toml)"},
		{"gemini", `printf 'noise {\n{\n"error":{"code":429,"message":"no"}}' >&2; exit 1`, "Gemini CLI is over its limit (no)"},
		{"gemini", `exit 9`, "Gemini CLI failed (exit status 9)"},
	} {
		_, err := fakeAgent(t, c.name, c.script).Ask(t.Context(), question())
		wantError(t, err, c.want)
	}
}

func TestBillingNamesTheVariableAndNotTheKey(t *testing.T) {
	m := fakeAgent(t, "codex", "")
	for key, want := range map[string]string{"": "CODEX_API_KEY is not set", "hunter2": "CODEX_API_KEY is set"} {
		t.Setenv("CODEX_API_KEY", key)
		if got := m.Recipient(); !strings.Contains(got.Billing, want) || strings.Contains(got.Billing, "hunter2") || got.Agent != "codex" {
			t.Errorf("got %+v", got)
		}
	}
}
