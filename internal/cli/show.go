package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/report"
	"rlhf/internal/words"
)

func newShowCmd(a *runner) *cobra.Command {
	gap := ""
	return a.forEachID(&cobra.Command{
		Use:         "show ID...",
		Annotations: agentReads(),
		Short:       "Show a lesson with its evidence and history",
		Example:     "  rlhf show 3fa9",
	}, perLesson{asGiven: always, do: func(ctx context.Context, mem *app.App, id string) error {
		detail, err := mem.Show(ctx, id)
		if err != nil {
			return err
		}
		return a.print(detail, func(w io.Writer) {
			fmt.Fprint(w, gap)
			gap = "\n"
			printLesson(w, detail.Entry)
			printEffect(w, detail.Effect)
			printEvidence(w, detail)
		})
	}})
}

func printLesson(w io.Writer, e memory.Entry) {
	status, salience := string(e.Status), twoPlaces(e.Salience)
	if e.Successor != "" {
		status += ", see " + e.Successor
	}
	if e.Status == lesson.Pending {
		status += fmt.Sprintf(" (no effect until `rlhf review keep %s`)", e.ID)
	}
	switch {
	case e.Pinned:
		salience += " (pinned)"
	case e.QuietSessions > 0:
		salience += fmt.Sprintf(" (lowered after %s with no repeat since it was last said)", words.Counted(e.QuietSessions, "session"))
	case !e.Fades():
		salience += " (a standing rule, which does not fade with time)"
	}
	fmt.Fprintf(w, "%s\n\n", words.OneLine(e.Text))
	for _, field := range [][2]string{
		{"id", e.ID}, {"mistake", e.Mistake}, {"guard", guardSummary(e.Lesson)},
		{"status", status}, {"overridden by", e.OverriddenBy}, {"type", string(e.Type)}, {"scene", e.Scene},
		{"tags", strings.Join(e.Tags, ", ")}, {"severity", string(e.Severity)}, {"salience", salience},
		{"source", string(e.Source)}, {"scope", string(e.Scope)},
		{"said", words.Counted(e.Evidence, "time") + ", last on " + localTime(e.LastSeen)},
	} {
		if field[1] != "" {
			row(w, field[0], field[1])
		}
	}
	printParticulars(w, e.Awaited(), e.Provenance(), e.Reach(), e.Guard.Particulars())
}

func printParticulars(w io.Writer, lists ...[]lesson.Particular) {
	for _, each := range slices.Concat(lists...) {
		row(w, each.Label, each.Text)
	}
}

// listParticulars writes indented lines, for where there is no table.
func listParticulars(w io.Writer, lists ...[]lesson.Particular) {
	for _, each := range slices.Concat(lists...) {
		fmt.Fprintf(w, "  %s: %s\n", each.Label, words.OneLine(each.Text))
	}
}

func printEffect(w io.Writer, e lesson.Effect) {
	row(w, "recalled in", cmp.Or(occurred(e.Recalled, "session"), "no session yet"))
	if e.Blocked.Count > 0 {
		row(w, "blocked", occurred(e.Blocked, "call"))
	}
	if e.SentBack.Count > 0 {
		row(w, "sent back", occurred(e.SentBack, "turn"))
	}
	if e.Unhelpful.Count > 0 {
		row(w, "unhelpful", occurred(e.Unhelpful, "time"))
	}
	if !e.GuardedFrom.IsZero() {
		row(w, "guarded since", localTime(e.GuardedFrom))
	}
	if e.Repeated.Count > 0 {
		row(w, "repeated", fmt.Sprintf("%s (%d since it was first recalled or enforced)", occurred(e.Repeated, "time"), e.RepeatedSince.Count))
	}
}

func printEvidence(w io.Writer, detail report.Detail) {
	if len(detail.Evidences) > 0 {
		fmt.Fprintln(w, "\nFeedback")
	}
	for _, feedback := range detail.Evidences {
		signal := string(feedback.Signal)
		if feedback.Source == lesson.FromAgent {
			signal += " (the agent's own)"
		}
		row(w, "", localTime(feedback.At), signal, words.Clip(feedback.Text, 300))
		if action, ok := feedback.Turn.LastAction(); ok {
			row(w, "", "", "after", words.Clip(action.Tool+" "+cmp.Or(action.Command, action.Path), 300))
		}
	}
	fmt.Fprintln(w, "\nHistory")
	for _, event := range detail.History {
		if event.Undone {
			event.Op += ", taken back"
		}
		row(w, "", localTime(event.At), string(event.Op)+" "+event.Successor)
	}
}

func localTime(at time.Time) string {
	if at.IsZero() {
		return "undated"
	}
	return at.Local().Format("2006-01-02 15:04 MST")
}
