package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"rlhf/internal/app"

	"github.com/spf13/cobra"
)

func newPromoteCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "promote [ID...]",
		Annotations: agentReads(anArgument),
		Short:       "Make a lesson hold in every project",
		Long: `Move a lesson to your own store, where it holds in every project. With no id,
list the lessons that other projects have learned too.`,
		Example:           "  rlhf promote\n  rlhf promote 3fa9",
		ValidArgsFunction: a.completeIDs(true),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			if len(args) == 0 {
				return a.suggestPromotions(mem)
			}
			return perLesson{check: inUse, do: func(ctx context.Context, mem *app.App, id string) error {
				entry, err := mem.Promote(ctx, id)
				if err != nil {
					return err
				}
				return a.printChanged("every project now has", entry)
			}}.run(cmd.Context(), mem, a.liveIDs(mem, args))
		}),
	}
}

func (a *runner) suggestPromotions(mem *app.App) error {
	suggestions, err := mem.Sharer.Suggestions()
	if err != nil {
		return err
	}
	return a.print(suggestions, func(w io.Writer) {
		if len(suggestions) == 0 {
			a.say("no lesson of this project was learned in another too; `rlhf promote ID` moves any lesson")
			return
		}
		row(w, "ID", "ALSO IN", "LESSON")
		for _, each := range suggestions {
			row(w, each.ID, projectNames(each.Projects), each.Text)
		}
	})
}

func projectNames(roots []string) string {
	names := make([]string, len(roots))
	for i, root := range roots {
		names[i] = filepath.Base(root)
	}
	return strings.Join(names, ", ")
}
