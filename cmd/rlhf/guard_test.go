package main

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// bashCall is the fields of a payload for a command, in which \n is a newline.
func bashCall(ts *testscript.TestScript, command string) []string {
	input, err := json.Marshal(map[string]string{"command": strings.ReplaceAll(command, `\n`, "\n")})
	ts.Check(err)
	return []string{"tool_name=Bash", "tool_input=" + string(input)}
}

// cmdVerdict checks the pre-tool hook's decision on a command, which is not run.
func cmdVerdict(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) >= 2, "verdict pass|deny|ask COMMAND [field=value...]")
	cmdHook(ts, false, append(append([]string{"PreToolUse"}, bashCall(ts, args[1])...), args[2:]...))
	if got := cmp.Or(gjson.Get(ts.ReadFile("stdout"), "hookSpecificOutput.permissionDecision").Str, "pass"); got != args[0] {
		ts.Fatalf("the verdict is %s", got)
	}
}

// cmdRan tells the hook that a command succeeded or, with !, that it failed.
func cmdRan(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) >= 1, "[!] ran COMMAND [field=value...]")
	event := "PostToolUse"
	if neg {
		event = "PostToolUseFailure"
	}
	for i, arg := range args {
		if strings.HasPrefix(arg, "error=") {
			args[i] = strings.ReplaceAll(arg, `\n`, "\n")
		}
	}
	cmdHook(ts, false, append(append([]string{event}, bashCall(ts, args[0])...), args[1:]...))
}
