package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// FileStamp changes when any of the files does. It is empty if none exists.
func FileStamp(paths ...string) string {
	var stamp []byte
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Appendf(stamp, "%d:%d:%d ", i, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}

// CopyFile does nothing if there is no file to copy.
func CopyFile(from, to string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), atomic.WriteFile(to, file), file.Close())
}

// CopyTree copies a file or a tree, leaving out links and devices.
func CopyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // what is missing or unreadable offers nothing
		}
		return CopyFile(path, filepath.Join(to, strings.TrimPrefix(path, from)))
	})
}

// WhenChanged runs work unless it has already finished for this stamp.
func (s *Store) WhenChanged(ctx context.Context, key, stamp string, work func(context.Context) error) error {
	if last, err := s.Meta(key); err != nil || last == stamp {
		return err
	}
	if err := work(ctx); err != nil {
		return err
	}
	return s.Update(ctx, func(tx *Tx) error { return tx.SetMeta(key, stamp) })
}
