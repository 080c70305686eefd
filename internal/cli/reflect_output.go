package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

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
	if len(plan.RulesFiles) > 0 {
		fmt.Fprintf(w, "Also the rules that no model has seen, with the text around them, from %s.\n", words.OneLine(strings.Join(plan.RulesFiles, ", ")))
	}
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
	if plan.RulesLeft > 0 {
		fmt.Fprintf(w, "Left for the next run: %s of your rules files (raise --max-tokens).\n", words.Counted(plan.RulesLeft, "section"))
	}
	if plan.Left > 0 {
		fmt.Fprintf(w, "Left for the next run: %s, past the limit of %d tokens (raise it with --max-tokens).\n", words.Counted(plan.Left, "older message"), plan.MaxTokens)
	}
}

// printReflection prints what was done, even if the run then failed, and passes the failure on.
func (a *runner) printReflection(report reflection.Report, failure error) error {
	if failure != nil && report.Briefs == 0 {
		return failure
	}
	value := struct {
		reflection.Report
		Changes []learned `json:"changes"`
	}{report, mapped(report.Results, newLearned)}
	err := a.print(value, func(w io.Writer) {
		printFindings(w, report.Lessons)
		printOtherChanges(w, report)
		if report.Repeated > 0 {
			fmt.Fprintf(w, "Skipped %s that had been applied before.\n", words.Counted(report.Repeated, "answer"))
		}
		if report.Briefs > 0 {
			fmt.Fprintf(w, "Reflected on %s, and made %s.\n", words.Counted(report.Messages, "message"), words.Counted(report.Changes(), "change"))
		}
		if report.RuleGuards > 0 {
			fmt.Fprintf(w, "Wrote %s for your rules files. See them with `rlhf rules`, and turn them on with `rlhf rules enable --all`.\n", words.Counted(report.RuleGuards, "guard"))
		}
		if len(report.Lessons) > 0 {
			fmt.Fprintln(w, "`rlhf show ID` gives your words behind a lesson, and `rlhf forget ID` drops it.")
		}
	})
	a.sayFaults(report.Results)
	for _, fault := range report.RuleFaults {
		a.say("no guard for %s", words.OneLine(fault))
	}
	return errors.Join(failure, err)
}

// printSection writes a heading, its lines and a gap, or nothing if it has no lines.
func printSection(w io.Writer, heading string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "%s\n  %s\n\n", heading, strings.Join(lines, "\n  "))
	}
}

// printFindings opens with what the user has had to repeat, and what is now enforced.
func printFindings(w io.Writer, lessons []lesson.Lesson) {
	var repeated, enforced, enforceable, remembered []string
	for _, l := range lessons {
		start, day := fmt.Sprintf("%s  %s\n%14s", l.ID, brief(l), ""), period(l.LastSeen, l.LastSeen)
		if l.Evidence > 1 {
			repeated = append(repeated, fmt.Sprintf("%ssaid %s, last on %s", start, words.Counted(l.Evidence, "time"), day))
		}
		switch {
		case l.Enforced():
			enforced = append(enforced, fmt.Sprintf("%s%s (turn it off: rlhf guard disable %s)", start, guard.Describe(*l.Guard), l.ID))
		case l.Guard != nil && l.Guard.State == lesson.GuardProposed:
			enforceable = append(enforceable, fmt.Sprintf("%s%s (rlhf guard enable %s)", start, guard.Describe(*l.Guard), l.ID))
		case l.Guard == nil && l.Evidence == 1:
			remembered = append(remembered, start+"said on "+day)
		}
	}
	printSection(w, "What you have had to repeat most:", repeated)
	printSection(w, "Now enforced:", enforced)
	printSection(w, "Can be enforced:", enforceable)
	printSection(w, "Remembered:", remembered)
}

// printOtherChanges gives a line to each change that is more than a new lesson or a repeat.
func printOtherChanges(w io.Writer, report reflection.Report) {
	var changed, waiting []string
	for _, result := range report.Results {
		line := words.OneLine(notice.Summary(result.Outcome))
		if line != "" && (len(result.Replaced)+len(result.Absorbed) > 0 || result.Everywhere && !result.Idle) {
			changed = append(changed, line)
		}
		if line != "" && result.Action == memory.Held {
			waiting = append(waiting, line)
		}
	}
	printSection(w, "Replaced, merged, retired or widened:", changed)
	printSection(w, "Waiting for you:", waiting)
}
