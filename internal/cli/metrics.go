package cli

import (
	"fmt"
	"io"

	"rlhf/internal/app"
	"rlhf/internal/words"

	"github.com/spf13/cobra"
)

func newMetricsCmd(a *runner) *cobra.Command {
	days := 7
	cmd := &cobra.Command{
		Use:         "metrics",
		Annotations: agentReads(),
		Short:       "Summarise recent searches, the hooks' included",
		Example: `  rlhf metrics
  rlhf metrics --days 30 --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			m, err := mem.Recaller.Metrics(days)
			if err != nil {
				return err
			}
			return a.print(m, func(w io.Writer) {
				row(w, "period", "the last "+words.Counted(m.Days, "day"))
				row(w, "feedback", m.FeedbackEvents)
				row(w, "searches", m.Queries)
				if m.Queries > 0 {
					row(w, "with a result", fmt.Sprintf("%.0f%%", 100*m.HitRate))
					row(w, "latency", fmt.Sprintf("median %.1f ms, p95 %.1f ms, p99 %.1f ms", m.Latency.P50, m.Latency.P95, m.Latency.P99))
				}
				if m.Embedded > 0 {
					row(w, "from the cache", fmt.Sprintf("%.0f%% of %s", 100*m.CacheRate, words.Counted(m.Embedded, "embedding")))
				}
			})
		}),
	}
	cmd.Flags().Var((*positive)(&days), "days", "look back `N` days")
	return cmd
}
