package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// cmdPropose gives `rlhf learn -` one proposal, as an agent. Variables in it are expanded.
func cmdPropose(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 1, "[!] propose JSON")
	ts.Setenv("CLAUDECODE", "1")
	defer ts.Setenv("CLAUDECODE", "")
	if err := ts.Exec("sendto", os.Expand(args[0], ts.Getenv), "learn", "--json", "-"); (err != nil) != neg {
		ts.Fatalf("learn: %v", err)
	}
}

// cmdAnswer prepares the one brief that waits, and applies these lessons as its answer.
func cmdAnswer(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) >= 1, "[!] answer LESSONS [PATH...]")
	ts.Check(ts.Exec("rlhf", append([]string{"reflect", "--prepare"}, args[1:]...)...))
	briefs := ts.ReadFile("stdout")
	if strings.Count(briefs, "\n") != 1 {
		ts.Fatalf("want one brief")
	}
	ts.Setenv("BRIEF", gjson.Get(briefs, "id").Str)
	answer := os.Expand(`{"id":"$BRIEF","answer":{"lessons":[`+args[0]+`]}}`, ts.Getenv)
	ts.Check(os.WriteFile(ts.MkAbs("answer.jsonl"), []byte(answer), 0o600))
	if err := ts.Exec("sendto", answer, "reflect", "--json", "--apply", "-"); (err != nil) != neg {
		ts.Fatalf("apply: %v", err)
	}
}

// cmdJSONVar sets a variable to a gjson path of the last stdout.
func cmdJSONVar(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 2, "jsonvar VAR PATH")
	ts.Setenv(args[0], gjson.Get(ts.ReadFile("stdout"), args[1]).String())
}
