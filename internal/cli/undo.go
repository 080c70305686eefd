package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
)

func newUndoCmd(a *runner) *cobra.Command {
	return a.forEachID(&cobra.Command{
		Use:   "undo ID...",
		Short: "Reverse a lesson's latest merge or replacement",
		Long: `Reverse the latest merge or replacement that a lesson took part in. Both lessons
are then in use, and are kept apart from now on.`,
		Example: "  rlhf undo 3fa9",
	}, perLesson{asGiven: always, do: func(ctx context.Context, mem *app.App, id string) error {
		undone, err := mem.Undo(ctx, id)
		if err != nil {
			return err
		}
		return a.print(undone, func(io.Writer) {
			if len(undone.Freed) == 0 {
				a.say("took back one repeat of %s: %s", undone.Lesson.ID, brief(undone.Lesson.Lesson))
			}
			for _, freed := range undone.Freed {
				a.say("%s is in use on its own: %s", freed.ID, brief(freed.Lesson))
			}
			if undone.Op == lesson.OpSuperseded {
				a.say("the lesson that replaced it stays too; drop the wrong one with `rlhf forget ID`")
			}
		})
	}})
}

func newMergeCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:               "merge ID... INTO",
		Short:             "Make one lesson evidence for another that says the same",
		Example:           "  rlhf merge 3fa9 c07d",
		Args:              wantArgs(2, -1, "two ids: the lesson to give up, and the one to keep"),
		ValidArgsFunction: a.completeIDs(true),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			into := a.liveID(mem, args[len(args)-1])
			return perLesson{check: inUse, do: func(ctx context.Context, mem *app.App, id string) error {
				entry, err := mem.Merge(ctx, id, into)
				if err != nil {
					return err
				}
				return a.printChanged("merged into", entry)
			}}.run(cmd.Context(), mem, args[:len(args)-1])
		}),
	}
}
