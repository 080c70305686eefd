package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"rlhf/internal/legacy/oldfile"
)

// Repaired lists the paths that Repair worked on.
type Repaired struct {
	MadePrivate, Restored, Removed, Reindexed []string
}

// Repair makes all that is derived anew, and puts the stores' folders in order.
// It changes no line of a log.
func (s *Service) Repair(ctx context.Context) (done Repaired, err error) {
	var stores []string
	for _, holder := range s.holders() {
		if holder.Exists() {
			err = errors.Join(err, holder.tidy(ctx, &done))
			stores = append(stores, holder.StoreDir())
		}
	}
	done.Removed = append(done.Removed, s.removeScratchStores()...)
	if indexErr := s.Reindex(ctx); indexErr != nil {
		return done, errors.Join(err, indexErr)
	}
	done.Reindexed = stores
	return done, errors.Join(err, s.Settle(ctx))
}

func (s *Service) tidy(ctx context.Context, done *Repaired) error {
	changed, modeErr := makePrivate(s.StoreDir())
	if changed {
		done.MadePrivate = append(done.MadePrivate, s.StoreDir())
	}
	restored, restoreErr := s.store.RestoreOwnFiles()
	// An index that was opened while the files were read-only stays so.
	closeErr := s.store.Close()
	removed, err := s.removeLeftovers(ctx)
	done.Restored, done.Removed = append(done.Restored, restored...), append(done.Removed, removed...)
	return errors.Join(modeErr, restoreErr, closeErr, err)
}

func (s *Service) removeLeftovers(ctx context.Context) ([]string, error) {
	return s.store.RemoveLeftovers(ctx, oldfile.CellsFile, oldfile.MarkdownFile, oldfile.SummaryFile, oldfile.PendingFile)
}

// removeScratchStores spares the recent ones, which may still be in use.
func (s *Service) removeScratchStores() (removed []string) {
	entries, _ := os.ReadDir(s.trust.private) // a missing folder has none
	for _, entry := range entries {
		foreign, _ := filepath.Match("foreign-*", entry.Name())
		moving, _ := filepath.Match("memory-*", entry.Name())
		info, err := entry.Info()
		path := filepath.Join(s.trust.private, entry.Name())
		if (foreign || moving) && err == nil && time.Since(info.ModTime()) > time.Hour && os.RemoveAll(path) == nil {
			removed = append(removed, path)
		}
	}
	return removed
}

// makePrivate lets the owner, and nobody else, read and write a tree.
func makePrivate(dir string) (changed bool, err error) {
	if runtime.GOOS == "windows" {
		return false, nil
	}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		want := info.Mode().Perm()&0o100 | 0o600
		if entry.IsDir() {
			want = 0o700
		}
		if info.Mode().Perm() == want {
			return nil
		}
		err = os.Chmod(path, want)
		changed = changed || err == nil
		return err
	})
	return changed, err
}
