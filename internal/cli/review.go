package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/report"
	"rlhf/internal/words"
)

func newReviewCmd(a *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "review",
		Annotations: agentReads(),
		Short:       "Walk through new and doubtful lessons",
		Long: `Walk through the lessons that you have not looked at, the doubtful ones first,
and keep, edit or drop each. With --json, or with no answers on stdin, list them.`,
		Example: `  rlhf review
  rlhf review keep 3fa9 c07d
  rlhf review not-feedback 3fa9`,
		Args: noArgs(),
		RunE: a.withMemory(func(cmd *cobra.Command, _ []string, mem *app.App) error {
			queue, err := mem.Reporter.ReviewQueue()
			if err != nil {
				return err
			}
			r := &reviewer{runner: a, mem: mem}
			a.answers = bufio.NewReader(words.Decode(a.In))
			// An agent could pipe in the answers that enable its own guards.
			if a.json || len(queue) == 0 || source() == lesson.FromAgent || !r.canAnswer() {
				return a.printQueue(queue)
			}
			return r.walk(cmd.Context(), queue)
		}),
	}
	for _, v := range verdicts() {
		each := perLesson{feedback: v.name == "not-feedback", do: func(ctx context.Context, mem *app.App, id string) error {
			err := v.apply(ctx, mem, id)
			if err == nil {
				a.say("%s: %s", id, v.done)
				a.saySuccessor(mem, id)
			}
			return err
		}}
		switch v.name {
		case "keep":
			each.all, each.allAre = toReview(false), "every lesson to review that is in use already; one that is pending needs its id"
		case "not-feedback":
			each.asGiven = wasMerged
		case "drop":
			each.all, each.allAre = toReview(true), "every lesson to review"
		}
		cmd.AddCommand(a.forEachID(&cobra.Command{Use: v.name + " ID...", Short: v.help, Example: "  rlhf review " + v.name + " 3fa9 c07d"}, each))
	}
	return cmd
}

func (a *runner) saySuccessor(mem *app.App, id string) {
	if live, moved := mem.LivesOn(id); moved && live.InForce() {
		a.say("it is in use as lesson %s", live.ID)
	}
}

func toReview(withPending bool) func(*app.App) ([]memory.Entry, error) {
	return func(mem *app.App) (entries []memory.Entry, _ error) {
		queue, err := mem.Reporter.ReviewQueue()
		for _, each := range queue {
			if withPending || each.Status != lesson.Pending {
				entries = append(entries, each.Entry)
			}
		}
		return entries, err
	}
}

// verdict is something that the user can decide of a lesson.
type verdict struct {
	name, help, done string
	apply            func(ctx context.Context, mem *app.App, id string) error
}

func verdicts() []verdict {
	return []verdict{
		{"keep", "Keep a lesson as it is, or approve one that is pending", "kept", func(ctx context.Context, mem *app.App, id string) error {
			_, err := mem.Keep(ctx, id)
			return err
		}},
		{"drop", "Forget a lesson", "dropped; `rlhf restore` brings it back", func(ctx context.Context, mem *app.App, id string) error {
			_, err := mem.Forget(ctx, id)
			return err
		}},
		{
			"not-feedback", "Say that the words behind a lesson, or a feedback id, were not feedback", "those words will not be taken as feedback again",
			func(ctx context.Context, mem *app.App, id string) error {
				_, err := mem.Capturer.Dismiss(ctx, id)
				return err
			},
		},
	}
}

func (a *runner) printQueue(queue []report.Pending) error {
	return printTable(a, queue, "nothing to review", []any{"ID", "LESSON", "GUARD", "DOUBT"}, func(each report.Pending) []any {
		var state lesson.GuardState
		if each.Guard != nil {
			state = each.Guard.State
		}
		if state == lesson.GuardOn && each.Status == lesson.Pending {
			state = "on once kept"
		}
		return []any{each.ID, each.Limited(brief(each.Lesson)), state, doubtOf(each)}
	})
}

// doubtOf a pending proposal is why it waits, what it would do, and on what words.
func doubtOf(each report.Pending) string {
	if each.Status != lesson.Pending {
		return each.Doubt
	}
	parts := mapped(each.Awaited(), func(p lesson.Particular) string { return p.Label + " " + p.Text })
	for _, quote := range each.Quotes {
		parts = append(parts, "you said “"+words.Clip(quote, 200)+"”")
	}
	return strings.Join(parts, "; ")
}

