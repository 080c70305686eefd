package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/embed"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store/erase"
	"rlhf/internal/transfer/lancedb"
)

// LanceExport says what WriteLanceDB wrote, and where.
type LanceExport struct {
	Dir string `json:"dir"`
	lancedb.State
}

// WriteLanceDB writes the project's lessons in use and its feedback as LanceDB
// tables, in dir or else in the store. Lessons of the user's own store are left
// out: a purge could not find them in every project's tables.
func (e Exporter) WriteLanceDB(ctx context.Context, dir string) (LanceExport, error) {
	folder, model, err := e.lanceFolder(dir)
	if err != nil {
		return LanceExport{}, err
	}
	if dir == "" {
		if err := e.mem.Own.Create(); err != nil {
			return LanceExport{}, err
		}
	}
	state, err := folder.Write(ctx, lancedb.Model{Name: model, Dimensions: embed.Dim}, e.mem.Now(), func(add lancedb.Add) error {
		lessons, feedback, err := e.lanceRows()
		if err == nil {
			err = e.addWithVectors(add, lancedb.Lessons, lessons)
		}
		if err == nil {
			err = e.addWithVectors(add, lancedb.Feedback, feedback)
		}
		return err
	})
	return LanceExport{Dir: folder.Dir, State: state}, err
}

func (e Exporter) lanceFolder(dir string) (folder lancedb.Folder, model string, err error) {
	if model = e.encoder.Name(); model == "" {
		return folder, "", fmt.Errorf("LanceDB needs the model for its vectors: %w", e.encoder.Verify())
	}
	folder, err = lancedb.Locate(e.mem.Own.Dir(), dir)
	return folder, model, err
}

func (e Exporter) lanceRows() (lessons, feedback []lancedb.Row, err error) {
	lessonsErr := e.mem.Own.EachLesson(func(l lesson.Lesson) error {
		if l.Status == lesson.Active {
			lessons = append(lessons, lancedb.LessonRow(l))
		}
		return nil
	})
	err = e.mem.Own.EachFeedback(func(f lesson.Feedback) error {
		if !f.Machine && f.Text != erase.Mark {
			feedback = append(feedback, lancedb.FeedbackRow(f))
		}
		return nil
	})
	return lessons, feedback, errors.Join(lessonsErr, err)
}

// addWithVectors holds the vectors of only one batch at a time.
func (e Exporter) addWithVectors(add lancedb.Add, table lancedb.Table, rows []lancedb.Row) error {
	for from := 0; from < len(rows); from += memory.BatchSize {
		batch := slices.Clone(rows[from:min(len(rows), from+memory.BatchSize)])
		texts := make([]string, len(batch))
		for i, row := range batch {
			texts[i] = row.FullText
		}
		vectors, err := e.encoder.Embed(texts, embed.Passage)
		if err != nil {
			return err
		}
		for i := range batch {
			batch[i].Vector = vectors[i]
		}
		if err := add(table, batch); err != nil {
			return err
		}
		e.mem.Progress("writing "+string(table), from+len(batch), len(rows))
	}
	return nil
}

// LanceHit is a row that a query found in LanceDB. Its score is its similarity.
type LanceHit struct {
	lancedb.Neighbour
	Table lancedb.Table `json:"table"`
	Score float64       `json:"score"`
}

// SearchLanceDB returns a table's nearest rows, less the lessons that have gone
// out of use since it was written. Only a threshold that is given applies.
func (e Exporter) SearchLanceDB(ctx context.Context, dir string, table lancedb.Table, vector []float32, limit int, threshold *float64) ([]LanceHit, error) {
	folder, model, err := e.lanceFolder(dir)
	if err != nil {
		return nil, err
	}
	retired, err := e.retiredLessons()
	if err != nil {
		return nil, err
	}
	nearest, err := folder.Nearest(ctx, table, model, vector, limit+len(retired))
	if err != nil {
		return nil, err
	}
	hits := []LanceHit{}
	for _, row := range nearest {
		score := max(row.Similarity, 0)
		if !retired[row.ID] && (threshold == nil || score >= *threshold) {
			hits = append(hits, LanceHit{Neighbour: row, Table: table, Score: score})
		}
	}
	return hits[:min(len(hits), limit)], nil
}

func (e Exporter) retiredLessons() (map[string]bool, error) {
	retired := map[string]bool{}
	return retired, e.mem.Own.EachLesson(func(l lesson.Lesson) error {
		if l.Status != lesson.Active {
			retired[l.ID] = true
		}
		return nil
	})
}

// HasLanceDB reports whether the store's own LanceDB folder holds a table.
func (e Exporter) HasLanceDB() bool {
	folder, err := lancedb.Locate(e.mem.Own.Dir(), "")
	return err == nil && (folder.Has(lancedb.Lessons) || folder.Has(lancedb.Feedback))
}

// PurgeLanceDB removes whole tables, since a deleted row stays in their files.
func (e Exporter) PurgeLanceDB(ctx context.Context) error {
	folder, err := lancedb.Locate(e.mem.Own.Dir(), "")
	if err != nil {
		return err
	}
	return folder.Remove(ctx)
}
