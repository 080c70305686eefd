package memory

import (
	"errors"
	"os"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/store"
)

// purgeLegacy erases purged lessons from the legacy files that no view
// replaces. What a person wrote in the Markdown file is theirs to delete.
func (s *Service) purgeLegacy(e erasure) error {
	if s.scope != InProject {
		return nil
	}
	paths, err := s.LessonFiles()
	for _, path := range paths {
		data, readErr := oldfile.ReadFile(path)
		err = errors.Join(err, readErr)
		file, _ := oldfile.ParseLessonFile(data)
		if file.Lesson == "" && (e.feedback[file.FeedbackID] || e.quotedIn(file.Wrong) || e.quotedInLine(data)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if cells := s.store.Path(oldfile.CellsFile); err == nil {
		err = store.RewriteLines(cells, e.damagedLine)
	}
	return errors.Join(err, store.RewriteLines(s.store.Path(oldfile.PendingFile), e.feedbackLine))
}
