package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/jsonl"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/share/team"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// FailureLog is the file in the user's folder where hooks note their failures.
const FailureLog = "hook-failures.jsonl"

// copiesOf returns the ids under which this store holds an erased lesson too:
// sharing keeps its id, promotion its wording, and a request to retract it quotes it.
func (s *Service) copiesOf(e erasure, onlyPromoted bool) (ids []string, err error) {
	err = s.store.EachLesson(func(l lesson.Lesson) error {
		if l.Text == purged || onlyPromoted && l.Status != lesson.Promoted {
			return nil
		}
		retracts := l.Request != nil && l.Request.Retracts && e.quotedIn(l.Text)
		if e.lessons[l.ID] || retracts || slices.Contains(e.texts, erasureKey(l.Text)) {
			ids = append(ids, l.ID)
		}
		return nil
	})
	return ids, err
}

// purgeOrigins erases a lesson of the user's from the projects in which it was
// said or promoted.
func (s *Service) purgeOrigins(ctx context.Context, e *erasure) (remnants []string) {
	for _, root := range project.Known(1 << 16) {
		dir := ownStoreOf(project.Project{Root: root})
		if root == s.Project.Root || !e.quotedInFile(filepath.Join(dir, store.Journal)) && !e.quotedInFile(filepath.Join(dir, store.FeedbackLog)) {
			continue
		}
		// Another project's fault must not stop this purge: its files are named instead.
		if other, err := Open(Options{Dir: root, Now: s.options.Now}); err == nil {
			if other.refreshStore(ctx) == nil && other.gatherMessages(e) == nil {
				_ = other.purgeOrigin(ctx, e)
			}
			_ = other.Close()
		}
		remnants = append(remnants, e.filesQuoting(dir)...)
	}
	return remnants
}

// purgeOrigin leaves alone a project that has learned the same for itself.
func (s *Service) purgeOrigin(ctx context.Context, e *erasure) error {
	own, err := s.copiesOf(*e, false)
	if err != nil {
		return err
	}
	return s.purgeCopies(ctx, e, len(own) > 0)
}

func (s *Service) purgeCopies(ctx context.Context, e *erasure, onlyPromoted bool) error {
	ids, err := s.copiesOf(*e, onlyPromoted)
	if err != nil || len(ids) == 0 && onlyPromoted {
		return err
	}
	if len(ids) == 0 && len(e.filesQuoting(s.StoreDir())) == 0 {
		return nil
	}
	return s.erase(ctx, e, ids...)
}

func (e erasure) purgeFailures() error {
	if dir, err := project.UserDir(); err == nil {
		return dropLines(filepath.Join(dir, FailureLog), e.quotedInLine)
	}
	return nil
}

// remnants searches wherever rlhf keeps, reads or exports lessons.
func (s *Service) remnants(e erasure) []string {
	worktree := s.Project.Worktree
	places := []string{s.Project.StoreDir(), s.trust.private, filepath.Join(worktree, team.Folder)}
	for _, holder := range s.holders() {
		places = append(places, holder.StoreDir())
	}
	for _, name := range oldfile.OtherLogs {
		places = append(places, filepath.Join(s.Project.Root, name))
	}
	for _, target := range []rulesfile.Target{rulesfile.Agents, rulesfile.Claude, rulesfile.Gemini, rulesfile.Cursor} {
		places = append(places, target.Path(worktree))
	}
	return e.filesQuoting(slices.Compact(slices.Sorted(slices.Values(places)))...)
}

// filesQuoting leaves out indexes, which hold only what their logs do.
func (e erasure) filesQuoting(places ...string) (paths []string) {
	for _, place := range places {
		if target, err := filepath.EvalSymlinks(place); err == nil {
			place = target
		}
		_ = filepath.WalkDir(place, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == store.IndexDir {
				return fs.SkipDir
			}
			if err == nil && e.quotedInFile(path) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

func (e erasure) quotedInFile(path string) bool { return anyLine(path, e.quotedInLine) }

// anyLine takes a file that cannot be read to have such a line.
func anyLine(path string, matches func(line []byte) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }()
	for line, err := range jsonl.Lines(words.Decode(file)) {
		if err != nil || matches(line.Bytes) {
			return true
		}
	}
	return false
}
