package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// sqliteError is the driver's error, which this package does not import.
type sqliteError interface {
	error
	Code() int
}

// SQLite's result codes.
const (
	sqliteOK       = 0
	sqliteReadOnly = 8
	sqliteCorrupt  = 11
	sqliteFull     = 13
	sqliteNotADB   = 26
	sqliteWrite    = 778
	sqliteShmOpen  = 4618
	sqliteShmSize  = 4874
)

// IsReadOnly reports whether an error means that the store cannot be written
// to, for want of permission or of room.
func IsReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || sqliteCode(err)&0xff == sqliteReadOnly || IsFull(err)
}

// IsFull reports whether an error means that a file could not grow.
func IsFull(err error) bool {
	switch sqliteCode(err) {
	case sqliteFull, sqliteWrite, sqliteShmSize, sqliteShmOpen:
		return true
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[sqliteError](err); ok {
		return failure.Code()
	}
	return sqliteOK
}

// Corrupt reports whether the index has proved damaged. Close then removes it.
func (s *Store) Corrupt() bool { return s.index != nil && s.index.corrupt }

// checkTails refuses logs whose last lines are of a newer format, before even
// a lock or an index is made. Indexing finds such a line anywhere else.
func (s *Store) checkTails() error {
	var buffer [8 << 10]byte
	for _, name := range []string{Journal, FeedbackLog, ActivityLog} {
		for line := range bytes.Lines(readTail(s.Path(name), buffer[:])) {
			if v := gjson.GetBytes(line, "v"); v.Num > lesson.FormatVersion && gjson.ValidBytes(jsonl.Trim(line)) {
				return fmt.Errorf("%s: %w", s.Path(name), ErrNewer)
			}
		}
	}
	return nil
}

// readTail returns nothing for an unreadable file, which Sync reports.
func readTail(path string, buffer []byte) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	n, _ := file.ReadAt(buffer, max(0, info.Size()-int64(len(buffer))))
	return buffer[:n]
}

// ArchivedAfter reports whether lessons were archived at a later time than
// this one, which takes a clock that was ahead.
func (s *Store) ArchivedAfter(now time.Time) bool { return s.indexed().LastArchived > now.Unix() }

// MarkArchiveChecked ends ArchivedAfter until a lesson is next archived.
func (tx *Tx) MarkArchiveChecked() { tx.state.LastArchived = 0 }

// RestoreOwnFiles writes the .gitignore and the format file where they are
// missing or empty, and returns their paths.
func (s *Store) RestoreOwnFiles() (restored []string, err error) {
	// The format file goes last, since it marks a folder as complete.
	for _, file := range [][2]string{{".gitignore", "*\n"}, {formatFile, fmt.Sprintln(lesson.FormatVersion)}} {
		path := s.Path(file[0])
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			continue
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			return restored, err
		}
		restored = append(restored, path)
	}
	return restored, nil
}

// RemoveLeftovers deletes the temporary copies that killed writers left of the
// logs and of the named views. Under the lock none of them is being written.
func (s *Store) RemoveLeftovers(ctx context.Context, views ...string) (removed []string, err error) {
	err = s.locked(ctx, func() error {
		for _, name := range append(views, Journal, FeedbackLog) {
			dir, base := filepath.Split(s.Path(name))
			entries, _ := os.ReadDir(dir) // a missing folder has none
			for _, entry := range entries {
				if !isTemporary(entry.Name(), base) {
					continue
				}
				if err := os.Remove(dir + entry.Name()); err != nil {
					return err
				}
				removed = append(removed, dir+entry.Name())
			}
		}
		return nil
	})
	return removed, err
}

// isTemporary knows the names that os.CreateTemp makes. A short number is more
// likely a person's own copy.
func isTemporary(name, of string) bool {
	number, found := strings.CutPrefix(name, of)
	return found && len(number) > 4 && strings.Trim(number, "0123456789") == ""
}

// IsTransient reports an error that is the store's or the moment's, and not that of the data at hand.
func IsTransient(err error) bool {
	_, onDisk := errors.AsType[*fs.PathError](err)
	return onDisk || sqliteCode(err) != sqliteOK || errors.Is(err, ErrBusy) || errors.Is(err, ErrNewer) ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// SetAside takes a record off the pending list, and lists its line as damaged.
func (tx *Tx) SetAside(id string) error {
	var start int64
	if found, err := tx.index.one("UPDATE feedback SET pending = 0 WHERE id = ? AND pending RETURNING start", []any{id}, &start); err != nil || !found {
		return err
	}
	line := 1
	err := tx.EachLine(FeedbackLog, start, func(jsonl.Line) error { line++; return nil })
	return errors.Join(err, tx.noteDamage(FeedbackLog, line))
}
