package app

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	_ "rlhf/internal/store/sqlite"
)

// contents is all that a backup must carry.
type contents struct {
	Lessons  []lesson.Lesson
	History  [][]lesson.Event
	Feedback []lesson.Feedback
	Usages   map[string]lesson.Usage
}

func contentsOf(t *testing.T, s *App) (c contents) {
	err := errors.Join(s.Activity.Fold(t.Context()),
		s.Own.EachLesson(func(l lesson.Lesson) error { c.Lessons = append(c.Lessons, l); return nil }),
		s.Own.EachFeedback(func(f lesson.Feedback) error { c.Feedback = append(c.Feedback, f); return nil }))
	for _, l := range c.Lessons {
		history, historyErr := s.Own.History(l.ID)
		c.History, err = append(c.History, history), errors.Join(err, historyErr)
	}
	usages, usagesErr := s.Own.Usages()
	if c.Usages, err = usages, errors.Join(err, usagesErr); err != nil {
		t.Fatal(err)
	}
	return c
}

func liveAtRandom(t *testing.T, random *rand.Rand, s *App) {
	texts := []string{"Never use yarn", "Always use yarn", "Never edit dist/", "迁移之前一定要备份数据库", "Never print DB_PASSWORD=plum-Otter-7431"}
	for range 1 + random.IntN(5) {
		text := texts[random.IntN(len(texts))]
		_, recordErr := s.Capturer.Record(t.Context(), lesson.Feedback{Signal: lesson.Negative, Text: texts[random.IntN(len(texts))]})
		outcomes, err := s.Learn(t.Context(), memory.Proposal{Lesson: lesson.Lesson{Draft: lesson.Draft{Text: text}}})
		if err == nil && random.IntN(3) == 0 {
			_, err = s.Forget(t.Context(), outcomes[0].Lesson.ID)
		} else if err == nil {
			s.Activity.Note(lesson.Recalled, "session", outcomes[0].Lesson.ID)
		}
		if err := errors.Join(recordErr, err, s.Activity.Close()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBackupsRoundTrip(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	clock := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	open := func(t *testing.T) *App {
		s, err := Open(Options{Dir: t.TempDir(), Now: func() time.Time { clock = clock.Add(time.Second); return clock }})
		if err == nil {
			err = s.CatchUp(t.Context(), Thorough)
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
	restore := func(t *testing.T, from, into *App) contents {
		var file bytes.Buffer
		_, err := from.Exporter.Backup(&file)
		if err == nil {
			_, err = into.ImportBackup(t.Context(), bytes.NewReader(file.Bytes()), ImportOptions{})
		}
		if err != nil {
			t.Fatal(err)
		}
		return contentsOf(t, into)
	}
	property := func(t *testing.T, random *rand.Rand) {
		original, used := open(t), open(t)
		liveAtRandom(t, random, original)
		liveAtRandom(t, random, used)
		want, before := contentsOf(t, original), contentsOf(t, used)
		if got := restore(t, original, open(t)); !reflect.DeepEqual(got, want) {
			t.Fatalf("restored %+v, want %+v", got, want)
		}
		merged := restore(t, original, used)
		if len(merged.Feedback) != len(want.Feedback)+len(before.Feedback) || merged.evidence() != want.evidence()+before.evidence() {
			t.Fatalf("merging %+v into %+v gave %+v", want, before, merged)
		}
		if again := restore(t, original, used); !reflect.DeepEqual(again, merged) {
			t.Fatalf("a second import changed %+v to %+v", merged, again)
		}
		if back := restore(t, used, original); back.evidence() != merged.evidence() {
			t.Fatalf("importing back gave %+v, want the evidence of %+v", back, merged)
		}
	}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func (c contents) evidence() (sum int) {
	for _, l := range c.Lessons {
		sum += l.Evidence
	}
	return sum
}
