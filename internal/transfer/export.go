// Package transfer takes a store out as backups, tables and datasets, and brings backups in.
package transfer

import (
	"io"

	"rlhf/internal/embed"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
	"rlhf/internal/transfer/backup"
	"rlhf/internal/transfer/export"
)

// Exporter writes out one store: the memory's own.
type Exporter struct {
	mem     *memory.Reader
	encoder Encoder
}

// Encoder gives LanceDB its vectors.
type Encoder interface {
	Name() string
	Verify() error
	Embed(texts []string, as embed.Kind) ([][]float32, error)
}

// NewExporter returns an Exporter.
func NewExporter(mem *memory.Reader, encoder Encoder) Exporter { return Exporter{mem, encoder} }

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
func (e Exporter) Backup(out io.Writer) (BackedUp, error) {
	sizes, total, done := map[backup.Log]int64{}, 0, 0
	for _, log := range backedUp {
		size, err := e.mem.Own.Size(fileOfLog(log))
		if err != nil {
			return BackedUp{}, err
		}
		sizes[log], total = size, total+int(size)
	}
	w, err := backup.NewWriter(out, e.mem.Now())
	if err != nil {
		return BackedUp{}, err
	}
	for _, log := range backedUp {
		err := e.mem.Own.EachLine(fileOfLog(log), sizes[log], func(line jsonl.Line) error {
			e.mem.Progress("exporting", done+int(line.End), total)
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
func (e Exporter) ExportLessons(all bool, visit func(memory.Entry) error) error {
	if !e.mem.Own.Readable() {
		return nil
	}
	total, _, err := e.mem.Own.Totals()
	if err != nil {
		return err
	}
	done := 0
	return e.mem.Own.EachLesson(func(l lesson.Lesson) error {
		done++
		if e.mem.Progress("exporting", done, total); !all && l.Status != lesson.Active {
			return nil
		}
		l.Draft, l.Tags = redact.Draft(l.Draft), memory.SafeTags(l.Tags)
		return visit(e.mem.Own.Entry(l))
	})
}

// ExportFeedback visits what people said, redacted; with all, also the records
// that were dismissed or are another tool's notices.
func (e Exporter) ExportFeedback(all bool, visit func(lesson.Feedback) error) error {
	if !e.mem.Own.Readable() {
		return nil
	}
	_, total, err := e.mem.Own.Totals()
	if err != nil {
		return err
	}
	done := 0
	return e.mem.Own.EachFeedback(func(feedback lesson.Feedback) error {
		done++
		if e.mem.Progress("exporting", done, total); !all && feedback.Machine {
			return nil
		}
		return visit(redact.Feedback(feedback))
	})
}

// ExportTraining writes the feedback that people gave in this project as a dataset.
func (e Exporter) ExportTraining(w io.Writer, dataset export.Dataset) (export.TrainingCounts, error) {
	rows := export.NewTrainingWriter(w, dataset)
	log := e.mem.Own.LogCounts()
	done, total := 0, log.Valid+log.Salvaged-log.Duplicates
	err := e.mem.Own.EachFeedback(func(feedback lesson.Feedback) error {
		if done++; done%memory.BatchSize == 0 || done == total {
			e.mem.Progress("exporting", done, total)
		}
		switch {
		case feedback.Text == erase.Mark:
			rows.AddErased(feedback)
		case !feedback.Machine && feedback.Source != lesson.FromAgent:
			return rows.Add(feedback)
		}
		return nil
	})
	return rows.Counts, err
}
