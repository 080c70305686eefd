package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/legacy"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/words"
)

// recalledCells is how many cells --recall prints.
const recalledCells = 10

func (l *legacyCLI) ingestCells(cmd *cobra.Command) error {
	var given []lesson.Feedback
	if !isTerminal(l.In) {
		var err error
		if given, err = readFeedback(l.In); err != nil {
			return err
		}
	}
	if len(given) == 0 {
		return l.catchUp(cmd, func(taken legacy.Backlog, _ *app.App) error {
			return l.print(map[string]int{"ingested": taken.Records}, "Ingested %d new entries.\n", taken.Records)
		})
	}
	return l.use(cmd.Context(), func(mem *app.App) error {
		all, err := mem.Capturer.Record(cmd.Context(), given...)
		for _, captured := range all {
			if err == nil {
				cell := cellFor(captured, mem)
				err = l.print(cell, "Ingested -> [%s] %s\n", cell.Scene, oneLinePreview(cell.Content, 80))
			}
		}
		return err
	})
}

// cellFor returns the cell that feedback made or reinforced. Feedback that only
// went to the log gets one that describes it, with no lesson id.
func cellFor(captured memory.Captured, mem *app.App) oldfile.Cell {
	if len(captured.Outcomes) > 0 {
		return oldfile.NewCell(captured.Outcomes[0].Lesson, mem.Now())
	}
	f := captured.Feedback
	if captured.Known {
		entries, _ := mem.List(memory.Filter{}) // without them the record is described instead
		if i := slices.IndexFunc(entries, func(e memory.Entry) bool { return slices.Contains(e.Feedback, f.ID) }); i >= 0 {
			return oldfile.NewCell(entries[i].Lesson, mem.Now())
		}
	}
	logged := lesson.Lesson{Draft: lesson.Draft{Text: f.Text}, Type: lesson.Fact, Labels: f.Labels, Evidence: 1, FirstSeen: f.At, LastSeen: f.At, Feedback: []string{f.ID}}
	if f.Signal == lesson.Negative {
		logged.Type = lesson.Risk
	}
	cell := oldfile.NewCell(logged, mem.Now())
	cell.ID = f.ID
	return cell
}

func (l *legacyCLI) seedCells(cmd *cobra.Command) error {
	return l.catchUp(cmd, func(taken legacy.Backlog, _ *app.App) error {
		return l.print(map[string]int{"seeded": taken.Written}, "Seeded %d cells from %s\n", taken.Written, oldfile.MarkdownFile)
	})
}

// catchUp does what every command does first, and reports what that took in.
func (l *legacyCLI) catchUp(cmd *cobra.Command, report func(legacy.Backlog, *app.App) error) error {
	backlog := func(mem *app.App) (legacy.Backlog, error) { return mem.Legacy.Backlog(cmd.Context()) }
	return peekThenUse(cmd.Context(), l, backlog, report)
}

func (l *legacyCLI) recallCells(_ *cobra.Command, _ []string, mem *app.App) error {
	entries, err := l.recalled(mem)
	if err != nil {
		return err
	}
	cells := []oldfile.Cell{}
	var text strings.Builder
	for _, e := range entries {
		cells = append(cells, oldfile.NewCell(e.Lesson, mem.Now()))
		// The margin keeps 0.8, a moment after it was stored, at four bars.
		bars := min(5, int(e.Salience*5+0.005))
		mark := cmp.Or(map[lesson.Type]string{lesson.Risk: "!", lesson.Pattern: "~", lesson.Decision: ">", lesson.Preference: "*"}[e.Type], "-")
		fmt.Fprintf(&text, "  %s [%s%s] [%s] %s\n", mark, strings.Repeat("#", bars), strings.Repeat("-", 5-bars), words.OneLine(e.Scene), oneLinePreview(e.Text, 120))
		if e.Evidence > 1 {
			fmt.Fprintf(&text, "    (seen %dx, last: %s)\n", e.Evidence, e.LastSeen.Format(time.DateOnly))
		}
	}
	return l.print(cells, "%s", cmp.Or(text.String(), "No relevant memories.\n"))
}

// recalled orders by salience or, with a query, by the old mix of it and relevance.
func (l *legacyCLI) recalled(mem *app.App) ([]memory.Entry, error) {
	entries, err := mem.Recaller.Salient(l.scene, recalledCells)
	if err != nil || l.query == "" {
		return entries, err
	}
	hits, err := mem.Recaller.Search(recall.Query{Text: l.query, Limit: 10 * recalledCells, Threshold: new(0.0)})
	relevance := map[string]float64{}
	for _, hit := range hits {
		relevance[hit.ID] = hit.Score
		listed := slices.ContainsFunc(entries, func(e memory.Entry) bool { return e.ID == hit.ID })
		if !listed && hit.Salience >= lesson.RecallFrom && (l.scene == "" || hit.Scene == l.scene) {
			entries = append(entries, hit.Entry)
		}
	}
	worth := func(e memory.Entry) float64 { return 0.45*e.Salience + 0.55*relevance[e.ID] }
	slices.SortStableFunc(entries, func(a, b memory.Entry) int { return cmp.Compare(worth(b), worth(a)) })
	return entries[:min(len(entries), recalledCells)], err
}

func (l *legacyCLI) maintainCells(cmd *cobra.Command, _ []string, mem *app.App) error {
	done, err := mem.Maintain(cmd.Context())
	if err != nil {
		return err
	}
	return l.print(map[string]int{"pruned": done.Archived, "merged": done.Merged}, "Decay: pruned %d. Consolidate: merged %d.\n", done.Archived, done.Merged)
}

func (l *legacyCLI) cellStats(_ *cobra.Command, _ []string, mem *app.App) error {
	stats, err := mem.Reporter.Stats()
	if err != nil {
		return err
	}
	cells := stats.Lessons
	mean := math.Round(cells.MeanSalience*1000) / 1000
	text := fmt.Sprintf("Cells: %d  High salience: %d  Avg: %v\n", cells.Total, cells.HighSalience, mean)
	scenes := slices.Sorted(maps.Keys(cells.ByScene))
	slices.SortStableFunc(scenes, func(a, b string) int { return cells.ByScene[b] - cells.ByScene[a] })
	for _, scene := range scenes {
		text += fmt.Sprintf("  %s: %d\n", words.OneLine(scene), cells.ByScene[scene])
	}
	return l.print(map[string]any{
		"total_cells": cells.Total, "by_scene": cells.ByScene, "by_type": cells.ByType,
		"avg_salience": mean, "high_salience": cells.HighSalience,
	}, "%s", text)
}

func oneLinePreview(text string, limit int) string { return words.Clip(words.OneLine(text), limit) }
