package retry

import (
	"fmt"
	"testing"
	"time"

	"rlhf/internal/project"
)

func TestSightingsExpireAndAreBounded(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	add := func(now time.Time, fresh ...sighting) sightings {
		s, err := readSightings(project.Project{Root: "/p"}, now)
		if err == nil {
			err = s.add(fresh)
		}
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	many := []sighting{{Fix: "learned", At: start, Learned: true}}
	for i := range 2 * maxSightings {
		many = append(many, sighting{Fix: fmt.Sprint(i), Session: "a", At: start})
	}
	add(start, many...)
	add(start, sighting{Fix: "last", Session: "a", At: start})
	if s := add(start); len(s.all) != maxSightings+2 {
		t.Errorf("%d sightings are kept", len(s.all))
	}
	later := start.Add(keepFor + time.Hour)
	if _, elsewhere := add(later, sighting{Fix: "new", At: later}).of("last", "b"); elsewhere {
		t.Error("an expired sighting counts")
	}
	s := add(later)
	if !s.learned("learned") || len(s.all) != 2 {
		t.Errorf("after the sweep there are %v", s.all)
	}
}

func TestAFailureWaitsOnlyAWhile(t *testing.T) {
	file, now := pending(t.TempDir()+"/s.jsonl"), time.Now()
	if err := file.replace(failure{At: now.Add(-soon - time.Second)}, failure{At: now}); err != nil {
		t.Fatal(err)
	}
	if waiting, err := file.read(now); err != nil || len(waiting) != 1 {
		t.Errorf("%d failures wait, %v", len(waiting), err)
	}
}