// reviewer asks about each lesson in turn. Every answer is stored at once, so
// the user can leave at any point.
type reviewer struct {
	*runner
	mem *app.App
}

func (r *reviewer) canAnswer() bool {
	if isTerminal(r.In) {
		return true
	}
	_, err := r.answers.Peek(1)
	return err == nil
}

func (r *reviewer) walk(ctx context.Context, queue []report.Pending) error {
	for i, each := range queue {
		r.say("\n%d of %d  %s\n  %s", i+1, len(queue), each.ID, words.OneLine(each.Wording()))
		if err := r.describe(each); err != nil {
			return err
		}
		if more, err := r.decide(ctx, each.ID, each.Status == lesson.Pending); err != nil || !more {
			return err
		}
	}
	return nil
}

func (r *reviewer) describe(each report.Pending) error {
	detail, err := r.mem.Reporter.Show(each.ID)
	if n := len(detail.Evidences); n > 0 && len(each.Quotes) == 0 {
		last := detail.Evidences[n-1]
		r.say("  from: “%s” (%s)", words.Clip(words.OneLine(last.Text), 200), localTime(last.At))
	}
	listParticulars(r.Err, each.Provenance(), each.Reach())
	r.sayGuard(each.Lesson)
	listParticulars(r.Err, each.Guard.Particulars(), each.Awaited())
	for _, other := range r.mem.Reporter.Affected(each.Lesson) {
		r.say("    %s: %s", other.ID, brief(other))
	}
	if each.Doubt != "" && each.Status != lesson.Pending {
		r.say("  note: %s", each.Doubt)
	}
	for _, also := range r.mem.Sharer.AlsoLearned(each.Lesson) {
		r.say("  also learned in %s: promote it to hold everywhere", words.OneLine(projectNames(also.Projects)))
	}
	return err
}

func (r *reviewer) decide(ctx context.Context, id string, pending bool) (more bool, err error) {
	for {
		answer, more := r.prompt("[k]eep, [e]dit, [d]rop, [n]ot feedback, [p]romote, [s]kip, [q]uit? ")
		chose := func(word string) bool { return answer != "" && strings.HasPrefix(word, strings.ToLower(answer)) }
		for _, v := range verdicts() {
			if chose(v.name) {
				if err := v.apply(ctx, r.mem, id); err != nil {
					return true, err
				}
				return true, r.offerGuard(ctx, id)
			}
		}
		switch {
		case !more || chose("quit"):
			return false, nil
		case answer == "" || chose("skip"):
			return true, nil
		case chose("promote") && pending:
			r.say("keep it first; `rlhf promote %s` then makes it hold everywhere", id)
		case chose("promote"):
			_, err := r.mem.Promote(ctx, id)
			return true, err
		case chose("edit"):
			text, _ := r.prompt("new wording: ")
			if err := memory.CheckText(text); err != nil {
				r.say("%v", err)
				continue
			}
			if _, err = r.mem.Edit(ctx, id, lesson.Edit{Text: &text}); err == nil {
				_, err = r.mem.Keep(ctx, id)
			}
			if err != nil {
				return true, err
			}
			return true, r.offerGuard(ctx, id)
		}
	}
}

// offerGuard asks about the proposed guard of a lesson that stays in use.
func (r *reviewer) offerGuard(ctx context.Context, id string) error {
	r.saySuccessor(r.mem, id)
	detail, err := r.mem.Reporter.Show(id)
	if err == nil && detail.Status == lesson.Approved && detail.Successor != "" && detail.Request != nil && !detail.Request.Retracts {
		id = detail.Successor
		detail, err = r.mem.Reporter.Show(id)
	}
	if err != nil || detail.Status != lesson.Active || detail.Guard == nil || detail.Guard.State != lesson.GuardProposed {
		return err
	}
	answer, _ := r.prompt(fmt.Sprintf("enforce its guard (%s)? [y/N] ", words.OneLine(guard.Describe(*detail.Guard))))
	if !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		return nil
	}
	entry, err := r.mem.SetGuard(ctx, id, lesson.GuardOn, "")
	r.sayGuard(entry.Lesson)
	return err
}
