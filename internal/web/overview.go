package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"rlhf/internal/app"
	"rlhf/internal/install"
	"rlhf/internal/report"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

const (
	defaultDays = 90
	// topRows is the length of each list on the overview.
	topRows = 6
)

type overviewPage struct {
	report.Report
	// SetUp is only looked up for a period with no prompts, whose page says how to get some.
	SetUp            bool
	Verdict, Basis   string
	Periods          []int
	Active           int
	Chart            chart
	Stopped          topList[report.Stopper]
	Repeated         topList[report.LessonReport]
	Scenes, Outcomes topList[slice]
}

func overview(r *http.Request, mem *app.App) (reply, error) {
	periods := []int{14, 30, defaultDays, 365}
	days, _ := strconv.Atoi(r.FormValue("days"))
	if !slices.Contains(periods, days) {
		days = defaultDays
	}
	report, err := mem.Report(r.Context(), days)
	if err != nil {
		return reply{}, err
	}
	whole := r.FormValue("all")
	page := overviewPage{
		Report: report, Periods: periods, Active: len(report.Lessons) + report.Untried, Chart: newChart(report),
		SetUp:    report.Totals.Prompts == 0 && install.SetUp(mem.Project),
		Stopped:  top("stopped", report.Stopping, whole, days),
		Repeated: top("repeated", report.NotWorking, whole, days),
		Scenes:   top("scenes", breakdown(report.Feedback.ByScene), whole, days),
		Outcomes: top("outcomes", breakdown(report.Feedback.ByOutcome), whole, days),
	}
	page.Verdict, page.Basis = verdict(report.Trend)
	if report.Totals.Prompts == 0 {
		page.Verdict = fmt.Sprintf("No prompts were counted in the last %d days.", days)
	}
	return reply{Template: "overview", Title: "Overview", Data: page}, nil
}

// verdict answers "is my agent getting better?", and claims no more than the trend does.
func verdict(t report.Trend) (sentence, basis string) {
	change := fmt.Sprintf("from %s to %s per 100 prompts.", rate(t.Earlier.Figures), rate(t.Later.Figures))
	halves := fmt.Sprintf("%s before %s, against %s since. ", words.Counted(t.Earlier.Prompts, "prompt"), day(t.Later.Start), number(t.Later.Prompts))
	const beyondChance = "The gap is more than chance explains, but it does not name a cause: the work, the model and your habits change too."
	switch t.Direction {
	case report.Falling:
		return "It looks that way: corrections fell " + change, halves + beyondChance
	case report.Rising:
		return "It does not look that way: corrections rose " + change, halves + beyondChance
	case report.NoClearChange:
		return "No clear change: corrections went " + change, halves + "The gap is within what chance explains."
	}
	return "It is too early to tell.", fmt.Sprintf("A trend takes %d prompts in %d sessions, and as many again on later days.",
		report.MinTrendPrompts, report.MinTrendSessions)
}

// topList is the head of a list, with a link to all of it if there is more.
type topList[T any] struct {
	Rows  []T
	Total int
	More  string
}

// top cuts a list short, unless it is the one that was asked for whole.
func top[T any](name string, rows []T, whole string, days int) topList[T] {
	if name == whole || len(rows) <= topRows {
		return topList[T]{Rows: rows}
	}
	return topList[T]{rows[:topRows], len(rows), fmt.Sprintf("/?days=%d&all=%s#%[2]s", days, name)}
}

// slice is one row of a breakdown. Blame and Praise are fractions of the longest row.
type slice struct {
	Name string
	store.Counts
	Blame, Praise float64
}

func breakdown(counts map[string]store.Counts) (rows []slice) {
	for name, c := range counts {
		if c.Negative+c.Positive > 0 {
			rows = append(rows, slice{Name: cmp.Or(name, "unlabelled"), Counts: c})
		}
	}
	length := func(s slice) int { return s.Negative + s.Positive }
	slices.SortFunc(rows, func(a, b slice) int { return cmp.Or(length(b)-length(a), cmp.Compare(a.Name, b.Name)) })
	for i, row := range rows {
		longest := float64(length(rows[0]))
		rows[i].Blame, rows[i].Praise = float64(row.Negative)/longest, float64(row.Positive)/longest
	}
	return rows
}

// SharedBlocks reports whether the guards' counts add up to more than the calls.
func (p overviewPage) SharedBlocks() bool {
	listed := 0
	for _, s := range p.Stopping {
		listed += s.Calls
	}
	return listed > p.Totals.Blocks
}
