package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// scratch is a project and a HOME for tests that need more than a script can do.
type scratch struct {
	t         *testing.T
	dir, home string
	env       []string
}

func newScratch(t *testing.T) *scratch {
	t.Helper()
	return &scratch{t: t, dir: t.TempDir(), home: t.TempDir()}
}

func (s *scratch) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command("rlhf", args...) // TestMain puts it on the PATH
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(stdin)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "RLHF_HOME=" + s.home, "HF_HUB_OFFLINE=1"}, s.env...)
	return cmd
}

func (s *scratch) run(stdin string, args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := s.command(stdin, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Errorf("rlhf %v: %v\n%s", args, err, stderr.String())
	}
	return string(out)
}

func (s *scratch) hook(event, session, prompt string) string {
	s.t.Helper()
	payload, _ := json.Marshal(map[string]string{"hook_event_name": event, "session_id": session, "cwd": s.dir, "prompt": prompt})
	return s.run(string(payload), "hook", "claude")
}

func TestConcurrentWritersOnAnEmptyProjectLoseNothing(t *testing.T) {
	const writers = 50
	for name, write := range map[string]func(s *scratch, text string){
		"commands": func(s *scratch, text string) { s.run("", "down", text) },
		"hooks":    func(s *scratch, text string) { s.hook("UserPromptSubmit", text, text) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t)
			var all sync.WaitGroup
			for i := range writers {
				all.Go(func() { write(s, fmt.Sprintf("never edit src/part%d.go", i)) })
			}
			all.Wait()
			stats := s.run("", "stats", "--json")
			if got := gjson.Get(stats, "[feedback.total,lessons.total,log.invalid_lines]").Raw; got != "[50,50,0]" {
				t.Errorf("feedback, lessons and invalid lines are %s", got)
			}
		})
	}
}

func TestCallsSideBySideBringALessonOnce(t *testing.T) {
	s := newScratch(t)
	s.run(`{"text":"Handlers return problem documents.","within":["api/"]}`, "learn", "-")
	replies := make([]string, 4)
	var all sync.WaitGroup
	for i := range replies {
		payload, _ := json.Marshal(map[string]any{
			"hook_event_name": "PostToolUse", "session_id": "s1", "cwd": s.dir,
			"tool_name": "Read", "tool_input": map[string]string{"file_path": fmt.Sprintf("api/part%d.py", i)},
		})
		all.Go(func() { replies[i] = s.run(string(payload), "hook", "claude") })
	}
	all.Wait()
	if times := strings.Count(strings.Join(replies, ""), "problem documents"); times != 1 {
		t.Errorf("the lesson came %d times", times)
	}
}

func TestTheSameRecordFromManyProcessesIsStoredOnce(t *testing.T) {
	s := newScratch(t)
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() { s.run(`{"id":"one","feedback":"negative","context":"Never force push"}`, "ingest") })
	}
	all.Wait()
	if got := gjson.Get(s.run("", "stats", "--json"), "log.valid").Int(); got != 1 {
		t.Errorf("%d records", got)
	}
}

func TestStartUpTextFitsItsBudgetAndTheHostsCap(t *testing.T) {
	for name, sentence := range map[string]string{"English": "keep the ledger balanced, ", "Chinese": "发布前先检查数据库备份😀，"} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t)
			var lessons strings.Builder
			for i := range 500 {
				fmt.Fprintf(&lessons, "{\"text\":\"module_%d: %sEND\"}\n", i, strings.Repeat(sentence, 12))
			}
			first := gjson.Get(s.run(lessons.String(), "learn", "--json", "-"), "id").Str
			s.run("", "pin", first)
			for budget, limit := range map[string]int{"4000": 4400, "50000": 10_000} {
				s.env = []string{"RLHF_SESSION_BUDGET=" + budget}
				text := gjson.Get(s.hook("SessionStart", budget, ""), "hookSpecificOutput.additionalContext").Str
				// Claude Code counts UTF-16 units, of which an emoji takes two.
				if size := len(utf16.Encode([]rune(text))); size > limit || size < limit*3/4 || budget == "4000" && len([]rune(text)) > 4000 {
					t.Errorf("budget %s: %d units", budget, size)
				}
				_, notes, _ := strings.Cut(text, "\n- [")
				if !strings.HasPrefix(notes, first) || !strings.HasSuffix(text, "END\n</rlhf-notes>") || strings.Count(text, "\n- [") != strings.Count(text, "END") {
					t.Errorf("budget %s: the pinned lesson is not first, or a lesson or the frame is cut:\n%s", budget, text)
				}
			}
		})
	}
}

func TestHooksLeaveNoProcessBehind(t *testing.T) {
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		t.Skip("needs /proc to list processes")
	}
	s := newScratch(t)
	if err := exec.Command("git", "init", "-q", s.dir).Run(); err != nil {
		t.Fatal(err)
	}
	events := []string{"SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"}
	for i := range 200 {
		s.hook(events[i%len(events)], "s", "never use yarn here")
	}
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); strings.Contains(string(environment), s.home) {
			t.Errorf("%s is still running", filepath.Dir(path))
		}
	}
}
