package english

import (
	"html"
	"slices"
	"strings"
	"testing"

	"rlhf/internal/lesson"
)

func TestTypedDropsMachineBlocks(t *testing.T) {
	for _, tag := range []string{"task-notification", "system-reminder", "hook_context", "hook_prompt", "local-command-stdout", "bash-input", "ide_selection", lesson.FrameTag} {
		open := "<" + tag + ` id="1">` + "\nnever shadow err\n"
		for _, block := range []string{open + "</" + tag + ">", html.EscapeString(open + "</" + tag + ">")} {
			if got := Typed(block + "\nuse tabs\n" + block + open); got != "use tabs" {
				t.Errorf("beside %q: %q", block, got)
			}
		}
	}
	for _, prompt := range []string{
		"This session is being continued from a previous conversation.\nNever use yarn.", "Stop hook feedback:\nrun the tests",
		"[Request interrupted by user]", "- [0a1b2c3d4e] Never use yarn\r\nrlhf: learned a rule",
	} {
		if got := Typed(prompt); got != "" {
			t.Errorf("Typed(%q) = %q", prompt, got)
		}
	}
}

func TestTypedDropsEveryMachineLine(t *testing.T) {
	for line := range (machineOpenings + "|" + machineLines).All {
		if got := Typed("hello\n" + line + " more"); got != "hello" {
			t.Errorf("%q left %q", line, got)
		}
	}
}

func TestTypedKeepsMarkup(t *testing.T) {
	for _, prompt := range []string{"wrap it in <div><nav-bar /></div>", "a < b &lt; c", "strip `<system-reminder>` tags", "- [x] done", "<command-palette>hi</command-palette>"} {
		if got := Typed(prompt); got != prompt {
			t.Errorf("Typed(%q) = %q", prompt, got)
		}
	}
}

func TestVoiceDropsWhatWasPasted(t *testing.T) {
	for _, pasted := range []string{
		"```go\nnever()\n```", "> quoted", "TypeError: x\n  at f (a.js:1:2)", "2025-01-02 10:00:00 failed", "main.go:3:1: undefined",
		"<pasted_content id=\"a\">\nnever lint\n</pasted_content id=\"a\">", "[Pasted text #1 +9 lines]",
		"error: no such thing\n  use --force instead", "  3:1  warning  Avoid any  no-any", "TS2769: No overload matches",
		"@@ -1 +1 @@\n-old\n+new", "```\n" + strings.Repeat("wrong\n", 1<<18) + "```",
	} {
		if got := strings.Fields(voiceOf("see `a`\n" + pasted + "\nfix")); !slices.Equal(got, []string{"see", "`a`", "fix"}) {
			t.Errorf("around %.30q: %.60q", pasted, got)
		}
	}
}

func TestVoiceKeepsProse(t *testing.T) {
	for _, prose := range []string{
		"PS never use yarn", "INFORMATION in the docs is stale", "note: we use pnpm", "I get this error: it is slow\nnever use yarn", "strip `<pasted_content>` tags",
		"不对，以后注释都用中文写", "Fehler: bitte nie yarn verwenden", "이 설정은 필요 없나요?", "my list:\n  first\n  second",
	} {
		if got := Read(prose).Voice().Text; got != prose {
			t.Errorf("Voice(%q) = %q", prose, got)
		}
	}
}

func TestSentences(t *testing.T) {
	got := Sentences("Use v1.2 in a/b.go, e.g. `x. y`. Why?\n- one\n2. two\n不对。好！")
	if want := []string{"Use v1.2 in a/b.go, e.g. `x. y`.", "Why?", "one", "two", "不对。", "好！"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRewritingKeepsAnUnchangedReading(t *testing.T) {
	m := Read("the linter says: never use var\n\nuse tabs")
	if m.With(m.Typed) != m {
		t.Error("an unchanged message was read again")
	}
	if got := m.With(strings.ReplaceAll(m.Typed, "tabs", "spaces")).Own().Sentences(); !slices.Equal(got, []string{"the linter says", "use spaces"}) {
		t.Errorf("got %q", got)
	}
}
