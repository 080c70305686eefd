package cli

import (
	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/install"
)

func newRecoverCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:   "recover",
		Short: "Bring back the memory of an earlier clone",
		Long: `Bring back the lessons, the feedback and the accepted offers of a clone of this
repository that is gone. What has been learned here since is kept.`,
		Example: `  rlhf recover`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return app.Use(cmd.Context(), a.options(), func(mem *app.App) error {
				from, err := mem.Recover(cmd.Context())
				if err != nil {
					return err
				}
				stats, err := mem.Reporter.Stats()
				if err != nil {
					return err
				}
				if len(from) == 0 {
					a.say("no earlier memory of this project is kept")
				} else {
					a.say("recovered: the project now has %s; if its hooks are missing, run `rlhf init`", install.Contents(stats))
				}
				return a.printIfJSON(map[string]any{"recovered": len(from) > 0, "feedback": stats.Feedback.Total, "lessons": stats.Lessons.Total})
			}, func(err error) { a.say("rlhf: %v", err) })
		},
	}
}
