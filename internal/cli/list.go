package cli

import (
	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

func newListCmd(a *runner) *cobra.Command {
	var filter memory.Filter
	var limit int
	cmd := &cobra.Command{
		Use:         "list",
		Annotations: agentReads(),
		Aliases:     []string{"ls"},
		Short:       "List the lessons, most salient first",
		Example: `  rlhf list --type risk -n 10
  rlhf list --all --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			entries, err := mem.List(filter)
			if err != nil {
				return err
			}
			if limit > 0 {
				entries = entries[:min(limit, len(entries))]
			}
			return a.printEntries(mem, entries, filter.Scene, "no lesson passes those filters; `rlhf list --all` shows every one")
		}),
	}
	statuses := []lesson.Status{lesson.Active, lesson.Pending, lesson.ForSession, lesson.Archived, lesson.Superseded, lesson.Merged, lesson.Approved, lesson.Forgotten}
	addChoiceFlag(cmd, &filter.Status, "status", "only this `STATUS`", statuses)
	addChoiceFlag(cmd, &filter.Type, "type", "only this `TYPE`", lesson.Types)
	a.addSceneFlag(cmd, &filter.Scene, "only this `SCENE`")
	cmd.Flags().StringVar(&filter.Tag, "tag", "", "only lessons with this `TAG`")
	cmd.Flags().BoolVarP(&filter.All, "all", "a", false, "include lessons that wait, hold for one session, or are no longer in use")
	addLimitFlag(cmd, &limit)
	return cmd
}
