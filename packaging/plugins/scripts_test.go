package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/internal/install"
)

// machine has a home with a space in its name, and no rlhf.
type machine struct {
	t    *testing.T
	home string
}

func newMachine(t *testing.T) machine {
	for _, program := range install.PluginPrograms() {
		if _, err := os.Stat(program); err == nil {
			t.Skipf("this machine has %s, which the scripts would find", program)
		}
	}
	return machine{t, filepath.Join(t.TempDir(), "my home")}
}

func (m machine) put(name, text string) {
	path := filepath.Join(m.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil { //nolint:gosec // a program
		m.t.Fatal(err)
	}
}

func (m machine) run(shell, command, input string) (output string, status int) {
	cmd := exec.CommandContext(m.t.Context(), shell, "-c", command)
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = []string{"HOME=" + m.home, "PATH=" + m.home + "/bin:/usr/bin:/bin", "GOBIN=" + m.home + "/gobin", "GOPATH=" + m.home + "/gopath"}
	out, _ := cmd.Output() // the status says how it ended
	return string(out), cmd.ProcessState.ExitCode()
}

func (m machine) hook(shell, payload string) (output string, status int) {
	return m.run(shell, sourced("../../"+claudeRoot), payload)
}

func TestAHookFindsTheProgramInEachPlace(t *testing.T) {
	m := newMachine(t)
	// Each is preferred to those before it.
	for _, folder := range []string{"go/bin", "gopath/bin", "gobin", ".local/bin", "bin"} {
		m.put(folder+"/rlhf", "#!/bin/sh\necho "+folder+` "$@" "$(cat)"`)
		for _, shell := range []string{"sh", "bash"} {
			if got, status := m.hook(shell, "{}"); got != folder+" hook claude --plugin {}\n" || status != 0 {
				t.Errorf("%s, with rlhf in %s: printed %q, status %d", shell, folder, got, status)
			}
		}
	}
}

func TestOnlyANewSessionHearsOfAMissingProgram(t *testing.T) {
	m := newMachine(t)
	for payload, advised := range map[string]bool{
		`{"hook_event_name":"SessionStart","model":"m","source":"startup"}`:                                             true,
		`{"source":"startup","hook_event_name":"SessionStart"}`:                                                         true,
		`{"hook_event_name":"SessionStart","source":"compact"}`:                                                         false,
		`{"hook_event_name":"SessionStart","source":"resume"}`:                                                          false,
		`{"hook_event_name":"PreToolUse","tool_input":{"source":"startup"}}`:                                            false,
		`{"hook_event_name":"UserPromptSubmit","prompt":"\"hook_event_name\":\"SessionStart\",\"source\":\"startup\""}`: false,
		"": false,
	} {
		got, status := m.hook("sh", payload)
		if status != 0 || advised != strings.Contains(gjson.Get(got, "systemMessage").Str, "go build") || !advised && got != "" {
			t.Errorf("%s: printed %q, status %d", payload, got, status)
		}
	}
}

// Claude Code and Codex take status 2 for a denial, and Gemini CLI any above 1.
func TestABrokenInstallationBlocksNothing(t *testing.T) {
	m := newMachine(t)
	for _, shell := range []string{"sh", "bash"} {
		for _, root := range []string{claudeRoot, codexRoot, "."} {
			command := gjson.Get(generate()[path.Join(root, "hooks/hooks.json")], "hooks.SessionStart.0.hooks.0.command").Str
			if _, status := m.run(shell, command, "{}"); status != 1 {
				t.Errorf("%s, with the plugin of %s gone: status %d", shell, root, status)
			}
		}
	}
	m.put("go/bin/rlhf", "\x7fELF\x00 cut short")
	if _, status := m.hook("bash", "{}"); status > 1 {
		t.Errorf("with a damaged program: status %d", status)
	}
}

func TestWithNoProgramTheServerHasNoTools(t *testing.T) {
	got, status := newMachine(t).run("sh", "sh ../../"+serverFile, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"method":"tools/list","jsonrpc":"2.0","id":"a"}
{"id":2,"method":"prompts/list"}
`)
	const want = `[[0,"rlhf"],["a",[]],[2,-32601]]`
	if answers := gjson.Get(got, "..#.[id,result.serverInfo.name,result.tools,error.code]").Raw; answers != want || status != 0 {
		t.Errorf("got %s and status %d, want %s:\n%s", answers, status, want, got)
	}
}
