package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"rlhf/internal/app"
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
	Empty              bool
	Verdict, Basis     string
	Periods            []int
	Active             int
	Chart              chart
	Stopping, Repeated []report.LessonReport
	Scenes, Outcomes   []slice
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
	page := overviewPage{
		Report: report, Periods: periods, Active: len(report.Lessons) + report.Untried,
		Chart: newChart(report), Stopping: top(mostBlocking(report.Lessons)), Repeated: top(report.NotWorking),
		Scenes: breakdown(report.Feedback.ByScene), Outcomes: breakdown(report.Feedback.ByOutcome),
	}
	page.Empty = page.Active == 0 && report.Feedback.Total == 0 && len(report.Series) == 0
	page.Verdict, page.Basis = verdict(report.Trend)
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

func top[T any](rows []T) []T { return rows[:min(len(rows), topRows)] }

func mostBlocking(lessons []report.LessonReport) (blocking []report.LessonReport) {
	for _, l := range lessons {
		if l.Blocked.Count > 0 {
			blocking = append(blocking, l)
		}
	}
	slices.SortStableFunc(blocking, func(a, b report.LessonReport) int { return b.Blocked.Count - a.Blocked.Count })
	return blocking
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
	return top(rows)
}
