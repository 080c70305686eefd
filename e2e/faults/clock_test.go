//go:build linux

package faults_test

import (
	"errors"
	"os"
	"testing"
	"time"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	_ "rlhf/internal/store/sqlite"
)

const year = 365 * 24 * time.Hour

// withClock does what a command would, on a clock that is off.
func (w *world) withClock(off time.Duration, says ...string) {
	w.Setenv("RLHF_HOME", w.home+"/rlhf")
	w.Setenv("RLHF_MODEL", "none")
	mem, err := app.Open(app.Options{Dir: w.project, Now: func() time.Time { return time.Now().Add(off) }})
	w.must(err)
	w.must(mem.CatchUp(w.Context(), app.Thorough))
	for _, text := range says {
		_, err := mem.Capturer.Record(w.Context(), lesson.Feedback{Signal: lesson.Negative, Text: text})
		w.must(err)
	}
	w.must(errors.Join(mem.Tidy(w.Context(), app.Thorough), mem.Close()))
}

func TestAJumpForwardArchivesNothingForGood(t *testing.T) {
	w := newWorld(t)
	w.withClock(-year, "The icon buttons lacked an aria-label in the checkout form")
	fresh := w.learn("The staging database is slow on Mondays")
	for _, rebuild := range []bool{false, true} {
		w.withClock(10 * year)
		w.contains(w.read(w.store("journal.jsonl")), `"archived"`)
		if rebuild {
			w.must(os.RemoveAll(w.store("index")))
		}
		if got := w.json("[#.id,#.status]", "list", "--all").Raw; w.json("#.id", "list").Raw != `["`+fresh+`"]` || w.json("#", "list", "--all").Int() != 2 {
			t.Errorf("want only %s back in use, and the old lesson archived: %s", fresh, got)
		}
	}
}

func TestTheLastWordStandsWhateverTheClockSays(t *testing.T) {
	for name, offs := range map[string][2]time.Duration{"was ahead": {year, 0}, "is behind": {0, -year}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.withClock(offs[0], "Always use yarn here")
			w.withClock(offs[1], yarnRule)
			if got := w.json("#.text", "list").Raw; got != `["`+yarnRule+`"]` {
				t.Errorf("in use: %s", got)
			}
			w.hooksLetPass()
		})
	}
}
