package cli

import (
	"github.com/spf13/cobra"

	"rlhf/internal/app"
)

func newRestoreCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:               "restore ID",
		GroupID:           groupLessons,
		Short:             "Put a forgotten, faded or superseded lesson back in use",
		Example:           "  rlhf restore 3fa9",
		Args:              wantArgs(1, 1, "a lesson's id, as `rlhf list --all` shows it"),
		ValidArgsFunction: a.completeID(false),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			entry, err := mem.Restore(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.printChanged("restored", entry)
		}),
	}
}
