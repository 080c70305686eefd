package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/guard"
	"rlhf/internal/host/specstory"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/words"
)

func newBackfillCmd(a *runner) *cobra.Command {
	var options backfill.Options
	cmd := &cobra.Command{
		Use:   "backfill [PATH...]",
		Short: "Learn from your past sessions",
		Long: `Learn from what you told your agent before rlhf was listening: this project's
transcripts and SpecStory histories, or the files and folders that you name.

Lessons are dated from the sessions. Running it again adds only what is new.`,
		Example: `  rlhf backfill --dry-run
  rlhf backfill --all --since 30d
  rlhf backfill .specstory/history`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options.Paths = paths
			return a.runBackfill(cmd.Context(), options)
		},
	}
	cmd.Flags().BoolVar(&options.All, "all", false, "every project, each into its own store")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would be learned, and change nothing")
	cmd.Flags().Func("since", "only what was said since `WHEN`: a date such as 2026-03-31, or an age such as 30d", func(text string) (err error) {
		options.Since, err = backfill.ParseSince(text, time.Now())
		return err
	})
	return cmd
}

func (a *runner) runBackfill(ctx context.Context, options backfill.Options) error {
	options.Dir, options.Progress = a.dir, newProgress(a.Err).report
	report, err := app.Backfill(ctx, options)
	if err != nil {
		return err
	}
	a.sayLeftOut(report)
	if err := a.print(report, func(w io.Writer) { printBackfill(w, report) }); err != nil {
		return err
	}
	for _, failure := range report.Failures {
		a.say("rlhf: %s", words.OneLine(failure))
	}
	if len(report.Failures) > 0 {
		a.say("fix that and run it again; nothing is learned twice")
		return errReported
	}
	return nil
}

func (a *runner) sayLeftOut(report backfill.Report) {
	for _, root := range report.Gone {
		a.say("skipped %s: the folder is gone", words.OneLine(root))
	}
	for _, root := range report.Elsewhere {
		a.say("left out what was said in %s, another project; --all gives it to that project", words.OneLine(root))
	}
	for _, p := range report.Projects {
		if lines := p.Skipped.Cut + p.Skipped.Unknown; lines > 0 {
			a.say("skipped %s in the sessions of %s: %d cut, %d unknown", words.Counted(lines, "line"), words.OneLine(p.Root), p.Skipped.Cut, p.Skipped.Unknown)
		}
		if p.TrackedHistories > 0 {
			a.say("left out %s that git tracks in %s; if the words are yours, run `rlhf backfill %s` there",
				words.Counted(p.TrackedHistories, "SpecStory file"), words.OneLine(p.Root), specstory.Folder)
		}
	}
}

func printBackfill(w io.Writer, report backfill.Report) {
	var messages, lessons int
	for _, p := range report.Projects {
		if p.Messages > 0 {
			printPast(w, p, report.DryRun)
			messages, lessons = messages+p.Messages, lessons+len(p.MostSaid)
		}
	}
	switch {
	case messages == 0:
		fmt.Fprintln(w, "No past messages found. `rlhf backfill --help` shows how to look further.")
	case report.DryRun:
		fmt.Fprintln(w, "Nothing was saved. Run it without --dry-run to keep this.")
	case lessons > 0:
		fmt.Fprintln(w, "`rlhf list` shows every lesson, and `rlhf forget ID` drops one.")
	}
}

func printPast(w io.Writer, p backfill.Project, dryRun bool) {
	fmt.Fprintf(w, "%s\nRead %s of yours in %s", words.OneLine(p.Root), words.Counted(p.Messages, "message"), words.Counted(p.Sessions, "session"))
	if len(p.Prompts) > 0 {
		first, _ := time.ParseInLocation(time.DateOnly, p.Prompts[0].Day, time.Local)
		last, _ := time.ParseInLocation(time.DateOnly, p.Prompts[len(p.Prompts)-1].Day, time.Local)
		fmt.Fprintf(w, ", %s", period(first, last))
	}
	fmt.Fprintf(w, ".\n%s%s\n\n", reactions(p), gains(p, dryRun))
	said := p.MostSaid
	fresh := slices.DeleteFunc(slices.Clone(said), func(s backfill.Said) bool { return !s.New })
	switch {
	case len(fresh) > 0 && len(fresh) < len(said):
		printSaid(w, "What is new", fresh)
		printSaid(w, "What was known already", slices.DeleteFunc(slices.Clone(said), func(s backfill.Said) bool { return s.New }))
	case len(said) > 0 && said[0].Times > 1:
		printSaid(w, "What you have had to say most often", said)
	case len(said) > 0:
		printSaid(w, "What you have told it", said)
	}
	if unseen := p.Learned - len(fresh); unseen > 0 {
		fmt.Fprintf(w, "Not shown: %s.\n\n", words.Counted(unseen, "new lesson"))
	}
}

func printSaid(w io.Writer, heading string, lessons []backfill.Said) {
	fmt.Fprintf(w, "%s:\n\n", heading)
	for _, said := range lessons {
		fmt.Fprintf(w, "%4d×  %s\n       %s · %s\n", said.Times, words.Clip(words.OneLine(said.Text), 160), period(said.First, said.Last), said.ID)
		if g := said.Guard; g != nil {
			fmt.Fprintf(w, "       guard (%s): %s\n", g.State, words.OneLine(guard.Describe(*g)))
		}
	}
	fmt.Fprintln(w)
}

func reactions(p backfill.Project) string {
	switch {
	case p.Negative > 0 && p.Positive > 0:
		return fmt.Sprintf("You corrected your agent %s, and praised it %s.\n", times(p.Negative), times(p.Positive))
	case p.Negative > 0:
		return fmt.Sprintf("You corrected your agent %s.\n", times(p.Negative))
	case p.Positive > 0:
		return fmt.Sprintf("You praised your agent %s.\n", times(p.Positive))
	}
	return ""
}

func gains(p backfill.Project, dryRun bool) string {
	learned, added := "Learned", "Added"
	if dryRun {
		learned, added = "Would learn", "Would add"
	}
	switch {
	case p.Feedback == 0:
		return "None of it states a lesson."
	case p.Added == 0:
		return "Nothing new: all of that was already known."
	case p.Learned == 0:
		return fmt.Sprintf("%s %s of feedback, with no new lesson.", added, words.Counted(p.Added, "piece"))
	case p.Replaced > 0:
		return fmt.Sprintf("%s %s. You changed your mind %s, and the later word stands.", learned, words.Counted(p.Learned, "new lesson"), times(p.Replaced))
	}
	return fmt.Sprintf("%s %s.", learned, words.Counted(p.Learned, "new lesson"))
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return words.Counted(n, "time")
}

func period(first, last time.Time) string {
	const layout = "2 Jan 2006"
	from, to := first.Local().Format(layout), last.Local().Format(layout)
	if from == to {
		return to
	}
	return strings.TrimSuffix(from, last.Local().Format(" 2006")) + " to " + to
}

// offerBackfill asks a person at a terminal, and tells anyone else the command.
func (a *runner) offerBackfill(ctx context.Context) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	waiting := backfill.Waiting(p)
	if waiting == 0 {
		return nil
	}
	if a.canAsk() {
		if yes, _ := a.ask(fmt.Sprintf("Learn from this project's %s now? Nothing leaves this machine.", words.Counted(waiting, "past transcript")), true); yes {
			return a.runBackfill(ctx, backfill.Options{})
		}
	}
	a.say("found %s: run `rlhf backfill`%s to learn what you have already said", words.Counted(waiting, "past transcript"), a.where())
	return nil
}
