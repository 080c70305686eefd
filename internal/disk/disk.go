// Package disk holds the small chores on files that several packages share.
package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"rlhf/internal/words"
)

// Exists reports whether a path can be looked at.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Within reports whether a path is a folder or lies below it, going by their names alone.
func Within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// ReadText returns up to limit bytes of a file's text, as UTF-8.
func ReadText(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return words.ReadAll(file, limit)
}

// ReadSettings refuses what a repository could use to hang a hook, such as a link to a device.
func ReadSettings(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return nil, fmt.Errorf("%s is not a file of at most 1 MiB", path)
	}
	return os.ReadFile(path)
}

// SyncDir makes the names in a folder durable where the platform can.
func SyncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// Sweep removes a folder's files that last changed before a time, and returns the others.
func Sweep(dir string, before time.Time) (kept []string) {
	entries, _ := os.ReadDir(dir) // a missing folder has nothing to sweep
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) {
			_ = os.Remove(path) // the next sweep tries again
		} else {
			kept = append(kept, path)
		}
	}
	return kept
}
