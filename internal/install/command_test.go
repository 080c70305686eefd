package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/host/gemini"
	"rlhf/internal/host/hosts"
	"rlhf/internal/testenv"
	_ "rlhf/internal/testenv/seeded"
)

func TestAnyPathSurvivesTheShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "no POSIX shell: %v", err)
	}
	rapid.Check(t, func(t *rapid.T) {
		folder := rapid.StringOf(rapid.RuneFrom([]rune("a é备'\"`$\\()[]{}&;|<>*?!#~=%\t\n\u00a0"))).Draw(t, "folder")
		binary := "/opt/" + folder + "/rlhf"
		if out, err := exec.Command("sh", "-c", "printf %s "+shellWord(binary)).Output(); err != nil || string(out) != binary {
			t.Fatalf("the shell read %q, %v", out, err)
		}
		if call, _ := findHookCall(hookCommand(binary, gemini.Host{}, false), "gemini", "/moved/rlhf"); call != (hookCall{binary, true}) {
			t.Fatalf("doctor read %+v", call)
		}
	})
}

func TestWindowsCommands(t *testing.T) {
	for binary, word := range map[string]string{
		`C:\Dev Tools (x64)\rlhf.exe`: `C:/'Dev Tools (x64)/rlhf.exe'`,
		`C:\Users\José\rlhf.exe`:      `C:/Users/José/rlhf.exe`,
		`C:\O'Neil\rlhf.exe`:          `C:/'O'"'"'Neil/rlhf.exe'`,
		`\\nas\my tools\rlhf.exe`:     `/'/nas/my tools/rlhf.exe'`,
	} {
		for _, h := range hosts.All() {
			command := hookCommand(binary, h, false)
			call, _ := findHookCall(command, h.Name(), "/moved/rlhf")
			if command != word+" hook "+h.Name() || !call.plain || hookCommand(call.program, h, false) != command {
				t.Errorf("%s: got %s, read as %+v", binary, command, call)
			}
		}
	}
}

func TestPortableWordsRunInEitherShell(t *testing.T) {
	shells := [][]string{{"bash", "-c"}}
	if _, err := exec.LookPath("pwsh"); err == nil {
		shells = append(shells, []string{"pwsh", "-NoProfile", "-Command"})
	}
	script, want, root := "", "", t.TempDir()
	for _, name := range []string{"plain", "Dev Tools (x64)", "O'Neil", "'’‘“é”'", "a,b @c $HOME `n & ; # {d} %e%"} {
		program := filepath.Join(root, name)
		if err := os.WriteFile(program, []byte("#!/bin/sh\necho \"$0 $1\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		script, want = script+portableWord(program)+" hook\n", want+program+" hook\n"
	}
	for _, shell := range shells {
		cmd := exec.Command(shell[0], append(shell[1:], script)...)
		cmd.Env = append(os.Environ(), "HOME="+root, "POWERSHELL_TELEMETRY_OPTOUT=1")
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
			t.Errorf("%s ran\n%s%v", shell[0], out, err)
		}
	}
}

func TestFindHookCall(t *testing.T) {
	for command, want := range map[string]*hookCall{
		`'C:/Dev Tools (x64)/rlhf.exe' hook claude`: {"C:/Dev Tools (x64)/rlhf.exe", true},
		`/opt/renamed hook claude`:                  {"/opt/renamed", true},
		`rlhf hook claude`:                          {"rlhf", false},
		`A=1 /bin/rlhf hook claude`:                 {"/bin/rlhf", false},
		`/bin/rlhf hook claude | tee log`:           {"/bin/rlhf", false},
		`"$HOME"/bin/rlhf hook claude`:              {"", false},
		`~/bin/rlhf hook claude`:                    {"", false},
		`/bin/rlhf hook codex`:                      nil,
		`/rlhf/other hook claude`:                   nil,
		`echo "rlhf hook claude"`:                   nil,
		`rlhf stats '`:                              nil,
	} {
		if got, ok := findHookCall(command, "claude", "/opt/renamed"); ok != (want != nil) || ok && got != *want {
			t.Errorf("%s: got %+v, %t; want %+v", command, got, ok, want)
		}
	}
}

func TestTemporaryBuildsAreRefused(t *testing.T) {
	for binary, temporary := range map[string]bool{
		"/tmp/go-build123/b001/exe/rlhf":         true,
		"/home/a/.cache/go-build/1f/1f2e-d/rlhf": true,
		"/home/a/go/bin/rlhf":                    false,
	} {
		if err := checkLasting(binary); (err != nil) != temporary {
			t.Errorf("%s: %v", binary, err)
		}
	}
}

func TestGeminisCommandAddsNoProcessAndOnlyWarns(t *testing.T) {
	program := filepath.Join(t.TempDir(), "rlhf")
	missing := exec.Command("bash", "-c", hookCommand(program, gemini.Host{}, false))
	if err := missing.Run(); missing.ProcessState.ExitCode() != 1 {
		t.Errorf("with no binary: %v, want status 1", err)
	}
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf $$\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	shell := exec.Command("bash", "-c", hookCommand(program, gemini.Host{}, false))
	if out, err := shell.Output(); err != nil || string(out) != strconv.Itoa(shell.Process.Pid) {
		t.Errorf("the hook ran as process %s, not as the shell's: %v", out, err)
	}
}
