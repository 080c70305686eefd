package app

import (
	"errors"
	"fmt"
	"math"
	"os"
	"testing"
	"time"

	"rlhf/internal/host/specstory"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
	"rlhf/internal/store"
)

// watched is a memory with one lesson, and a clock that ticks when it is read.
type watched struct {
	*App
	t *testing.T
}

func watch(t *testing.T, l lesson.Lesson) watched {
	t.Helper()
	t.Setenv("RLHF_HOME", t.TempDir())
	now := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	s, err := Open(Options{Dir: t.TempDir(), Now: func() time.Time { now = now.Add(time.Millisecond); return now }})
	w := watched{s, t}
	w.must(err)
	t.Cleanup(func() { _ = s.Close() })
	l.Text, l.Status, l.Evidence, l.LastSeen = "Use pnpm", lesson.Active, 1, now
	l.FadesFrom = now
	w.record(lesson.Event{Op: lesson.OpCreated, Lesson: &l})
	return w
}

func (w watched) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w watched) record(ev lesson.Event) {
	ev.ID, ev.At = "a", w.Now()
	w.must(w.Own.Update(w.t.Context(), func(tx *store.Tx) error { _, err := tx.Record(ev); return err }))
}

func (w watched) sayAgain(source lesson.Source) *lesson.Restatement {
	again := &lesson.Restatement{Source: source, Count: 1, At: w.Now()}
	w.record(lesson.Event{Op: lesson.OpReinforced, Restated: again})
	return again
}

// recallIn recalls the lesson twice in each of some new sessions.
func (w watched) recallIn(sessions int) report.Detail {
	for range sessions {
		session := w.Now().String()
		w.Activity.Note(lesson.Recalled, session, "a")
		w.Activity.Note(lesson.Recalled, session, "a")
	}
	w.must(errors.Join(w.Activity.Close(), w.Tidy(w.t.Context(), Quick)))
	detail, err := w.Show(w.t.Context(), "a")
	w.must(err)
	return detail
}

func TestQuietSessionsFadeALessonUntilItIsRepeated(t *testing.T) {
	rule := lesson.Draft{Standing: true}
	for name, test := range map[string]struct {
		lesson lesson.Lesson
		// want is the salience after 4, 5 and 40 quiet sessions.
		want [3]float64
	}{
		"ordinary":  {lesson.Lesson{Strength: 0.8}, [3]float64{0.8, 0.6, 0.3375}},
		"rule":      {lesson.Lesson{Draft: rule, Strength: 0.8}, [3]float64{0.8, 0.6, 0.3375}},
		"weak rule": {lesson.Lesson{Draft: rule, Strength: 0.3}, [3]float64{0.3, 0.225, lesson.RecallFrom}},
		"pinned":    {lesson.Lesson{Pinned: true, Strength: 0.8}, [3]float64{1, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			w := watch(t, test.lesson)
			expect := func(d report.Detail, want float64) {
				t.Helper()
				if math.Abs(d.Salience-want) > 1e-4 || d.Status != lesson.Active {
					t.Errorf("%s with salience %v after %d sessions, want %v", d.Status, d.Salience, d.Recalled.Count, want)
				}
			}
			for i, sessions := range []int{4, 1, 35} {
				expect(w.recallIn(sessions), test.want[i])
			}
			before := w.recallIn(0)
			w.must(errors.Join(w.Own.Close(), os.RemoveAll(w.Own.Path(store.IndexDir)), w.CatchUp(t.Context(), Thorough)))
			if after := w.recallIn(0); len(after.History) != len(before.History) || after.Effect != before.Effect {
				t.Errorf("a new index gave %+v, want %+v", after, before)
			}
			w.sayAgain(lesson.FromUser)
			expect(w.recallIn(4), test.want[0])
			expect(w.recallIn(1), test.want[1])
		})
	}
}

func TestRepeatsAreTheUsersAndNotRetracted(t *testing.T) {
	w := watch(t, lesson.Lesson{Strength: 0.8, Guard: &lesson.Guard{State: lesson.GuardProposed}})
	w.sayAgain(lesson.FromUser)
	w.recallIn(2)
	w.sayAgain(lesson.FromAgent)
	w.record(lesson.Event{Op: lesson.OpRetracted, Restated: w.sayAgain(lesson.FromUser)})
	report, err := w.Report(w.t.Context(), 7)
	if w.must(err); len(report.NotWorking) != 0 {
		t.Fatalf("not working: %+v", report.NotWorking)
	}
	w.sayAgain(lesson.FromUser)
	report, err = w.Report(w.t.Context(), 7)
	w.must(err)
	l := report.NotWorking[0]
	if got := fmt.Sprint(l.SaidBefore, l.Recalled.Count, l.Repeated.Count, l.RepeatedSince.Count, " ", l.Next.Command); got != "2 2 2 1 rlhf guard enable a" {
		t.Errorf("got %s", got)
	}
}

func TestPastPromptsAreCountedOnce(t *testing.T) {
	w := watch(t, lesson.Lesson{Strength: 0.8})
	for range 3 {
		w.Activity.Note(lesson.Prompted, "live")
		w.Activity.Note(lesson.Prompted, "exported")
	}
	w.must(w.Activity.Close())
	yesterday := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -1)
	past := []report.PastPrompts{{Day: yesterday.AddDate(0, 0, 1), Host: "claude", Session: "live", Count: 4}, {Day: yesterday, Host: "claude", Session: "old", Count: 10}, {Day: yesterday, Host: specstory.Host, Session: "exported", Count: 3}}
	var logs [2][]byte
	for i := range logs {
		w.must(w.Activity.CountPrompts(t.Context(), past))
		report, err := w.Report(w.t.Context(), 7)
		if w.must(err); report.Totals.Prompts != 17 {
			t.Errorf("%d prompts, want 17", report.Totals.Prompts)
		}
		logs[i], err = os.ReadFile(w.Own.Path(store.ActivityLog))
		w.must(err)
	}
	if len(logs[0]) != len(logs[1]) {
		t.Error("the second count added to the log")
	}
}
