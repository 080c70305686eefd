package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/embed"
	"rlhf/internal/lesson"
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
func (s *Service) WriteLanceDB(ctx context.Context, dir string) (LanceExport, error) {
	folder, model, err := s.lanceFolder(dir)
	if err != nil {
		return LanceExport{}, err
	}
	if dir == "" {
		if err := s.Create(); err != nil {
			return LanceExport{}, err
		}
	}
	state, err := folder.Write(ctx, lancedb.Model{Name: model, Dimensions: embed.Dim}, s.Now(), func(add lancedb.Add) error {
		lessons, feedback, err := s.lanceRows()
		if err == nil {
			err = s.addWithVectors(add, lancedb.Lessons, lessons)
		}
		if err == nil {
			err = s.addWithVectors(add, lancedb.Feedback, feedback)
		}
		return err
	})
	return LanceExport{Dir: folder.Dir, State: state}, err
}

func (s *Service) lanceFolder(dir string) (folder lancedb.Folder, model string, err error) {
	if model = s.ModelName(); model == "" {
		return folder, "", fmt.Errorf("LanceDB needs the model for its vectors: %w", s.VerifyModel())
	}
	folder, err = lancedb.Locate(s.StoreDir(), dir)
	return folder, model, err
}

func (s *Service) lanceRows() (lessons, feedback []lancedb.Row, err error) {
	lessonsErr := s.store.EachLesson(func(l lesson.Lesson) error {
		if l.Status == lesson.Active {
			lessons = append(lessons, lancedb.LessonRow(l))
		}
		return nil
	})
	err = s.store.EachFeedback(func(f lesson.Feedback) error {
		if !f.Machine && f.Text != purged {
			feedback = append(feedback, lancedb.FeedbackRow(f))
		}
		return nil
	})
	return lessons, feedback, errors.Join(lessonsErr, err)
}

// addWithVectors holds the vectors of only one batch at a time.
func (s *Service) addWithVectors(add lancedb.Add, table lancedb.Table, rows []lancedb.Row) error {
	for from := 0; from < len(rows); from += batchSize {
		batch := slices.Clone(rows[from:min(len(rows), from+batchSize)])
		texts := make([]string, len(batch))
		for i, row := range batch {
			texts[i] = row.FullText
		}
		vectors, err := s.Embed(texts)
		if err != nil {
			return err
		}
		for i := range batch {
			batch[i].Vector = vectors[i]
		}
		if err := add(table, batch); err != nil {
			return err
		}
		s.progress("writing "+string(table), from+len(batch), len(rows))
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
func (s *Service) SearchLanceDB(ctx context.Context, dir string, table lancedb.Table, query Query) ([]LanceHit, error) {
	folder, model, err := s.lanceFolder(dir)
	if err != nil {
		return nil, err
	}
	vector, vectorErr := s.QueryVector(query.Text)
	retired, err := s.retiredLessons()
	if err := errors.Join(vectorErr, err); err != nil {
		return nil, err
	}
	nearest, err := folder.Nearest(ctx, table, model, vector, query.Limit+len(retired))
	if err != nil {
		return nil, err
	}
	hits := []LanceHit{}
	for _, row := range nearest {
		score := max(row.Similarity, 0)
		if !retired[row.ID] && (query.Threshold == nil || score >= *query.Threshold) {
			hits = append(hits, LanceHit{Neighbour: row, Table: table, Score: score})
		}
	}
	return hits[:min(len(hits), query.Limit)], nil
}

func (s *Service) retiredLessons() (map[string]bool, error) {
	retired := map[string]bool{}
	return retired, s.store.EachLesson(func(l lesson.Lesson) error {
		if l.Status != lesson.Active {
			retired[l.ID] = true
		}
		return nil
	})
}

// HasLanceDB reports whether the store's own LanceDB folder holds a table.
func (s *Service) HasLanceDB() bool {
	folder, err := lancedb.Locate(s.StoreDir(), "")
	return err == nil && (folder.Has(lancedb.Lessons) || folder.Has(lancedb.Feedback))
}

// purgeLanceDB removes whole tables, since a deleted row stays in their files.
func (s *Service) purgeLanceDB(ctx context.Context) error {
	folder, err := lancedb.Locate(s.StoreDir(), "")
	if err != nil {
		return err
	}
	return folder.Remove(ctx)
}
