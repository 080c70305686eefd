package legacy

import (
	"errors"
	"os"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
)

// Purge erases purged lessons from the legacy files that no view
// replaces. What a person wrote in the Markdown file is theirs to delete.
func (f Files) Purge(e *erase.Erasure) error {
	paths, err := f.LessonFiles()
	for _, path := range paths {
		data, readErr := oldfile.ReadFile(path)
		err = errors.Join(err, readErr)
		file, _ := oldfile.ParseLessonFile(data)
		if file.Lesson == "" && (e.Covers(file.FeedbackID) || e.QuotedIn(file.Wrong) || e.QuotedInLine(data)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if cells := f.mem.Own.Path(oldfile.CellsFile); err == nil {
		err = store.RewriteLines(cells, e.DamagedLine)
	}
	return errors.Join(err, store.RewriteLines(f.mem.Own.Path(oldfile.PendingFile), e.FeedbackLine))
}
