package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/recall"
)

// The old names of what is searched.
const (
	lessonsTable  = "lessons_learned"
	feedbackTable = "rlhf_feedback"
)

type legacyResult struct {
	ID    string  `json:"id"`
	Table string  `json:"table"`
	Title string  `json:"title"`
	Text  string  `json:"text"`
	Score float64 `json:"score"`
}

func (l *legacyCLI) search(cmd *cobra.Command, _ []string, mem *app.App) error {
	query := recall.Query{Text: l.query, Limit: l.results}
	lessons, lessonsErr := mem.Recaller.Search(query)
	feedback, err := mem.Recaller.SearchFeedback(cmd.Context(), query)
	if err := errors.Join(lessonsErr, err); err != nil {
		return err
	}
	results := []legacyResult{}
	for _, hit := range lessons {
		results = append(results, legacyResult{hit.ID, lessonsTable, oldfile.NewLessonFile(hit.Lesson).Title, hit.Limited(hit.Wording()), hit.Score})
	}
	for _, hit := range feedback {
		results = append(results, legacyResult{hit.ID, feedbackTable, string(hit.Signal) + " feedback " + hit.ID, hit.Text, hit.Score})
	}
	slices.SortStableFunc(results, func(a, b legacyResult) int { return cmp.Compare(b.Score, a.Score) })
	results = results[:min(len(results), l.results)]
	text := fmt.Sprintf("Found %d results:\n", len(results))
	for i, r := range results {
		text += fmt.Sprintf("\n%d. [%s] %s\n   Score: %.3f\n   Preview: %s\n", i+1, r.Table, oneLinePreview(r.Title, 100), r.Score, oneLinePreview(r.Text, 100))
	}
	return l.print(results, "%s", text)
}

func (l *legacyCLI) reindex(cmd *cobra.Command, _ []string, mem *app.App) error {
	if err := mem.Reindex(cmd.Context()); err != nil {
		return err
	}
	stats, err := mem.Own.FeedbackStats()
	if err != nil {
		return err
	}
	lessons := mem.ActiveLessons()
	return l.print(map[string]int{"feedback_count": stats.Total, "lessons_count": lessons, "total_documents": stats.Total + lessons},
		"Indexed %d feedback entries\nIndexed %d lessons\nTotal documents: %d\n", stats.Total, lessons, stats.Total+lessons)
}

// indexStatus gives the present as the time of indexing, since every command
// begins by catching up with the logs.
func (l *legacyCLI) indexStatus(_ *cobra.Command, _ []string, mem *app.App) error {
	model := cmp.Or(mem.Encoder.Name(), "none (keyword search)")
	stats, err := mem.Own.FeedbackStats()
	if err != nil {
		return err
	}
	at, lessons := mem.Now().Format(time.RFC3339), mem.ActiveLessons()
	return l.print(map[string]any{"last_indexed": at, "feedback_count": stats.Total, "lessons_count": lessons, "model": model},
		"Last indexed: %s\nFeedback: %d\nLessons: %d\nModel: %s\n  %s: %d documents\n  %s: %d documents\n",
		at, stats.Total, lessons, model, feedbackTable, stats.Total, lessonsTable, lessons)
}

func (l *legacyCLI) queryMetrics(_ *cobra.Command, _ []string, mem *app.App) error {
	metrics, err := mem.Recaller.Metrics(7)
	if err != nil {
		return err
	}
	return l.print(metrics, "Total queries: %d\nAvg latency: %.1fms\nFeedback events: %d\n", metrics.Queries, metrics.Latency.Mean, metrics.FeedbackEvents)
}

// sessionContext is piped to the agent by the old start hook, so it is framed
// and budgeted like the current hook's text.
func (l *legacyCLI) sessionContext(cmd *cobra.Command, _ []string, mem *app.App) error {
	lessons, err := mem.Recaller.Briefing(cmd.Context())
	if err != nil {
		return err
	}
	text, _ := recall.Notes(lessons, recall.Budget{Chars: mem.Config.SessionBudget})
	if text != "" {
		rule := strings.Repeat("=", 50) + "\n"
		text = rule + strings.TrimSpace(text) + "\n" + rule
	}
	return l.print(map[string]string{"context": text}, "%s", text)
}
