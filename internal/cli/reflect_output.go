package cli

import (
	"fmt"
	"io"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/learn/notice"
	"rlhf/internal/learn/reflection"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

const nothingToReflectOn = "Nothing waits: every message found for this project has been reflected on."

func printPlan(w io.Writer, plan reflection.Plan) {
	if plan.Briefs == 0 {
		fmt.Fprintln(w, nothingToReflectOn)
		return
	}
	fmt.Fprintf(w, "To send, with secrets removed: %s of yours, a bit of the reply that each answers, and %s.\n", words.Counted(plan.Messages, "message"), words.Counted(plan.Lessons, "lesson"))
	fmt.Fprintf(w, "That is about %d tokens, in %s.\n", plan.Tokens, words.Counted(plan.Briefs, "brief"))
	for _, to := range plan.To {
		share := ""
		if len(plan.To) > 1 {
			share = " (" + words.Counted(to.Messages, "message") + ")"
		}
		fmt.Fprintf(w, "To %s%s. %s\n", words.OneLine(to.Name), share, to.Billing)
	}
	sayLeft(w, plan)
}

func sayLeft(w io.Writer, plan reflection.Plan) {
	if plan.Left > 0 {
		fmt.Fprintf(w, "Left for the next run: %s, past the limit of %d tokens (raise it with --max-tokens).\n", words.Counted(plan.Left, "older message"), plan.MaxTokens)
	}
}

func (a *runner) printReflection(report reflection.Report) error {
	changes := []learned{}
	for _, result := range report.Results {
		changes = append(changes, newLearned(result))
	}
	value := struct {
		reflection.Report
		Changes []learned `json:"changes"`
	}{report, changes}
	err := a.print(value, func(w io.Writer) {
		printFindings(w, report.Lessons)
		printOtherChanges(w, report)
		if report.Repeated > 0 {
			fmt.Fprintf(w, "Skipped %s that had been applied before.\n", words.Counted(report.Repeated, "answer"))
		}
		if report.Briefs > 0 {
			fmt.Fprintf(w, "Reflected on %s, and made %s.\n", words.Counted(report.Messages, "message"), words.Counted(report.Changes(), "change"))
		}
		if len(report.Lessons) > 0 {
			fmt.Fprintln(w, "`rlhf show ID` gives your words behind a lesson, and `rlhf forget ID` drops it.")
		}
	})
	for _, result := range report.Results {
		for _, fault := range result.Faults() {
			a.say("%s", words.OneLine(fault))
		}
	}
	return err
}

// printFindings opens with what the user has had to repeat, and what is now enforced.
func printFindings(w io.Writer, lessons []lesson.Lesson) {
	said := func(l lesson.Lesson) string {
		return fmt.Sprintf("said %s, last on %s", words.Counted(l.Evidence, "time"), period(l.LastSeen, l.LastSeen))
	}
	section := func(heading string, belongs func(lesson.Lesson) bool, detail func(lesson.Lesson) string) {
		chosen := slices.DeleteFunc(slices.Clone(lessons), func(l lesson.Lesson) bool { return !belongs(l) })
		if len(chosen) == 0 {
			return
		}
		fmt.Fprintln(w, heading)
		for _, l := range chosen {
			fmt.Fprintf(w, "  %s  %s\n%14s%s\n", l.ID, brief(l), "", detail(l))
		}
		fmt.Fprintln(w)
	}
	section("What you have had to repeat most:", func(l lesson.Lesson) bool { return l.Evidence > 1 }, said)
	section("Now enforced:", lesson.Lesson.Enforced, func(l lesson.Lesson) string {
		return fmt.Sprintf("%s (turn it off: rlhf guard disable %s)", guard.Describe(*l.Guard), l.ID)
	})
	section("Can be enforced:", func(l lesson.Lesson) bool { return l.Guard != nil && l.Guard.State == lesson.GuardProposed }, func(l lesson.Lesson) string {
		return fmt.Sprintf("%s (rlhf guard enable %s)", guard.Describe(*l.Guard), l.ID)
	})
	section("Remembered:", func(l lesson.Lesson) bool { return l.Evidence == 1 && l.Guard == nil }, func(l lesson.Lesson) string {
		return "said on " + period(l.LastSeen, l.LastSeen)
	})
}

// printOtherChanges gives a line to each change that is more than a new lesson or a repeat.
func printOtherChanges(w io.Writer, report reflection.Report) {
	for _, heading := range []string{"Replaced, merged, retired or widened:", "Waiting for you:"} {
		var lines []string
		for _, result := range report.Results {
			belongs := len(result.Replaced)+len(result.Absorbed) > 0 || result.Everywhere && !result.Idle
			if heading == "Waiting for you:" {
				belongs = result.Action == memory.Held
			}
			if line := notice.Summary(result.Outcome); belongs && line != "" {
				lines = append(lines, line)
			}
		}
		if len(lines) > 0 {
			fmt.Fprintln(w, heading)
			for _, line := range lines {
				fmt.Fprintln(w, "  "+words.OneLine(line))
			}
			fmt.Fprintln(w)
		}
	}
}
