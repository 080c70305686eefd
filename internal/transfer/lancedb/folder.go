package lancedb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"rlhf/internal/disk"
)

const (
	stateName = "lance-index-state.json"
	// Tables are built in stagingName, by whoever holds lockName.
	stagingName = ".rlhf-staging"
	lockName    = ".rlhf-lock"
)

// Folder is a LanceDB database on this machine. Tables other than our two are
// left alone.
type Folder struct {
	// Dir is absolute, so that LanceDB cannot take it for a remote address.
	Dir       string
	stateFile string
}

// Locate returns the database in dir or, if dir is empty, the store's own.
func Locate(storeDir, dir string) (Folder, error) {
	feedbackDir, err := filepath.Abs(filepath.Join(storeDir, "feedback"))
	if err != nil {
		return Folder{}, err
	}
	own := Folder{Dir: filepath.Join(feedbackDir, "lancedb"), stateFile: filepath.Join(feedbackDir, stateName)}
	if dir == "" {
		return own, nil
	}
	if dir, err = filepath.Abs(dir); err != nil || dir == own.Dir {
		return own, err
	}
	return Folder{Dir: dir, stateFile: filepath.Join(dir, stateName)}, nil
}

func tablePath(dir string, table Table) string { return filepath.Join(dir, string(table)+".lance") }

// Has reports whether the table has been written.
func (f Folder) Has(table Table) bool { return disk.Exists(tablePath(f.Dir, table)) }

// Remove deletes both tables with all their versions, and what an interrupted
// Write left. It needs no Python.
func (f Folder) Remove(ctx context.Context) error {
	if info, err := os.Stat(f.Dir); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // Without a folder there are no tables.
	}
	return f.locked(ctx, func() error {
		return errors.Join(f.removeTables(), os.RemoveAll(filepath.Join(f.Dir, stagingName)))
	})
}

func (f Folder) removeTables() error {
	return errors.Join(os.RemoveAll(f.stateFile), os.RemoveAll(tablePath(f.Dir, Feedback)), os.RemoveAll(tablePath(f.Dir, Lessons)))
}

// locked waits for any other writer, however long its tables take to build.
func (f Folder) locked(ctx context.Context, change func() error) error {
	lock := flock.New(filepath.Join(f.Dir, lockName))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("lock the LanceDB folder: %w", err)
	}
	return errors.Join(change(), lock.Unlock())
}
