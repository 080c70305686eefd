package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

func newGuardCmd(a *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "guard",
		Annotations: agentReads(),
		Aliases:     []string{"guards"},
		Short:       "Manage the checks that stop a mistake before it happens",
		Long: `A guard is the part of a lesson that can be checked before a tool call runs.
It goes by its lesson's id. Guards catch honest mistakes; they are not a sandbox.`,
		Example: `  rlhf guard list
  rlhf guard add "Never use yarn here"
  rlhf guard test yarn add zod
  rlhf guard disable 3fa9`,
		Args: noArgs(),
		RunE: a.withMemory(a.listGuards),
	}
	cmd.AddCommand(&cobra.Command{
		Use:         "list",
		Annotations: agentReads(),
		Aliases:     []string{"ls"},
		Short:       "List the guards, including those that are proposed or off",
		Example:     "  rlhf guard list",
		Args:        noArgs(),
		RunE:        a.withMemory(a.listGuards),
	}, newGuardShowCmd(a), newGuardAddCmd(a), newGuardTestCmd(a), newGuardEnableCmd(a), newGuardDisableCmd(a))
	return cmd
}

func (a *runner) listGuards(_ *cobra.Command, _ []string, mem *app.App) error {
	entries, err := mem.Guards()
	if err != nil {
		return err
	}
	return a.print(entries, func(w io.Writer) {
		if len(entries) == 0 {
			a.say("no guards yet; tell your agent a rule such as “never use yarn here”, or run `rlhf guard add TEXT`")
			return
		}
		row(w, "ID", "STATE", "MODE", "GUARD", "LESSON")
		for _, e := range entries {
			row(w, e.ID, e.Guard.State, e.Guard.Mode, guard.Describe(*e.Guard), words.Clip(annotated(e), 160))
		}
	})
}

func failedExamples(mem *app.App, g *lesson.Guard) (failed []lesson.Particular) {
	for _, failure := range mem.FailedExamples(g) {
		failed = append(failed, lesson.Particular{Label: "cannot go on", Text: string(failure)})
	}
	return failed
}

func newGuardShowCmd(a *runner) *cobra.Command {
	return a.forEachID(&cobra.Command{
		Use:         "show ID...",
		Annotations: agentReads(),
		Short:       "Show a guard with its folders and examples, and run those",
		Example:     "  rlhf guard show 3fa9",
	}, perLesson{check: hasGuard, do: func(_ context.Context, mem *app.App, id string) error {
		detail, err := mem.Reporter.Show(id)
		if err != nil {
			return err
		}
		if err := hasGuard(mem, detail.Entry); err != nil {
			return err
		}
		return a.print(detail.Entry, func(w io.Writer) {
			row(w, "lesson", annotated(detail.Entry))
			row(w, "guard", guardSummary(detail.Lesson))
			if detail.Guard.Instead != "" {
				row(w, "instead", detail.Guard.Instead)
			}
			printParticulars(w, detail.Guard.Particulars())
			printParticulars(w, failedExamples(mem, detail.Guard))
		})
	}})
}

func newGuardEnableCmd(a *runner) *cobra.Command {
	var mode lesson.GuardMode
	off := func(e memory.Entry) bool {
		return e.Status == lesson.Active && e.Guard != nil && e.Guard.State == lesson.GuardOff
	}
	cmd := a.forEachID(&cobra.Command{
		Use:   "enable ID...",
		Short: "Enforce a guard, or change its mode",
		Example: `  rlhf guard enable 3fa9
  rlhf guard enable 3fa9 --mode ask`,
	}, perLesson{check: canEnforce, all: lessonsThat(off), allAre: "every guard that was turned off, and none that is only proposed", do: func(ctx context.Context, mem *app.App, id string) error {
		entry, err := mem.SetGuard(ctx, id, lesson.GuardOn, mode)
		if err != nil {
			return err
		}
		return a.printGuarded("enabled the guard of", entry)
	}})
	addModeFlag(cmd, &mode)
	return cmd
}

func newGuardDisableCmd(a *runner) *cobra.Command {
	return a.forEachID(&cobra.Command{
		Use:     "disable ID...",
		Short:   "Turn a guard off, and keep its lesson",
		Example: "  rlhf guard disable 3fa9",
	}, perLesson{check: hasGuard, all: lessonsThat(memory.Entry.Enforced), allAre: "every guard that is on", do: func(ctx context.Context, mem *app.App, id string) error {
		entry, err := mem.SetGuard(ctx, id, lesson.GuardOff, "")
		if err != nil {
			return err
		}
		return a.printGuarded("disabled the guard of", entry)
	}})
}

func hasGuard(_ *app.App, e memory.Entry) error {
	if e.Guard == nil {
		return fmt.Errorf("lesson %s has no guard; `rlhf guard add --lesson %[1]s` gives it one", e.ID)
	}
	return nil
}

func canEnforce(mem *app.App, e memory.Entry) error {
	if e.Guard == nil || !e.InForce() {
		return cmp.Or(hasGuard(mem, e), inUse(mem, e))
	}
	if failed := mem.FailedExamples(e.Guard); len(failed) > 0 {
		return fmt.Errorf("the guard of lesson %s fails its own examples: %s", e.ID, failed[0])
	}
	return nil
}

func addModeFlag(cmd *cobra.Command, mode *lesson.GuardMode) {
	addChoiceFlag(cmd, mode, "mode", "what it does when tripped, its `MODE`", lesson.GuardModes)
}

func (a *runner) printGuarded(did string, e memory.Entry) error {
	return a.print(e, func(io.Writer) {
		a.say("%s %s: %s", did, e.ID, brief(e.Lesson))
		a.sayGuard(e.Lesson)
	})
}

// sayGuard adds a line about a lesson's guard, if it has one.
func (a *runner) sayGuard(l lesson.Lesson) {
	if summary := guardSummary(l); summary != "" {
		a.say("  guard: %s", summary)
	}
}

// guardSummary says what a lesson's guard checks, and how to switch it.
func guardSummary(l lesson.Lesson) string {
	if l.Guard == nil {
		return ""
	}
	what := words.OneLine(guard.Describe(*l.Guard))
	switch {
	case l.Status == lesson.Pending:
		return what + " (waits for review, with its lesson)"
	case l.Status == lesson.ForSession && l.Enforced():
		return fmt.Sprintf("%s (on for one session, %s; turn it off: rlhf guard disable %s)", what, l.Guard.Mode, l.ID)
	case l.Status != lesson.Active:
		return what + " (out of use, with its lesson)"
	case l.Enforced():
		return fmt.Sprintf("%s (on, %s; turn it off: rlhf guard disable %s)", what, l.Guard.Mode, l.ID)
	}
	return fmt.Sprintf("%s (%s; enforce it: rlhf guard enable %s)", what, l.Guard.State, l.ID)
}
