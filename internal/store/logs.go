package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"rlhf/internal/jsonl"
)

// Size is a log's length in bytes; a missing log is empty.
func (s *Store) Size(log string) (int64, error) {
	size, _, err := stat(s.Path(log))
	return size, err
}

// EachLine visits the lines in the first size bytes of a log, damaged ones too.
func (s *Store) EachLine(log string, size int64, visit func(jsonl.Line) error) error {
	file, err := os.Open(s.Path(log))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for line, err := range jsonl.Lines(io.LimitReader(file, size)) {
		if err == nil {
			err = visit(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// AppendLines adds lines to a log as they are. They are on disk at once, and
// reach the index only after the transaction, which must record no events.
func (tx *Tx) AppendLines(log string, lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	defer tx.excludeAppends()()
	if err := jsonl.Append(tx.Path(log), lines); err != nil {
		return fmt.Errorf("write %s: %w", log, err)
	}
	return nil
}

// Totals counts the lessons of every status, and the feedback records.
func (s *Store) Totals() (lessons, feedback int, err error) {
	_, err = s.index.one("SELECT (SELECT count(*) FROM lessons), (SELECT count(*) FROM feedback)", nil, &lessons, &feedback)
	return lessons, feedback, err
}

// Exclusively runs work while no other process writes feedback or the journal.
func (s *Store) Exclusively(ctx context.Context, work func() error) error {
	return s.locked(ctx, func() error {
		defer s.excludeAppends()()
		return work()
	})
}
