package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/host/claude"
	"rlhf/internal/recall"
)

type contextReport struct {
	Context string   `json:"context"`
	Lessons []string `json:"lessons"`
}

func newContextCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "context",
		Annotations: agentReads(),
		Short:       "Print the text that a new session gets",
		Example: `  rlhf context
  rlhf context --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(cmd *cobra.Command, _ []string, mem *app.App) error {
			lessons, err := mem.Recaller.Briefing(cmd.Context())
			if err != nil {
				return err
			}
			limit := claude.Host{}.Cap()
			text, included := recall.Notes(lessons, recall.Budget{Chars: mem.Config.SessionBudget, Cap: limit.Max, Measure: limit.Measure})
			return a.print(contextReport{text, idsOf(included)}, func(w io.Writer) {
				if text == "" {
					a.say("%s", whyNone(mem, "a new session is told nothing: no lesson is salient enough and fits the budget"))
					return
				}
				fmt.Fprintln(w, text)
			})
		}),
	}
}
