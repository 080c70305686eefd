package legacy

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"rlhf/internal/jsonl"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
)

// Import takes in what the legacy files hold and the journal does not.
// While they stay as they are, it costs a stat of each.
func (f Files) Import(ctx context.Context) error {
	logs := store.FileStamp(f.otherLogs()...)
	if f.logSpansLines() {
		logs += fmt.Sprint(f.mem.Own.LogCounts().InvalidLines)
	}
	err := f.mem.Own.WhenChanged(ctx, importedLogs, logs, func(ctx context.Context) error {
		f.warn(f.logFaults())
		return f.ImportLogs(ctx)
	})
	if err != nil {
		return err
	}
	return f.mem.Own.WhenChanged(ctx, importedFiles, f.viewStamp(), func(ctx context.Context) error {
		f.warn(f.viewFaults())
		return f.ImportFrom(ctx, f)
	})
}

// logSpansLines reports whether the store's log was saved as an array, or with indents.
func (f Files) logSpansLines() (spans bool) {
	if f.mem.Own.LogCounts().InvalidLines > 0 {
		const start = 16
		_ = f.mem.Own.EachLine(store.FeedbackLog, start, func(line jsonl.Line) error { // an unreadable log has failed already
			text := string(jsonl.Trim(line.Bytes))
			spans = spans || text == "{" || strings.HasPrefix(text, "[")
			return nil
		})
	}
	return spans
}

// ImportLogs copies the records of other tools' logs into the store's own.
func (f Files) ImportLogs(ctx context.Context) error {
	var records []memory.Captured
	paths := f.otherLogs()
	// The store reads its own log by the line, so records that span several must be copied too.
	if f.logSpansLines() {
		paths = append(paths, f.mem.Own.Path(store.FeedbackLog))
	}
	for i, path := range paths {
		data, err := oldfile.ReadFile(path)
		if err != nil {
			return err
		}
		parse := oldfile.ParseLog
		if i == 0 {
			parse = oldfile.ParsePending
		}
		for _, feedback := range parse(data) {
			if stored, _, err := f.mem.Own.Feedback(feedback.ID); err != nil {
				return err
			} else if stored.Text != erase.Mark {
				records = append(records, memory.Captured{Feedback: f.mem.Stamp(feedback)})
			}
		}
	}
	for batch := range slices.Chunk(records, memory.BatchSize) {
		if err := f.mem.Own.Update(ctx, func(tx *store.Tx) error { return memory.AppendUnknown(tx, batch) }); err != nil {
			return err
		}
	}
	return f.mem.Own.Sync(ctx)
}

// ImportFrom goes from the richest copy of a lesson to the poorest: a cell
// knows its salience, the log its whole text, and the rest only repeat the log.
func (f Files) ImportFrom(ctx context.Context, from Files) error {
	data, err := oldfile.ReadFile(from.mem.Own.Path(oldfile.CellsFile))
	if err != nil {
		return err
	}
	markdown, fromFiles, err := from.readMarkdown()
	if err != nil {
		return err
	}
	if err := f.importEntries(ctx, withoutSeeded(oldfile.ParseCells(data, from.holds).Entries, markdown.Entries)); err != nil {
		return err
	}
	if err := f.learnPending(ctx); err != nil {
		return err
	}
	return f.importEntries(ctx, append(fromFiles, withoutCopies(markdown.Entries, fromFiles)...))
}

// withoutSeeded drops the cells that were cut from a hand-written entry, which
// takes their salience.
func withoutSeeded(cells, written []oldfile.Entry) []oldfile.Entry {
	return slices.DeleteFunc(cells, func(cell oldfile.Entry) bool {
		if !cell.Seeded {
			return false
		}
		i := slices.IndexFunc(written, func(e oldfile.Entry) bool { return e.Heading != "" && strings.HasPrefix(cell.Text, e.Heading) })
		if i >= 0 {
			written[i].Salience = max(written[i].Salience, cell.Salience)
		}
		return i >= 0
	})
}

// withoutCopies drops the Markdown entries that were generated from a lesson file.
func withoutCopies(entries, fromFiles []oldfile.Entry) []oldfile.Entry {
	inFile := map[string]bool{}
	for _, e := range fromFiles {
		inFile[oldfile.Key(e.Text)], inFile[oldfile.Key(e.Mistake)] = true, true
	}
	return slices.DeleteFunc(entries, func(e oldfile.Entry) bool { return !e.Worded && inFile[oldfile.Key(e.Text)] })
}

// Backlog is what the next Import will take in.
type Backlog struct {
	// Records counts the log's records that have not been learned from.
	Records int
	// Written counts the new lessons in the Markdown file.
	Written int
}

// Backlog counts what is waiting. Call it before Import.
func (f Files) Backlog(ctx context.Context) (backlog Backlog, err error) {
	if err := f.mem.Own.Sync(ctx); err != nil {
		return backlog, err
	}
	pending, pendingErr := f.mem.Own.PendingFeedback(math.MaxInt32)
	markdown, fromFiles, err := f.readMarkdown()
	backlog.Records = len(pending)
	for _, e := range withoutCopies(markdown.Entries, fromFiles) {
		used, usedErr := f.mem.Own.Used(originOf(e))
		if err = errors.Join(err, usedErr); !used {
			backlog.Written++
		}
	}
	return backlog, errors.Join(err, pendingErr)
}
