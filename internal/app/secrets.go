package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/disk"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/share"
	"rlhf/internal/share/team"
	"rlhf/internal/store"
	"rlhf/internal/transfer/leak"
)

// Leak is a file's lines that hold a secret.
type Leak = leak.Leak

// FindSecrets searches all that rlhf keeps. A file that cannot be read costs only itself.
func (a *App) FindSecrets() (leaks []Leak, err error) {
	for _, file := range a.keptFiles() {
		found, findErr := file.Find()
		if err = errors.Join(err, findErr); len(found.Lines) > 0 {
			leaks = append(leaks, found)
		}
	}
	return leaks, err
}

// RemoveSecrets redacts what FindSecrets finds, and returns what it has cleaned.
func (a *App) RemoveSecrets(ctx context.Context) (cleaned []Leak, err error) {
	// Views are made anew from the logs, so what was written into them must be in first.
	if err := a.CatchUp(ctx, Thorough); err != nil {
		return nil, fmt.Errorf("no secret was removed: %w; `rlhf doctor` says what to do", err)
	}
	leaks, err := a.FindSecrets()
	for _, found := range leaks {
		if removeErr := a.removeLeak(ctx, found); removeErr != nil {
			err = errors.Join(err, fmt.Errorf("the secrets in %s stay: %w; run this again once that is mended", found.Path, removeErr))
		} else {
			cleaned = append(cleaned, found)
		}
	}
	if len(cleaned) == 0 {
		return nil, err
	}
	return cleaned, errors.Join(err, a.Exporter.PurgeLanceDB(ctx), a.CatchUp(ctx, Thorough), a.Tidy(ctx, Thorough))
}

// removeLeak rewrites a store's logs under its lock, and leaves no index of their old text.
func (a *App) removeLeak(ctx context.Context, found Leak) error {
	dir, isLog := strings.CutSuffix(found.Path, store.Journal)
	if !isLog {
		dir, isLog = strings.CutSuffix(found.Path, filepath.FromSlash(store.FeedbackLog))
	}
	if !isLog || !disk.Exists(filepath.Join(dir, store.IndexDir)) {
		return found.Remove()
	}
	holders := a.All()
	if i := slices.IndexFunc(holders, func(s *memory.Store) bool { return resolved(s.Dir()) == filepath.Clean(dir) }); i >= 0 {
		return errors.Join(a.Encoder.Release(holders[i].Store), holders[i].Scrub(ctx, leak.JournalLine, leak.FeedbackLine))
	}
	other, err := store.Open(dir, store.Options{})
	if err != nil {
		return err
	}
	// Its own project builds its index, with its own settings.
	return errors.Join(other.Scrub(ctx, leak.JournalLine, leak.FeedbackLine), other.Close(), os.RemoveAll(other.Path(store.IndexDir)))
}

// keptFiles follows no link that came with a clone, which could lead to the user's own keys.
func (a *App) keptFiles() (files []leak.File) {
	root := resolved(a.Project.Root)
	places := []string{project.Project{Root: root}.StoreDir(), filepath.Join(resolved(a.Project.Worktree), team.Folder)}
	for _, name := range oldfile.OtherLogs {
		places = append(places, filepath.Join(root, name))
	}
	places = slices.DeleteFunc(places, func(place string) bool { return resolved(place) != place })
	for _, root := range project.Known(1 << 16) {
		places = append(places, share.OwnStoreOf(project.Project{Root: root}))
	}
	for _, holder := range a.All() {
		places = append(places, resolved(holder.Dir()))
	}
	if dir, err := project.UserDir(); err == nil {
		// The settings hold the password for sync on purpose, and rlhf hides no file here.
		places = append(places, entriesOf(dir, func(entry fs.DirEntry) bool {
			return entry.Name() != "models" && filepath.Ext(entry.Name()) != ".toml" && entry.Name()[0] != '.'
		})...)
	}
	var paths []string
	for _, place := range places {
		paths = append(paths, textFilesIn(place)...)
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		files = append(files, leak.File{Path: path})
	}
	for _, target := range rulesfile.Targets() {
		file := leak.File{Path: resolved(target.Path(a.Project.Worktree)), Part: rulesfile.BlockIn}
		if !slices.ContainsFunc(files, func(f leak.File) bool { return f.Path == file.Path }) {
			files = append(files, file)
		}
	}
	return files
}

// textFilesIn lists the kinds of file that rlhf writes, and their leftovers.
func textFilesIn(place string) (paths []string) {
	_ = filepath.WalkDir(place, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // most places do not exist
		case entry.IsDir() && entry.Name() == store.IndexDir:
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.ContainsFunc([]string{".json", ".md", ".toml"}, func(kind string) bool { return strings.Contains(entry.Name(), kind) }):
			paths = append(paths, resolved(path))
		}
		return nil
	})
	return paths
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
