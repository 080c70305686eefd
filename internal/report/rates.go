package report

import (
	"math"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// What a rate and a trend need before they are claimed.
const (
	// MinRatePrompts is the least number of prompts that gets a rate.
	MinRatePrompts = 50
	// MinTrendPrompts and MinTrendSessions hold for each half of the period.
	MinTrendPrompts  = 100
	MinTrendSessions = 10
	// TrendErrors is how many standard errors apart the halves must be.
	TrendErrors = 3

	// dailyUpTo is the longest series that goes by day.
	dailyUpTo = 14 * 24 * time.Hour
)

// Figures count what happened in some sessions.
type Figures struct {
	// Sessions are those whose prompts are known.
	Sessions int `json:"sessions"`
	Prompts  int `json:"prompts"`
	// Corrections are the negative feedback typed in those sessions, and
	// Unmatched is that typed in others, which no rate includes.
	Corrections int `json:"corrections"`
	Unmatched   int `json:"unmatched_corrections"`
	// Rate is corrections per hundred prompts, or nil if the prompts are too few.
	Rate *float64 `json:"rate"`
	// Blocks counts the calls that guards kept from running, and SentBack the
	// turns that they kept from ending.
	Blocks   int `json:"blocks"`
	SentBack int `json:"sent_back"`
	// Unparsed counts the commands that passed the guards unchecked.
	Unparsed int `json:"unparsed"`
}

// Period is a day or a week, named by its first day.
type Period struct {
	Start string `json:"start"`
	Figures
}

// Direction is what can be said of the rate of corrections.
type Direction string

// The directions.
const (
	TooLittleData Direction = "too_little_data"
	NoClearChange Direction = "no_clear_change"
	Falling       Direction = "falling"
	Rising        Direction = "rising"
)

// Trend compares the earlier half of the prompts with the later.
type Trend struct {
	Direction Direction `json:"direction"`
	Earlier   Period    `json:"earlier"`
	Later     Period    `json:"later"`
}

func sum(days []store.SessionDay) (f Figures) {
	sessions := map[string]bool{}
	for _, d := range days {
		f.Blocks += d.Blocks
		f.SentBack += d.SentBack
		f.Unparsed += d.Unparsed
		if d.Prompts == 0 {
			f.Unmatched += d.Corrections
			continue
		}
		sessions[d.Session] = true
		f.Prompts += d.Prompts
		f.Corrections += d.Corrections
	}
	if f.Sessions = len(sessions); f.Prompts >= MinRatePrompts {
		rate := 100 * float64(f.Corrections) / float64(f.Prompts)
		f.Rate = &rate
	}
	return f
}

// series groups days, which are in order. Weeks start on Monday.
func series(days []store.SessionDay, from, today time.Time) (unit string, periods []Period) {
	unit, periods = "day", []Period{}
	if len(days) == 0 {
		return unit, periods
	}
	start, step := from, 1
	if first, err := time.Parse(time.DateOnly, days[0].Day); err == nil {
		start = first
	}
	if today.Sub(start) >= dailyUpTo {
		unit, step, start = "week", 7, start.AddDate(0, 0, -(int(start.Weekday())+6)%7)
	}
	for ; !start.After(today); start = start.AddDate(0, 0, step) {
		n, end := 0, lesson.Day(start.AddDate(0, 0, step))
		for n < len(days) && days[n].Day < end {
			n++
		}
		periods = append(periods, Period{max(lesson.Day(start), lesson.Day(from)), sum(days[:n])})
		days = days[n:]
	}
	return unit, periods
}

func trend(days []store.SessionDay) Trend {
	cut := middle(days)
	if cut == 0 {
		return Trend{Direction: TooLittleData}
	}
	earlier, later := sum(days[:cut]), sum(days[cut:])
	t := Trend{NoClearChange, Period{days[0].Day, earlier}, Period{days[cut].Day, later}}
	if min(earlier.Prompts, later.Prompts) < MinTrendPrompts || min(earlier.Sessions, later.Sessions) < MinTrendSessions {
		t.Direction = TooLittleData
		return t
	}
	margin := TrendErrors * 100 * math.Sqrt(variance(days[:cut], earlier)+variance(days[cut:], later))
	if change := *later.Rate - *earlier.Rate; change > margin {
		t.Direction = Rising
	} else if change < -margin {
		t.Direction = Falling
	}
	return t
}

// middle returns the start of the day that splits the prompts most evenly, or
// 0 if they are all on one day.
func middle(days []store.SessionDay) (cut int) {
	total, before := sum(days).Prompts, 0
	best := total
	for i, d := range days {
		if gap := max(2*before-total, total-2*before); gap < best && d.Day != days[i-1].Day {
			cut, best = i, gap
		}
		before += d.Prompts
	}
	return cut
}

// variance is that of corrections per prompt. They come in bursts, so it is
// measured between sessions, and is never taken to be less than a count's own.
func variance(days []store.SessionDay, f Figures) float64 {
	prompts, n := float64(f.Prompts), float64(f.Sessions)
	excess := map[string]float64{}
	for _, d := range days {
		if d.Prompts > 0 {
			excess[d.Session] += float64(d.Corrections) - float64(d.Prompts)*float64(f.Corrections)/prompts
		}
	}
	var squares float64
	for _, e := range excess {
		squares += e * e
	}
	return max(squares*n/(n-1), float64(f.Corrections), 1) / (prompts * prompts)
}
