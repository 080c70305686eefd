package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
)

func newStatsCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "stats",
		Annotations: agentReads(),
		Short:       "Count the feedback and the lessons",
		Example: `  rlhf stats
  rlhf stats --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			stats, err := mem.Reporter.Stats()
			if err != nil {
				return err
			}
			return a.print(stats, func(w io.Writer) { printStats(w, stats) })
		}),
	}
}

func printStats(w io.Writer, stats report.Stats) {
	feedback, lessons := stats.Feedback, stats.Lessons
	row(w, "feedback", fmt.Sprintf("%d (%d positive, %d negative)", feedback.Total, feedback.Positive, feedback.Negative))
	row(w, "lessons", fmt.Sprintf("%d in use (%d pinned, %d of high salience)", lessons.Total, lessons.Pinned, lessons.HighSalience))
	retired := maps.Clone(lessons.ByStatus)
	delete(retired, lesson.Active)
	negative := map[string]int{}
	for scene, counts := range feedback.ByScene {
		negative[scene] = counts.Negative
	}
	printTally(w, "types", lessons.ByType)
	printTally(w, "scenes", lessons.ByScene)
	printTally(w, "not in use", retired)
	printTally(w, "negative in", negative)
	printTally(w, "set aside", map[string]int{
		"machine notices": stats.Log.MachineNotices, "duplicates": stats.Log.Duplicates, "unreadable lines": stats.Log.InvalidLines,
	})
}

// printTally writes a row of the counts that are not zero, largest first.
func printTally[K ~string](w io.Writer, title string, counts map[K]int) {
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b K) int { return counts[b] - counts[a] })
	var parts []string
	for _, name := range names {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
		}
	}
	if len(parts) > 0 {
		row(w, title, strings.Join(parts, ", "))
	}
}
