package memory

import (
	"io"

	"rlhf/internal/lesson"
	"rlhf/internal/transfer/export"
)

// ExportTraining writes the feedback that people gave in this project as a dataset.
func (s *Service) ExportTraining(w io.Writer, dataset export.Dataset) (export.TrainingCounts, error) {
	rows := export.NewTrainingWriter(w, dataset)
	log := s.store.LogCounts()
	done, total := 0, log.Valid+log.Salvaged-log.Duplicates
	err := s.store.EachFeedback(func(feedback lesson.Feedback) error {
		if done++; done%batchSize == 0 || done == total {
			s.progress("exporting", done, total)
		}
		switch {
		case feedback.Text == purged:
			rows.AddErased(feedback)
		case !feedback.Machine && feedback.Source != lesson.FromAgent:
			return rows.Add(feedback)
		}
		return nil
	})
	return rows.Counts, err
}
