package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

func TestCodeOnlyLeavesOutCommentsAndStrings(t *testing.T) {
	check := lesson.Check{Kind: lesson.ContentCheck, Pattern: `\bbad\b`, CodeOnly: true}
	for name, c := range map[string]struct {
		text  string
		lines []int
	}{
		"a.ts":  {"// bad\n/* bad\nbad */ ok\n'bad \\' bad'\n`bad\n${bad}`\nx = /'/; bad\n\"http://x\"; bad", []int{6, 7, 8}},
		"a.py":  {"# bad\n'''it's\nbad'''\nbad # it's\n\"#\"; bad", []int{4, 5}},
		"a.go":  {"`bad\\`; bad\n'\"'; bad\n\"bad\"", []int{1, 2}},
		"a.rs":  {"fn f<'a>(bad: &'a str)\n\"x\nbad\"", []int{1}},
		"a.sh":  {"echo $# bad\n# bad", []int{1}},
		"a.sql": {"-- bad\r\nbad\r\n'bad'", []int{2}},
		"a.xyz": {"# bad", []int{1}},
	} {
		var got []int
		for _, line := range BrokenLines(check, name, "", c.text) {
			got = append(got, line.Number)
		}
		if !slices.Equal(got, c.lines) {
			t.Errorf("%s: lines %v, want %v", name, got, c.lines)
		}
	}
}

func TestOnlyANewLineIsBroken(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"bad", " ", "\n", "\r\n", `"`, "'", "`", `\`, "//", "/*", "*/", "#", "${", "}", `"""`, "İ"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		name := rapid.SampledFrom([]string{"a.ts", "a.py", "a.go", "a.sh"}).Draw(t, "name")
		check := lesson.Check{Text: "bad", CodeOnly: true, IgnoreCase: true}
		if got := BrokenLines(check, name, text, text); got != nil {
			t.Fatalf("no change breaks %v", got)
		}
		if got := BrokenLines(check, name, text, "bad()\n"+text); !slices.Equal(got, []Line{{1, "bad()"}}) {
			t.Fatalf("a new first line breaks %v", got)
		}
	})
}

func TestAFragmentIsJudgedInItsFile(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.py"), []byte("'''\nusage\n'''\nwork()\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	g := guardOf(lesson.Check{Kind: lesson.ContentCheck, Text: "print(", CodeOnly: true})
	for removed, want := range map[string]bool{"usage": false, "work()": true, "not there": true} {
		call := tool.Call{Files: []tool.File{{Path: "a.py", Access: lesson.Modify, Removed: removed, Added: "print(x)"}}}
		if _, got := Trips(g, Analyse(call, root), nil); got != want {
			t.Errorf("in place of %q: tripped = %v", removed, got)
		}
	}
}

func TestATrailingClosureIsACall(t *testing.T) {
	check := lesson.Check{Kind: lesson.ContentCheck, Text: "runBlocking("}
	for name, want := range map[string]int{"a.kt": 1, "a.go": 0} {
		if got := BrokenLines(check, name, "", "runBlocking { work() }"); len(got) != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
