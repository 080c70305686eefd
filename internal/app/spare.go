package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/disk"
	"rlhf/internal/learn/notice"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
	"rlhf/internal/store/spare"
)

const restoredNotice = "this project's memory was missing or out of date, as after `git clean` or `git stash -a`, and is restored from your copy " +
	"(put missing hooks back: rlhf doctor --fix; erase it for good: rlhf uninstall --data)"

// EarlierNotice offers the memory that HasEarlier finds.
const EarlierNotice = "the memory of an earlier clone of this project is kept, and not in use " +
	"(bring it back: rlhf recover; erase it for good: rlhf uninstall --data)"

// openSpare restores what the project's own store has lost.
func (a *App) openSpare(p project.Project, own string) error {
	if a.trust.Private == "" {
		return nil
	}
	kept := spare.Copy{Store: own, Dir: filepath.Join(a.trust.Private, spare.Folder)}
	if own != p.StoreDir() {
		// A store in the user's folder is out of git's reach itself.
		if !disk.Exists(kept.Dir) {
			return nil
		}
		if err := spare.Merge(kept.Dir, own); err != nil {
			return err
		}
		return os.RemoveAll(kept.Dir)
	}
	a.spare = &kept
	restored, err := kept.Restore()
	switch {
	case err != nil:
		a.spareErr = fmt.Errorf("this project's memory could not be restored from %s: %w", kept.Dir, err)
		a.notify(p, a.spareErr.Error())
	case restored:
		a.notify(p, restoredNotice)
	}
	return nil
}

func (a *App) notify(p project.Project, line string) {
	if a.options.Notify != nil {
		a.options.Notify(line)
	} else {
		_ = notice.Queue(p, line) // the memory matters more than the word of it
	}
}

// KeepSpare brings the copy of the logs up to date, and returns its folder if
// the store needs one.
func (a *App) KeepSpare() (dir string, err error) {
	if a.spare != nil {
		dir, err = a.spare.Dir, a.spare.Keep()
	}
	return dir, errors.Join(a.spareErr, err, a.Project.Sign())
}

// closeSpare reports no failure: the work is safe in the store, and doctor
// tells of a copy that cannot be kept.
func (a *App) closeSpare() {
	if a.atRest {
		_, _ = a.KeepSpare()
		return
	}
	if a.spare != nil {
		_ = a.spare.KeepLessons()
	}
	if !a.Project.Signed() {
		_ = a.Project.Sign()
	}
}

// earlierStores returns the folders with logs that this project once had.
func (a *App) earlierStores() []string {
	return slices.Concat(spare.SetAside(a.trust.Private), storesIn(a.Project.Earlier()))
}

func storesIn(privateDirs []string) (dirs []string) {
	for _, private := range privateDirs {
		dirs = append(append(dirs, spare.SetAside(private)...), filepath.Join(private, spare.Folder), filepath.Join(private, "memory"))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !spare.Holds(dir) })
}

// HasEarlier reports whether Recover would bring anything back.
func (a *App) HasEarlier() bool { return a.options.StoreDir == "" && len(a.earlierStores()) > 0 }

// OffersEarlier is HasEarlier until the project has begun to learn anew.
func (a *App) OffersEarlier() bool { return !spare.Holds(a.Own.Dir()) && a.HasEarlier() }

// Recover takes in the memory of the project's earlier clones, keeps what has
// been learned since, and returns the folders that it emptied.
func (a *App) Recover(ctx context.Context) (from []string, err error) {
	from = a.earlierStores()
	for _, dir := range from {
		if err := errors.Join(a.Own.Close(), spare.Merge(dir, a.Own.Dir())); err != nil {
			return nil, err
		}
		if _, err := a.KeepSpare(); err != nil {
			return nil, err
		}
		err = errors.Join(err, os.RemoveAll(dir))
	}
	for _, private := range a.Project.Earlier() {
		err = errors.Join(err, a.inherit(private))
	}
	a.MakeKnown()
	return from, errors.Join(err, a.CatchUp(ctx, Thorough))
}

// inherit takes over what an earlier clone had accepted and set up.
func (a *App) inherit(private string) error {
	if team := filepath.Join(private, "team"); spare.Holds(team) {
		if err := errors.Join(a.Team.Close(), spare.Append(team, a.Team.Dir()), os.RemoveAll(a.Team.Path(store.IndexDir))); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(private)
	err = errors.Join(err, os.MkdirAll(a.trust.Private, 0o700))
	for _, entry := range entries {
		// An emptied store must not decide where the project's is.
		if to := filepath.Join(a.trust.Private, entry.Name()); !slices.Contains([]string{"memory", spare.Folder, project.OwnerFile}, entry.Name()) && !disk.Exists(to) {
			err = errors.Join(err, os.Rename(filepath.Join(private, entry.Name()), to))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(private)
}

// purgeEarlier erases a lesson from the logs that no project has in use.
func (a *App) purgeEarlier(ctx context.Context, e *erase.Erasure, scope memory.Scope) (err error) {
	gone := a.Project.Earlier()
	dirs := spare.SetAside(a.trust.Private)
	if scope == memory.InUser {
		gone = project.Abandoned()
		for _, private := range project.PrivateDirs() {
			dirs = append(dirs, spare.SetAside(private)...)
		}
	}
	for _, private := range gone {
		dirs = append(dirs, filepath.Join(private, "team"))
	}
	for _, dir := range append(dirs, storesIn(gone)...) {
		if len(e.FilesQuoting(dir)) > 0 {
			err = errors.Join(err, a.purgeUnused(ctx, e, dir))
		}
	}
	return errors.Join(err, purgePrivate(e, gone...))
}

func (a *App) purgeUnused(ctx context.Context, e *erase.Erasure, dir string) error {
	s, err := a.OpenStore(dir, memory.InUser)
	if err != nil {
		return err
	}
	if err = s.Sync(ctx); err == nil {
		err = s.PurgeCopies(ctx, e, false, unusedViews{})
	}
	return errors.Join(err, s.Close(), os.RemoveAll(s.Path(store.IndexDir)))
}

// unusedViews drops the views of a store that nobody reads.
type unusedViews struct{ memory.Copies }

func (unusedViews) RebuildViews(context.Context, *memory.Store) error { return nil }

func (unusedViews) EraseViews(_ context.Context, _ *erase.Erasure, s *memory.Store) (err error) {
	for _, name := range views() {
		err = errors.Join(err, os.RemoveAll(s.Path(name)))
	}
	return err
}
