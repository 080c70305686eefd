package report

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

var firstMonday = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

// dailySessions makes one session a day.
func dailySessions(n, prompts int, corrections func(day int) int) (days []store.SessionDay) {
	for i := range n {
		days = append(days, store.SessionDay{Day: lesson.Day(firstMonday.AddDate(0, 0, i)), Session: fmt.Sprint(i), Prompts: prompts, Corrections: corrections(i)})
	}
	return days
}

func TestTrend(t *testing.T) {
	step := func(at, before, after int) func(int) int {
		return func(day int) int {
			if day < at {
				return before
			}
			return after
		}
	}
	for name, test := range map[string]struct {
		days []store.SessionDay
		want Direction
	}{
		"nothing":           {nil, TooLittleData},
		"unknown prompts":   {dailySessions(40, 0, step(20, 9, 0)), TooLittleData},
		"few prompts":       {dailySessions(40, 4, step(20, 4, 0)), TooLittleData},
		"few sessions":      {dailySessions(6, 100, step(3, 50, 0)), TooLittleData},
		"no corrections":    {dailySessions(40, 20, step(20, 0, 0)), NoClearChange},
		"a small drop":      {dailySessions(40, 20, step(20, 5, 4)), NoClearChange},
		"one awful session": {dailySessions(40, 100, step(1, 90, 0)), NoClearChange},
		"a large drop":      {dailySessions(40, 20, step(20, 6, 2)), Falling},
		"a large rise":      {dailySessions(40, 20, step(20, 2, 6)), Rising},
	} {
		if got := trend(test.days).Direction; got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
}

func TestBurstyNoiseIsRarelyATrend(t *testing.T) {
	random, claims := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		burst := func(int) int { return min(30, int(5*random.ExpFloat64())) }
		if trend(dailySessions(24, 30, burst)).Direction != NoClearChange {
			claims++
		}
	}
	if claims > 10 {
		t.Errorf("%d trends in 1000 histories that have none", claims)
	}
}

func TestSeries(t *testing.T) {
	days := dailySessions(16, 10, func(int) int { return 1 })
	days[15].Prompts = 0
	unit, weeks := series(days[1:], firstMonday.AddDate(0, 0, 1), firstMonday.AddDate(0, 0, 22))
	var got []string
	for _, w := range weeks {
		got = append(got, fmt.Sprintf("%s %d/%d+%d %t", w.Start, w.Corrections, w.Prompts, w.Unmatched, w.Rate != nil))
	}
	const want = "week[2026-03-03 6/60+0 true 2026-03-09 7/70+0 true 2026-03-16 1/10+1 false 2026-03-23 0/0+0 false]"
	if unit+fmt.Sprint(got) != want {
		t.Errorf("got %s%v, want %s", unit, got, want)
	}
}
