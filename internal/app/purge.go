package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/learn/retry"
	"rlhf/internal/learn/rules"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/share"
	"rlhf/internal/share/team"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
	"rlhf/internal/store/spare"
	"rlhf/internal/why/trace"
)

// FailureLog is the file in the user's folder where hooks note their failures.
const FailureLog = "hook-failures.jsonl"

// Rotated is added to that name for the older part of the log.
const Rotated = ".1"

// Purged is a lesson whose words were erased.
type Purged struct {
	memory.Entry
	// Remains lists the files that still quote it, and are not rlhf's to change.
	Remains []string `json:"remains_in"`
}

// PurgeEverywhere purges a lesson from the stores, and from all that rlhf keeps
// beside them. also erases it from what a caller keeps; if that fails, the file is named.
func (a *App) PurgeEverywhere(ctx context.Context, prefix string, also func(context.Context, *erase.Erasure) error) (Purged, error) {
	c := &copies{App: a}
	entry, e, err := a.Purge(ctx, prefix, c)
	if err != nil {
		return Purged{}, err
	}
	_ = also(ctx, e)
	remains := slices.Sorted(slices.Values(append(c.remains, a.remnants(e)...)))
	return Purged{entry, append([]string{}, slices.Compact(remains)...)}, nil
}

// copies are the places besides the logs that hold a lesson's words.
type copies struct {
	*App
	remains []string
}

func (c *copies) EraseOutside(ctx context.Context, e *erase.Erasure, scope memory.Scope) error {
	if scope == memory.InUser {
		c.remains = c.purgeOrigins(ctx, e)
	}
	dir, err := project.UserDir()
	if err != nil {
		return nil //nolint:nilerr // with no user folder, nothing is kept there
	}
	log := filepath.Join(dir, FailureLog)
	return errors.Join(erase.DropLines(log, e.QuotedInLine), erase.DropLines(log+Rotated, e.QuotedInLine), purgePrivate(e, c.privateDirs(scope)...), c.purgeEarlier(ctx, e, scope))
}

func (c *copies) EraseViews(ctx context.Context, e *erase.Erasure, s *memory.Store) error {
	if err := c.Tidy(ctx, Thorough); err != nil {
		return err
	}
	_, err := removeLeftovers(ctx, s)
	if s.Scope == memory.InProject {
		err = errors.Join(err, c.Legacy.Purge(e), c.Exporter.PurgeLanceDB(ctx))
	}
	return errors.Join(err, c.Encoder.Release(s.Store))
}

func (c *copies) RebuildViews(ctx context.Context, s *memory.Store) error {
	if s == c.Own && c.spare != nil {
		if err := c.spare.Renew(); err != nil {
			return err
		}
	}
	if err := c.catchUpStore(ctx, s, Thorough); err != nil {
		return err
	}
	return c.Tidy(ctx, Thorough)
}

// purgeOrigins erases a lesson of the user's from the projects in which it was
// said or promoted.
func (a *App) purgeOrigins(ctx context.Context, e *erase.Erasure) (remnants []string) {
	for _, root := range project.Everywhere() {
		dir := share.OwnStoreOf(project.Project{Root: root})
		kept, _ := project.Project{Root: root}.PrivatePath(spare.Folder)
		if root == a.Project.Root || !inLogs(e, dir) && !inLogs(e, kept) {
			continue
		}
		// Another project's fault must not stop this purge: its files are named instead.
		if other, err := Open(Options{Dir: root, Now: a.options.Now}); err == nil {
			if other.catchUpStore(ctx, other.Own, Thorough) == nil {
				// A project that has learned the same for itself keeps its own lesson.
				own, _ := e.CopiesIn(other.Own.Store, false)
				_ = other.Own.PurgeCopies(ctx, e, len(own) > 0, &copies{App: other})
			}
			_ = other.Close()
		}
		remnants = append(remnants, e.FilesQuoting(dir, kept)...)
	}
	return remnants
}

func inLogs(e *erase.Erasure, dir string) bool {
	return e.QuotedInFile(filepath.Join(dir, store.Journal)) || e.QuotedInFile(filepath.Join(dir, store.FeedbackLog))
}

// privateDirs returns the private folders that may hold the words of a lesson:
// for one of the user's, also those of projects that have learned nothing yet.
func (a *App) privateDirs(scope memory.Scope) (dirs []string) {
	switch {
	case a.trust.Private == "":
		return nil
	case scope != memory.InUser:
		return []string{a.trust.Private}
	}
	return entriesOf(filepath.Dir(a.trust.Private), fs.DirEntry.IsDir)
}

func entriesOf(dir string, wanted func(fs.DirEntry) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	for _, entry := range entries {
		if wanted(entry) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// purgePrivate erases a lesson from what the user's folder keeps for projects:
// notices yet to be shown, what was typed in recent sessions, briefs, failed commands and the trace.
func purgePrivate(e *erase.Erasure, dirs ...string) (err error) {
	isLog := func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".jsonl" }
	for _, dir := range dirs {
		for _, path := range append(entriesOf(filepath.Join(dir, "typed"), isLog), filepath.Join(dir, "notices.jsonl"), filepath.Join(dir, rules.AnswersLog)) {
			err = errors.Join(err, erase.DropLines(path, e.OwnsLine))
		}
		// These clip what they hold, so that a search could miss it. `reflect --prepare` makes a brief again.
		for _, folder := range []string{"briefs", retry.PendingFolder, trace.Folder} {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, folder)))
		}
	}
	return err
}

// remnants searches wherever rlhf keeps, reads or exports lessons.
func (a *App) remnants(e *erase.Erasure) []string {
	worktree := a.Project.Worktree
	places := []string{a.Project.StoreDir(), a.trust.Private, filepath.Join(worktree, team.Folder)}
	for _, holder := range a.All() {
		places = append(places, holder.Dir())
	}
	for _, name := range oldfile.OtherLogs {
		places = append(places, filepath.Join(a.Project.Root, name))
	}
	for _, target := range rulesfile.Targets() {
		places = append(places, target.Path(worktree))
	}
	return e.FilesQuoting(slices.Compact(slices.Sorted(slices.Values(places)))...)
}
