package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"rlhf/internal/lesson"
)

func TestMostSalientMissesNone(t *testing.T) {
	random, now := rand.New(rand.NewPCG(1, 2)), time.Unix(1_800_000_000, 0)
	s := open(t, t.TempDir())
	var events []lesson.Event
	var all []float64
	for id := range 100 {
		ev := created(fmt.Sprint("l", id), "Text")
		l := ev.Lesson
		l.Strength, l.Standing, l.Pinned = random.Float64(), random.IntN(2) == 0, random.IntN(20) == 0
		l.FadesFrom = now.Add(-time.Duration(random.IntN(200)) * time.Hour)
		events, all = append(events, ev), append(all, -l.Salience(now))
	}
	write(t, s, events...)
	slices.Sort(all)
	for limit := range len(all) {
		found, err := s.MostSalient("", limit, now)
		must(t, err)
		var got []float64
		for _, l := range found {
			got = append(got, -l.Salience(now))
		}
		if slices.Sort(got); len(got) < limit || !slices.Equal(got[:limit], all[:limit]) {
			t.Fatalf("the first %d: got %v, want %v", limit, got, all[:limit])
		}
		listed, err := s.BySalience(limit, now)
		must(t, err)
		got = nil
		for _, each := range listed {
			l, err := s.Lesson(each.ID)
			must(t, err)
			got = append(got, -l.Salience(now))
		}
		if !slices.Equal(got, all[:limit]) {
			t.Fatalf("the first %d in order: got %v, want %v", limit, got, all[:limit])
		}
	}
}
