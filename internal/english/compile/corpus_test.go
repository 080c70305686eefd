package compile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/english/distill"
	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// learn returns the enforced guards that a typed message makes.
func learn(text string) []lesson.Guard {
	var guards []lesson.Guard
	for _, draft := range distill.Prompt(english.Read(text), lesson.Turn{}) {
		if g := compile.Guard(compile.Input{Text: draft.Text, Message: text}); g != nil && g.State == lesson.GuardOn {
			guards = append(guards, *g)
		}
	}
	return guards
}

// stopped reads a call as the corpus writes it: "@PATH TEXT" is an edit, "<PATH"
// a read, "STOP" the end of a turn, and anything else a command.
func stopped(guards []lesson.Guard, written, root string) bool {
	call := tool.Call{Dir: root, Command: written}
	switch path, added, _ := strings.Cut(written[1:], " "); written[0] {
	case '@':
		call = tool.Call{Dir: root, Files: []tool.File{{Path: path, Access: lesson.Modify, Added: added}}}
	case '<':
		call = tool.Call{Dir: root, Files: []tool.File{{Path: path, Access: lesson.Read}}}
	}
	for _, g := range guards {
		_, tripped := guard.Trips(g, guard.Analyse(call, root), nil)
		if written == "STOP" {
			_, tripped = guard.Unmet(g, nil)
		}
		if tripped {
			return true
		}
	}
	return false
}

// Each line of a corpus is "correction ¦ calls to stop ¦ calls to allow". With
// no calls, the correction must make no enforced guard. No call is ever run.
func TestCorrections(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no corpus")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { scoreCorpus(t, file) })
	}
}

func scoreCorpus(t *testing.T, file string) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	var caught, violations, nearMisses, uncheckable int
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), " ¦ ")
		guards := learn(fields[0])
		if len(fields) == 1 {
			if uncheckable++; len(guards) > 0 {
				t.Errorf("%q made a guard: %s", fields[0], guard.Describe(guards[0]))
			}
			continue
		}
		for call := range strings.SplitSeq(fields[1], " · ") {
			if violations++; stopped(guards, call, root) {
				caught++
			} else {
				t.Logf("%q let %q pass: %s", fields[0], call, diagnose(fields[0], guards))
			}
		}
		for call := range strings.SplitSeq(fields[2], " · ") {
			if nearMisses++; stopped(guards, call, root) {
				t.Errorf("%q stopped %q", fields[0], call)
			}
		}
	}
	t.Logf("stopped %d of %d violations; %d near misses; %d uncheckable", caught, violations, nearMisses, uncheckable)
	if caught*10 < violations*9 {
		t.Error("under 90% of violations were stopped")
	}
}

func diagnose(text string, guards []lesson.Guard) string {
	if len(guards) > 0 {
		return guard.Describe(guards[0])
	}
	if g := compile.Guard(compile.Input{Text: text}); g != nil {
		return fmt.Sprintf("alone it is %s, %s", g.State, guard.Describe(*g))
	}
	return "no guard"
}
