package cli

import (
	"rlhf/internal/app"
	"rlhf/internal/words"

	"github.com/spf13/cobra"
)

func newIndexCmd(a *runner) *cobra.Command {
	var lance bool
	cmd := &cobra.Command{
		Use:         "index [--lancedb [DIR]]",
		Annotations: agentWrites(anArgument),
		Short:       "Rebuild the search index from the logs",
		Long:        "Rebuild the search index from the logs. Every command keeps it current, so this\nis rarely needed, and it loses nothing.",
		Example:     "  rlhf index\n  rlhf index --lancedb\n  rlhf index --lancedb ../tables",
		Args: func(cmd *cobra.Command, args []string) error {
			if lance {
				return wantArgs(0, 1, "")(cmd, args)
			}
			return noArgs()(cmd, args)
		},
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			if lance {
				return a.indexLanceDB(cmd.Context(), mem, args)
			}
			if err := mem.Reindex(cmd.Context()); err != nil {
				return err
			}
			report, err := newStatusReport(mem)
			if err != nil {
				return err
			}
			return a.report(report, "indexed %s and %s", words.Counted(report.Lessons, "lesson"), words.Counted(report.Feedback, "feedback record"))
		}),
	}
	cmd.Flags().BoolVar(&lance, "lancedb", false, "write LanceDB tables instead, in DIR or the store; needs Python with lancedb")
	return cmd
}
