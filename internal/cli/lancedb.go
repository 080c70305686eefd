package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/recall"
	"rlhf/internal/transfer"
	"rlhf/internal/transfer/lancedb"
	"rlhf/internal/words"
)

// lanceSearch holds the flags that send a query to LanceDB.
type lanceSearch struct {
	on  bool
	dir string
}

func (l *lanceSearch) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&l.on, "lancedb", false, "search the LanceDB tables instead, by vector alone")
	cmd.Flags().StringVar(&l.dir, "lancedb-dir", "", "search the LanceDB tables in `DIR`")
	_ = cmd.MarkFlagDirname("lancedb-dir") // It fails only for an unknown flag.
}

func (l *lanceSearch) wanted() bool { return l.on || l.dir != "" }

func (a *runner) indexLanceDB(ctx context.Context, mem *app.App, args []string) error {
	var dir string
	if len(args) > 0 {
		dir = args[0]
	}
	written, err := mem.Exporter.WriteLanceDB(ctx, dir)
	if err != nil {
		return err
	}
	return a.report(written, "wrote %s and %s to %s", words.Counted(written.Lessons, "lesson"), words.Counted(written.Feedback, "feedback record"), written.Dir)
}

func (a *runner) queryLanceDB(ctx context.Context, mem *app.App, dir string, feedback bool, query recall.Query) error {
	table := lancedb.Lessons
	if feedback {
		table = lancedb.Feedback
	}
	vector, _ := mem.Recaller.QueryVector(query.Text) // a missing model is reported below
	hits, err := mem.Exporter.SearchLanceDB(ctx, dir, table, vector, query.Limit, query.Threshold)
	if err != nil {
		return err
	}
	none := fmt.Sprintf("nothing was found in %s; `rlhf index --lancedb` brings the tables up to date", table)
	return printTable(a, hits, none, []any{"ID", "SCORE", "TEXT"}, func(hit transfer.LanceHit) []any {
		return []any{hit.ID, twoPlaces(hit.Score), words.Clip(hit.Text, 200)}
	})
}
