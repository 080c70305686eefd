package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/install"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
	"rlhf/internal/words"
)

// reportedLessons is how many lessons a list shows; JSON has them all.
const reportedLessons = 15

func newReportCmd(a *runner) *cobra.Command {
	days := 90
	cmd := &cobra.Command{
		Use:         "report",
		Annotations: agentReads(),
		Short:       "Show whether you correct your agent less, and which lessons don't hold",
		Example: `  rlhf report
  rlhf report --days 14 --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(cmd *cobra.Command, _ []string, mem *app.App) error {
			r, err := mem.Report(cmd.Context(), days)
			if err != nil {
				return err
			}
			return a.print(r, func(w io.Writer) {
				printRates(w, r, install.SetUp(mem.Project))
				printStopping(w, r)
				printEffects(w, r)
				printNotWorking(w, r)
				printUnhelpful(w, r)
				printIgnoredRules(w, r)
			})
		}),
	}
	cmd.Flags().Var((*positive)(&days), "days", "look back `N` days")
	return cmd
}

func printRates(w io.Writer, r report.Report, setUp bool) {
	fmt.Fprintf(w, "Corrections in the last %s (%s to %s, UTC)\n", words.Counted(r.Days, "day"), r.From, r.To)
	if len(r.Series) == 0 {
		fmt.Fprintln(w, "  No prompts were counted in that time.")
		if !setUp {
			row(w, "", "rlhf init", "counts them from now on, as you work")
		}
		row(w, "", "rlhf backfill", "counts those of your past sessions")
		return
	}
	figures := func(name string, f report.Figures) {
		row(w, "", name, f.Prompts, f.Corrections, rate(f), f.Blocks)
	}
	row(w, "", map[string]string{"day": "DAY", "week": "WEEK FROM"}[r.Unit], "PROMPTS", "CORRECTIONS", "PER 100 PROMPTS", "CALLS BLOCKED")
	tooFew := false
	for _, period := range r.Series {
		if period.Figures != (report.Figures{}) {
			figures(period.Start, period.Figures)
			tooFew = tooFew || period.Rate == nil
		}
	}
	figures("total", r.Totals)
	fmt.Fprintf(w, "\n  %s\n", describeTrend(r.Trend))
	if tooFew {
		fmt.Fprintf(w, "  A rate needs %d prompts; \"-\" marks fewer.\n", report.MinRatePrompts)
	}
	if n := r.Totals.Unmatched; n > 0 {
		fmt.Fprintf(w, "  Left out: %s from sessions whose prompts were not counted; `rlhf backfill` counts them.\n", words.Counted(n, "correction"))
	}
	if n := r.Totals.SentBack; n > 0 {
		fmt.Fprintf(w, "  Guards also sent the agent back to work %s.\n", words.Counted(n, "time"))
	}
	if n := r.Totals.Unparsed; n > 0 {
		fmt.Fprintf(w, "  %s did not parse, and passed the guards unchecked.\n", words.Counted(n, "shell command"))
	}
}

func rate(f report.Figures) string {
	if f.Rate == nil {
		return "-"
	}
	return fmt.Sprintf("%.0f", *f.Rate)
}

func describeTrend(t report.Trend) string {
	if t.Direction == report.TooLittleData {
		return fmt.Sprintf("Too early for a trend: that takes %d prompts in %d sessions, and as many again on later days.", report.MinTrendPrompts, report.MinTrendSessions)
	}
	verdict, gap := "Corrections are "+string(t.Direction), "more than"
	if t.Direction == report.NoClearChange {
		verdict, gap = "No clear change", "within"
	}
	return fmt.Sprintf("%s: %s per 100 prompts before %s (%d in %d), and %s since (%d in %d).\n  The gap is %s what chance explains (%d standard errors, measured between sessions).",
		verdict, rate(t.Earlier.Figures), t.Later.Start, t.Earlier.Corrections, t.Earlier.Prompts,
		rate(t.Later.Figures), t.Later.Corrections, t.Later.Prompts, gap, report.TrendErrors)
}

func printStopping(w io.Writer, r report.Report) {
	if len(r.Stopping) == 0 {
		return
	}
	fmt.Fprintf(w, "\nCalls blocked in the last %s, under each guard that blocked them\n", words.Counted(r.Days, "day"))
	for _, s := range r.Stopping[:min(len(r.Stopping), reportedLessons)] {
		text := words.Clip(s.Text, 60)
		if s.Fate() != "" {
			text = "(" + s.Fate() + ") " + text
		}
		row(w, "", s.ID, s.Calls, text)
	}
	printRest(w, r.Stopping)
}

func printEffects(w io.Writer, r report.Report) {
	fmt.Fprintln(w, "\nLessons in use, over all time, before and since they were first recalled or enforced")
	if len(r.Lessons) > 0 {
		row(w, "", "ID", "SAID BEFORE", "SESSIONS RECALLED", "CALLS BLOCKED", "SAID SINCE", "LESSON")
	} else if r.Untried == 0 {
		fmt.Fprintln(w, "  None yet. Correct your agent, or run `rlhf learn TEXT`.")
	}
	for _, l := range r.Lessons[:min(len(r.Lessons), reportedLessons)] {
		since := fmt.Sprint(l.RepeatedSince.Count)
		if l.InUseFrom.IsZero() {
			since = "-"
		}
		row(w, "", l.ID, l.SaidBefore, l.Recalled.Count, l.Blocked.Count, since, words.Clip(l.Text, 60))
	}
	printRest(w, r.Lessons)
	if r.Untried > 0 {
		fmt.Fprintf(w, "  Not yet recalled in any session: %s.\n", words.Counted(r.Untried, "lesson"))
	}
}

func printNotWorking(w io.Writer, r report.Report) {
	if len(r.Lessons) == 0 {
		return
	}
	fmt.Fprintf(w, "\nStill not working in the last %s\n", words.Counted(r.Days, "day"))
	if len(r.NotWorking) == 0 {
		fmt.Fprintln(w, "  Nothing seen. A repeat is left out once its lesson has a new guard, or has held since.")
	}
	for _, l := range r.NotWorking[:min(len(r.NotWorking), reportedLessons)] {
		fmt.Fprintf(w, "  %s  %s\n", l.ID, words.Clip(words.OneLine(l.Text), 100))
		fmt.Fprintf(w, "    said again %s\n", occurred(l.Lapses, "time"))
		fmt.Fprintf(w, "    %s: %s\n", l.Next.Why, l.Next.Command)
	}
	printRest(w, r.NotWorking)
}

func printUnhelpful(w io.Writer, r report.Report) {
	marked := slices.DeleteFunc(slices.Clone(r.Lessons), func(l report.LessonReport) bool { return l.Unhelpful.Count == 0 })
	slices.SortStableFunc(marked, func(a, b report.LessonReport) int { return b.Unhelpful.Count - a.Unhelpful.Count })
	if len(marked) > 0 {
		fmt.Fprintln(w, "\nMarked as unhelpful, over all time (see `rlhf why ID`)")
	}
	for _, l := range marked[:min(len(marked), reportedLessons)] {
		row(w, "", l.ID, occurred(l.Unhelpful, "time"), words.Clip(l.Text, 60))
	}
	printRest(w, marked)
}

func printIgnoredRules(w io.Writer, r report.Report) {
	if len(r.IgnoredRules) > 0 {
		fmt.Fprintf(w, "\nWritten rules that you had to repeat in the last %s (see `rlhf rules`)\n", words.Counted(r.Days, "day"))
	}
	for _, rule := range r.IgnoredRules[:min(len(r.IgnoredRules), reportedLessons)] {
		fmt.Fprintf(w, "  %s  %s:%d  %s\n", rule.ID, words.OneLine(rule.File), rule.Line, words.Clip(rule.Text, 100))
		fmt.Fprintf(w, "    %s; said again %s\n", rule.State, occurred(rule.Repeated, "time"))
	}
	printRest(w, r.IgnoredRules)
}

func printRest[T any](w io.Writer, lessons []T) {
	if rest := len(lessons) - reportedLessons; rest > 0 {
		fmt.Fprintf(w, "  And %d more, which --json lists.\n", rest)
	}
}

// occurred is empty for what never happened.
func occurred(o lesson.Occurrences, noun string) string {
	if o.Count == 0 {
		return ""
	}
	return words.Counted(o.Count, noun) + ", last on " + localTime(o.Last)
}
