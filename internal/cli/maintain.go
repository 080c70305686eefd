package cli

import (
	"rlhf/internal/app"
	"rlhf/internal/words"

	"github.com/spf13/cobra"
)

func newMaintainCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "maintain",
		Annotations: agentWrites(),
		Short:       "Archive faded lessons and merge duplicates",
		Long:        "Archive faded lessons and merge duplicates. Ordinary use does both as it goes, so\nno cron job is needed. Nothing is deleted, and a second run changes nothing.",
		Example:     "  rlhf maintain",
		Args:        noArgs(),
		RunE: a.withMemory(func(cmd *cobra.Command, _ []string, mem *app.App) error {
			done, err := mem.Maintain(cmd.Context())
			if err != nil {
				return err
			}
			return a.report(done, "archived %s, merged %s", words.Counted(done.Archived, "faded lesson"), words.Counted(done.Merged, "duplicate"))
		}),
	}
}
