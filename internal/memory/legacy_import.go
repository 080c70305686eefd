package memory

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/store"
)

// importLegacy adopts what the legacy files hold and the journal does not.
// While they stay as they are, it costs a stat of each.
func (s *Service) importLegacy(ctx context.Context) error {
	if err := s.whenChanged(ctx, importedLogs, fileStamp(s.otherLogs()...), s.importLogs); err != nil {
		return err
	}
	return s.whenChanged(ctx, importedFiles, s.viewStamp(), s.importFiles)
}

// whenChanged runs work unless it has already finished for this stamp.
func (s *Service) whenChanged(ctx context.Context, key, stamp string, work func(context.Context) error) error {
	if last, err := s.store.Meta(key); err != nil || last == stamp {
		return err
	}
	if err := work(ctx); err != nil {
		return err
	}
	return s.store.Update(ctx, func(tx *store.Tx) error { return tx.SetMeta(key, stamp) })
}

// importLogs copies the records of other tools' logs into the store's own.
func (s *Service) importLogs(ctx context.Context) error {
	var records []Captured
	for i, path := range s.otherLogs() {
		data, err := oldfile.ReadFile(path)
		if err != nil {
			return err
		}
		parse := oldfile.ParseLog
		if i == 0 {
			parse = oldfile.ParsePending
		}
		for _, feedback := range parse(data) {
			if stored, _, err := s.store.Feedback(feedback.ID); err != nil {
				return err
			} else if stored.Text != purged {
				records = append(records, Captured{Feedback: s.stamp(feedback)})
			}
		}
	}
	for batch := range slices.Chunk(records, batchSize) {
		if err := s.store.Update(ctx, func(tx *store.Tx) error { return appendUnknown(tx, batch) }); err != nil {
			return err
		}
	}
	return s.store.Sync(ctx)
}

// importFiles goes from the richest copy of a lesson to the poorest: a cell
// knows its salience, the log its whole text, and the rest only repeat the log.
func (s *Service) importFiles(ctx context.Context) error {
	data, err := oldfile.ReadFile(s.store.Path(oldfile.CellsFile))
	if err != nil {
		return err
	}
	markdown, fromFiles, err := s.readMarkdown()
	if err != nil {
		return err
	}
	cells := withoutSeeded(oldfile.ParseCells(data, s.holds).Entries, markdown.Entries)
	if err := s.importEntries(ctx, cells); err != nil {
		return err
	}
	if _, err := s.digest(ctx); err != nil {
		return err
	}
	return s.importEntries(ctx, append(fromFiles, withoutCopies(markdown.Entries, fromFiles)...))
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

// Backlog is what the next Refresh will take in.
type Backlog struct {
	// Records counts the log's records that have not been learned from.
	Records int
	// Written counts the new lessons in the Markdown file.
	Written int
}

// Backlog counts what is waiting. Call it before Refresh.
func (s *Service) Backlog(ctx context.Context) (backlog Backlog, err error) {
	if err := s.store.Sync(ctx); err != nil {
		return backlog, err
	}
	pending, pendingErr := s.store.PendingFeedback(math.MaxInt32)
	markdown, fromFiles, err := s.readMarkdown()
	backlog.Records = len(pending)
	for _, e := range withoutCopies(markdown.Entries, fromFiles) {
		used, usedErr := s.store.Used(originOf(e))
		if err = errors.Join(err, usedErr); !used {
			backlog.Written++
		}
	}
	return backlog, errors.Join(err, pendingErr)
}
