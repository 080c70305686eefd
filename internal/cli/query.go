package cli

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/recall"
	"rlhf/internal/words"
)

func newQueryCmd(a *runner) *cobra.Command {
	query := recall.Query{Limit: 5}
	var threshold float64
	var feedback, explain bool
	var lance lanceSearch
	cmd := &cobra.Command{
		Use:         "query TEXT",
		Annotations: agentReads(),
		Aliases:     []string{"search"},
		Short:       "Search the lessons",
		Long:        "Search the lessons, best first. The text is plain words: no character is special.",
		Example: `  rlhf query "database migration"
  rlhf query -n 20 --threshold 0.1 --json deploy
  rlhf query --explain "drop the old column"
  rlhf query --feedback "wrong file"`,
		Args:              wantArgs(1, -1, "the words to search for"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			query.Text = strings.Join(args, " ")
			if cmd.Flags().Changed("threshold") {
				if math.IsNaN(threshold) || threshold < 0 || threshold > 1 {
					return errors.New("--threshold must be from 0 to 1")
				}
				query.Threshold = &threshold
			}
			if lance.wanted() {
				return a.queryLanceDB(cmd.Context(), mem, lance.dir, feedback, query)
			}
			if feedback {
				return a.queryFeedback(cmd.Context(), mem, query, scoreColumns(explain))
			}
			return a.queryLessons(mem, query, scoreColumns(explain))
		}),
	}
	addLimitFlag(cmd, &query.Limit)
	cmd.Flags().Float64Var(&threshold, "threshold", recall.DefaultThreshold, "the least `SCORE`, from 0 to 1")
	cmd.Flags().BoolVar(&feedback, "feedback", false, "search the raw feedback instead")
	cmd.Flags().BoolVar(&explain, "explain", false, "show what each score is made of")
	lance.addFlags(cmd)
	return cmd
}

// scoreColumns lays out a score, and its parts if it is true.
type scoreColumns bool

func (parts scoreColumns) heading() []any {
	if parts {
		return []any{"SCORE", "KEYWORD", "VECTOR", "SIMILARITY"}
	}
	return []any{"SCORE"}
}

func (parts scoreColumns) of(match recall.Match) []any {
	all := []any{twoPlaces(match.Score), twoPlaces(match.Keyword), twoPlaces(match.Vector), twoPlaces(match.Similarity)}
	return all[:len(parts.heading())]
}

func (a *runner) queryLessons(mem *app.App, query recall.Query, scores scoreColumns) error {
	hits, err := mem.Recaller.Search(query)
	if err != nil {
		return err
	}
	none := whyNone(mem, "no lesson is relevant; try other words, or a lower --threshold")
	return printTable(a, hits, none, append(scores.heading(), "ID", "TYPE", "LESSON"), func(hit recall.Hit) []any {
		return append(scores.of(hit.Match), hit.ID, hit.Type, annotated(hit.Entry))
	})
}

func (a *runner) queryFeedback(ctx context.Context, mem *app.App, query recall.Query, scores scoreColumns) error {
	hits, err := mem.Recaller.SearchFeedback(ctx, query)
	if err != nil {
		return err
	}
	const none = "no feedback is relevant; try other words, or a lower --threshold"
	return printTable(a, hits, none, append(scores.heading(), "WHEN", "SIGNAL", "FEEDBACK"), func(hit recall.FeedbackHit) []any {
		return append(scores.of(hit.Match), localTime(hit.At), hit.Signal, words.Clip(hit.Text, 200))
	})
}
