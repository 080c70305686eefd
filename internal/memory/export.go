package memory

import (
	"io"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/transfer/backup"
)

// backedUp has the journal first, so that it never cites feedback that came
// too late for the backup.
var backedUp = []backup.Log{backup.Journal, backup.Feedback, backup.Activity}

func fileOfLog(log backup.Log) string {
	switch log {
	case backup.Journal:
		return store.Journal
	case backup.Feedback:
		return store.FeedbackLog
	}
	return store.ActivityLog
}

// BackedUp says what a backup holds.
type BackedUp struct {
	Lines backup.Counts `json:"lines"`
	// TooLong counts the lines that were past the limit, and were left out.
	TooLong int `json:"too_long"`
}

// Backup writes this store's logs as they are now, and takes no lock.
func (s *Service) Backup(out io.Writer) (BackedUp, error) {
	sizes, total, done := map[backup.Log]int64{}, 0, 0
	for _, log := range backedUp {
		size, err := s.store.Size(fileOfLog(log))
		if err != nil {
			return BackedUp{}, err
		}
		sizes[log], total = size, total+int(size)
	}
	w, err := backup.NewWriter(out, s.Now())
	if err != nil {
		return BackedUp{}, err
	}
	for _, log := range backedUp {
		err := s.store.EachLine(fileOfLog(log), sizes[log], func(line jsonl.Line) error {
			s.progress("exporting", done+int(line.End), total)
			return w.Add(log, line)
		})
		if err != nil {
			return BackedUp{}, err
		}
		done += int(sizes[log])
	}
	return BackedUp{w.Counts, w.TooLong}, w.Close()
}

// ExportLessons visits this store's lessons in use, or all of them, redacted.
func (s *Service) ExportLessons(all bool, visit func(Entry) error) error {
	if !s.store.Readable() {
		return nil
	}
	total, _, err := s.store.Totals()
	if err != nil {
		return err
	}
	done := 0
	return s.store.EachLesson(func(l lesson.Lesson) error {
		done++
		if s.progress("exporting", done, total); !all && l.Status != lesson.Active {
			return nil
		}
		l.Draft, l.Tags = redact.Draft(l.Draft), safeTags(l.Tags)
		return visit(s.entry(l))
	})
}

// ExportFeedback visits what people said, redacted; with all, also the records
// that were dismissed or are another tool's notices.
func (s *Service) ExportFeedback(all bool, visit func(lesson.Feedback) error) error {
	if !s.store.Readable() {
		return nil
	}
	_, total, err := s.store.Totals()
	if err != nil {
		return err
	}
	done := 0
	return s.store.EachFeedback(func(feedback lesson.Feedback) error {
		done++
		if s.progress("exporting", done, total); !all && feedback.Machine {
			return nil
		}
		return visit(redact.Feedback(feedback))
	})
}
