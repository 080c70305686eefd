package main

import (
	"encoding/json"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rlhf": main, "sendto": sendTo})
}

// TestScripts runs testdata/script. A script inherits little but PATH, so
// neither the developer's settings nor their agent's variables reach it.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"envfile": cmdEnvFile, "expand": cmdExpand, "hook": cmdHook, "idof": cmdIDOf, "json": cmdJSON, "lines": cmdLines, "nowhere": cmdNowhere,
			"verdict": cmdVerdict, "ran": cmdRan, "privatedir": cmdPrivateDir, "propose": cmdPropose, "answer": cmdAnswer, "jsonvar": cmdJSONVar,
			"cursor": cmdCursor,
		},
	})
}

func isolate(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		env.Setenv(name, home)
	}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "Test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("HF_HUB_OFFLINE", "1")
	path, err := pathWithoutAgents(env.Getenv("PATH"), env.WorkDir)
	if err != nil {
		return err
	}
	env.Setenv("PATH", path)
	return os.MkdirAll(home, 0o700)
}

func need(ts *testscript.TestScript, ok bool, usage string) {
	if !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

// cmdHook sends Claude Code's payload for an event to the hook.
func cmdHook(ts *testscript.TestScript, neg bool, args []string) {
	const usage = "hook EVENT [field=value...]"
	need(ts, !neg && len(args) > 0, usage)
	payload := map[string]any{"hook_event_name": args[0], "session_id": "s1", "cwd": ts.MkAbs(".")}
	for _, arg := range args[1:] {
		field, value, ok := strings.Cut(arg, "=")
		need(ts, ok, usage)
		payload[field] = value
		if strings.HasPrefix(value, "{") || value == "true" || value == "false" {
			payload[field] = json.RawMessage(value)
		}
	}
	data, err := json.Marshal(payload)
	ts.Check(err)
	ts.Check(ts.Exec("sendto", string(data), "hook", "claude"))
}

// sendTo runs rlhf with its first argument as the input, since a custom command
// cannot set the stdin of what it starts.
func sendTo() {
	cmd := exec.Command("rlhf", os.Args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(os.Args[1]), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}

// cmdIDOf sets a variable to the id of the one lesson that contains some text.
func cmdIDOf(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 2, "idof VAR TEXT")
	ts.Check(ts.Exec("rlhf", "list", "--all", "--json"))
	var ids []string
	for _, entry := range gjson.Parse(ts.ReadFile("stdout")).Array() {
		if strings.Contains(entry.Get("text").String(), args[1]) {
			ids = append(ids, entry.Get("id").String())
		}
	}
	if len(ids) != 1 {
		ts.Fatalf("%d lessons contain %q, want 1", len(ids), args[1])
	}
	ts.Setenv(args[0], ids[0])
}

// cmdJSON compares a gjson path of the last stdout with a value. Quote a path
// that has a #, which would start a comment.
func cmdJSON(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 2, "[!] json PATH VALUE")
	if got := gjson.Get(ts.ReadFile("stdout"), args[0]).String(); (got == args[1]) == neg {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// cmdLines counts the lines of a file, stdout or stderr.
func cmdLines(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 2, "lines FILE N")
	if got := strconv.Itoa(strings.Count(ts.ReadFile(args[0]), "\n")); got != args[1] {
		ts.Fatalf("%s has %s lines, want %s", args[0], got, args[1])
	}
}

// cmdNowhere fails if any file below some folders holds a text.
func cmdNowhere(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) >= 2, "nowhere TEXT DIR...")
	for _, dir := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(dir), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.Contains(ts.ReadFile(path), args[0]) {
				ts.Fatalf("%s holds %q", path, args[0])
			}
			return err
		}))
	}
}

// cmdExpand copies a file with its variables filled in.
func cmdExpand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 2, "expand FROM TO")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// cmdEnvFile sets a variable to a file's contents.
func cmdEnvFile(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 2, "envfile VAR FILE")
	ts.Setenv(args[0], ts.ReadFile(args[1]))
}
