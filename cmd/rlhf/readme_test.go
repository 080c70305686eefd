package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheReadmeShowsWhatTheProgramPrints(t *testing.T) {
	s := newScratch(t)
	rules := "# Rules\n\n- Never run `git push --force`.\n- Do not edit files in `src/generated/`.\n- Keep functions small.\n"
	readme, err := os.ReadFile("../../README.md")
	if err != nil || os.WriteFile(filepath.Join(s.dir, "CLAUDE.md"), []byte(rules), 0o600) != nil {
		t.Fatal("the files are not in place:", err)
	}
	printed := gjson.Get(s.hook("UserPromptSubmit", "today", "no, use pnpm not npm"), "systemMessage").Str + "\n"
	s.hook("SessionStart", "tomorrow", "")
	call := `{"hook_event_name":"PreToolUse","session_id":"tomorrow","tool_name":"Bash","tool_input":{"command":"cd web && npm i zod"}}`
	printed += gjson.Get(s.run(call, "hook", "claude"), "hookSpecificOutput.permissionDecisionReason").Str + "\n"
	printed += s.run("", "rules") + s.run("", "report")

	var examples int
	for i, block := range strings.Split(strings.ReplaceAll(string(readme), "\r", ""), "```") {
		if output, plain := strings.CutPrefix(block, "\n"); i%2 == 1 && plain {
			if examples++; !strings.Contains(printed, output) {
				t.Errorf("the README shows\n%s\nbut the program prints\n%s", output, printed)
			}
		}
	}
	if examples != 4 {
		t.Errorf("found %d examples", examples)
	}
}
