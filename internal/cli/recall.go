package cli

import (
	"github.com/spf13/cobra"

	"rlhf/internal/app"
)

func newRecallCmd(a *runner) *cobra.Command {
	var scene string
	limit := 10
	cmd := &cobra.Command{
		Use:         "recall",
		Annotations: agentReads(),
		Short:       "Print the most salient lessons",
		Example: `  rlhf recall --scene testing
  rlhf recall -n 3 --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			entries, err := mem.Recaller.Salient(scene, limit)
			if err != nil {
				return err
			}
			return a.printEntries(mem, entries, scene, "nothing salient to recall; `rlhf list` shows every lesson in use")
		}),
	}
	a.addSceneFlag(cmd, &scene, "only this `SCENE`")
	addLimitFlag(cmd, &limit)
	return cmd
}
