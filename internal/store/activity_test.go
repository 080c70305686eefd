package store

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

func foldAll(t *testing.T, s *Store, limit int) {
	t.Helper()
	must(t, s.Sync(t.Context()))
	for !s.ActivityFolded() {
		_, _, err := s.FoldActivity(t.Context(), limit)
		must(t, err)
	}
}

func TestActivitySumsDoNotDependOnBatchesOrTheIndex(t *testing.T) {
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	s := open(t, t.TempDir())
	records := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) lesson.Activity {
		return lesson.Activity{
			Kind:    rapid.SampledFrom([]lesson.ActivityKind{lesson.Prompted, lesson.Recalled, lesson.Blocked, lesson.Counted}).Draw(t, "kind"),
			At:      start.Add(time.Duration(rapid.IntRange(0, 72).Draw(t, "hour")) * time.Hour),
			Session: fmt.Sprint(rapid.IntRange(0, 30).Draw(t, "session")), Lessons: []string{"a"}, Prompts: rapid.IntRange(1, 3).Draw(t, "prompts"),
		}
	}), 300, 300).Example(1)
	sessions := map[string]bool{}
	for _, record := range records {
		if record.Kind == lesson.Recalled {
			sessions[record.Session] = true
		}
	}
	must(t, s.AppendActivity(records))
	sums := func(limit int) (lesson.Usage, []SessionDay) {
		foldAll(t, s, limit)
		usage, err := s.Usage("a")
		must(t, err)
		days, err := s.SessionDays(start)
		must(t, err)
		must(t, s.Close())
		must(t, os.RemoveAll(s.Path(IndexDir)))
		s = open(t, s.Dir())
		return usage, days
	}
	usage, days := sums(7)
	if usage.Recalled.Count != len(sessions) {
		t.Errorf("recalled in %d sessions, want %d", usage.Recalled.Count, len(sessions))
	}
	if again, daysAgain := sums(1000); again != usage || !reflect.DeepEqual(days, daysAgain) {
		t.Errorf("rebuilt %v %v, want %v %v", again, daysAgain, usage, days)
	}
}

func TestDamagedActivityCostsItsLineUntilMended(t *testing.T) {
	const good = `{"v":1,"kind":"blocked","at":"2026-03-01T00:00:00Z","lessons":["a"]}`
	s := open(t, t.TempDir())
	check := func(blocks int, want []Damage) {
		t.Helper()
		foldAll(t, s, 100)
		usage, err := s.Usage("a")
		must(t, err)
		damage, err := s.Damage()
		must(t, err)
		if usage.Blocked.Count != blocks || !reflect.DeepEqual(damage, want) {
			t.Errorf("%d blocks and damage %v, want %d and %v", usage.Blocked.Count, damage, blocks, want)
		}
	}
	must(t, jsonl.Note(s.Path(ActivityLog), []byte("\uFEFF"+good+"\r\n\r\n"+good[:20])))
	check(1, []Damage{{ActivityLog, 3}})
	must(t, jsonl.Note(s.Path(ActivityLog), []byte(good+"\n")))
	check(2, []Damage{{ActivityLog, 3}})
	must(t, os.WriteFile(s.Path(ActivityLog), []byte(good), 0o600))
	check(1, nil)
}

func TestActivityMakesNoStore(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "memory"))
	must(t, s.AppendActivity([]lesson.Activity{{Kind: lesson.Prompted}}))
	if s.Exists() {
		t.Error("the store was made")
	}
}

func TestEveryPassTakesBackOneBlock(t *testing.T) {
	start := time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	s := open(t, t.TempDir())
	var records []lesson.Activity
	var want lesson.Occurrences
	for i, approved := range rapid.SliceOfN(rapid.Bool(), 4*maxOpen, 4*maxOpen).Example(1) {
		ask := lesson.Activity{Kind: lesson.Blocked, Mode: lesson.Ask, At: start.Add(time.Duration(i) * time.Minute), Lessons: []string{"a", "b"}}
		pass := lesson.Activity{Kind: lesson.Passed, At: ask.At, Lessons: ask.Lessons}
		if records = append(records, ask); approved {
			records = append(records, pass, pass)
		} else {
			want.Add(1, ask.At)
		}
	}
	must(t, s.AppendActivity(records))
	foldAll(t, s, 7)
	usage, err := s.Usage("b")
	must(t, err)
	days, err := s.SessionDays(start)
	must(t, err)
	if usage.Blocked != want || days[0].Blocks+days[1].Blocks != want.Count || days[0].BlocksBy["a"] != days[0].Blocks {
		t.Errorf("got %v and %v, want %v", usage.Blocked, days, want)
	}
}
