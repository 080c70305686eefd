package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/memory"
)

// Repaired lists the paths that Repair worked on.
type Repaired struct {
	MadePrivate, Restored, Removed, Reindexed []string
}

// Repair makes all that is derived anew, and puts the stores' folders in order.
// It changes no line of a log.
func (a *App) Repair(ctx context.Context) (done Repaired, err error) {
	var stores []string
	for _, holder := range a.All() {
		if holder.Exists() {
			err = errors.Join(err, restoreFolder(ctx, holder, &done))
			stores = append(stores, holder.Dir())
		}
	}
	done.Removed = append(done.Removed, a.removeScratchStores()...)
	if indexErr := a.Reindex(ctx); indexErr != nil {
		return done, errors.Join(err, indexErr)
	}
	done.Reindexed = stores
	return done, errors.Join(err, a.Tidy(ctx, Thorough))
}

func restoreFolder(ctx context.Context, holder *memory.Store, done *Repaired) error {
	changed, modeErr := makePrivate(holder.Dir())
	if changed {
		done.MadePrivate = append(done.MadePrivate, holder.Dir())
	}
	restored, restoreErr := holder.RestoreOwnFiles()
	// An index that was opened while the files were read-only stays so.
	closeErr := holder.Close()
	removed, err := removeLeftovers(ctx, holder)
	done.Restored, done.Removed = append(done.Restored, restored...), append(done.Removed, removed...)
	return errors.Join(modeErr, restoreErr, closeErr, err)
}

func removeLeftovers(ctx context.Context, holder *memory.Store) ([]string, error) {
	return holder.RemoveLeftovers(ctx, oldfile.CellsFile, oldfile.MarkdownFile, oldfile.SummaryFile, oldfile.PendingFile)
}

// removeScratchStores spares the recent ones, which may still be in use.
func (a *App) removeScratchStores() (removed []string) {
	entries, _ := os.ReadDir(a.trust.Private) // a missing folder has none
	for _, entry := range entries {
		foreign, _ := filepath.Match("foreign-*", entry.Name())
		moving, _ := filepath.Match("memory-*", entry.Name())
		info, err := entry.Info()
		path := filepath.Join(a.trust.Private, entry.Name())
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
