package memory

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"rlhf/internal/config"
	"rlhf/internal/embed/model"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/share/team"
	"rlhf/internal/store"
)

// The channels that git can fill besides the team folder, named by their paths.
const (
	settingsChannel = ".claude/rlhf.toml"
	storeChannel    = ".claude/memory"
)

var truthFiles = []string{store.Journal, store.FeedbackLog, store.ActivityLog, store.ReflectedLog}

// lessonSources are the parts of a memory folder that lessons can come from.
var lessonSources = []string{store.Journal, store.FeedbackLog, oldfile.PendingFile, oldfile.CellsFile, oldfile.MarkdownFile, oldfile.LessonsDir}

// trust is what Open finds out about where the project's files came from.
type trust struct {
	tracked project.Tracked
	// private is the user's folder for the project; empty if there is none.
	private string
	// settings sums the settings file if git tracks it.
	settings string
	// displaced is set when the project's memory folder is not the user's own.
	displaced bool
}

func examine(p project.Project) trust {
	var t trust
	if dir, err := p.PrivateDir(); err == nil {
		t.private = dir
	}
	// Once moved the store stays, or untracking a file would strand what it has learned.
	t.displaced = t.private != "" && fileStamp(filepath.Join(t.private, "memory")) != ""
	if fileStamp(filepath.Join(p.Root, ".claude"), filepath.Join(p.Root, ".rlhf")) == "" {
		return t
	}
	t.tracked = p.Tracked()
	t.displaced = t.displaced || slices.ContainsFunc(slices.Concat(lessonSources, store.OwnFiles), func(name string) bool {
		return t.tracked.Has(storeChannel + "/" + name)
	})
	if t.tracked.Has(settingsChannel) {
		if text, err := readSmall(config.ProjectFile(p.Root)); err == nil {
			t.settings = fmt.Sprintf("%x", sha256.Sum256(text))
		}
	}
	return t
}

// readSmall refuses what a repository could use to hang a hook, such as a link to a device.
func readSmall(path string) ([]byte, error) {
	const limit = 1 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, errors.Join(err, fs.ErrInvalid)
	}
	return os.ReadFile(path)
}

// settingsFile is empty while the project's settings wait to be accepted.
func (t trust) settingsFile(root string) string {
	if t.tracked.Has(settingsChannel) {
		if accepted, _ := os.ReadFile(t.acceptedSettings()); t.private == "" || t.settings == "" || string(accepted) != t.settings {
			return ""
		}
	}
	return config.ProjectFile(root)
}

func (t trust) acceptedSettings() string { return filepath.Join(t.private, "accepted-settings") }

// trustSettings accepts the settings file as it was when Open read it, or no file.
func (s *Service) trustSettings(accept bool) error {
	var sum string
	if accept {
		sum = s.trust.settings
	}
	return atomic.WriteFile(s.trust.acceptedSettings(), strings.NewReader(sum))
}

// storeDir is where the user's own store for the project is. If git tracks the
// usual place, that is only read, and the logs that git does not track move out.
func (t trust) storeDir(p project.Project) (string, error) {
	if !t.displaced {
		return p.StoreDir(), nil
	}
	if t.private == "" {
		return "", fmt.Errorf("git tracks %s, so rlhf keeps this project's memory in the user's folder: %w", storeChannel, errNoUserFolder)
	}
	dir := filepath.Join(t.private, "memory")
	if fileStamp(dir) != "" {
		return dir, nil
	}
	if err := os.MkdirAll(t.private, 0o700); err != nil {
		return "", err
	}
	fresh, err := os.MkdirTemp(t.private, "memory-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(fresh)
	for _, name := range truthFiles {
		if !t.tracked.Has(storeChannel + "/" + name) {
			err = errors.Join(err, copyLog(filepath.Join(p.StoreDir(), name), filepath.Join(fresh, name)))
		}
	}
	// Of two processes that get here at once, one wins, and both use its folder.
	if err == nil && os.Rename(fresh, dir) != nil && fileStamp(dir) == "" {
		err = fmt.Errorf("cannot make %s", dir)
	}
	return dir, err
}

// ownStoreOf locates another project's store without asking git.
func ownStoreOf(p project.Project) string {
	if dir, err := p.PrivateDir(); err == nil && fileStamp(filepath.Join(dir, "memory")) != "" {
		return filepath.Join(dir, "memory")
	}
	return p.StoreDir()
}

// offerTracked offers what came with the repository, other than the team folder.
func (s *Service) offerTracked(ctx context.Context) error {
	settingsErr := s.offerWhenChanged(ctx, settingsChannel, s.trust.settings, func() ([]team.Shared, error) {
		if s.trust.settings == "" {
			return nil, nil
		}
		text := fmt.Sprintf("The settings in %s (SHA-256 %s)", settingsChannel, s.trust.settings)
		return []team.Shared{{ID: "settings", Text: text}}, nil
	})
	files := s.trackedSources()
	var paths []string
	for _, file := range files {
		paths = append(paths, file.from)
	}
	return errors.Join(settingsErr, s.offerWhenChanged(ctx, storeChannel, fileStamp(paths...), func() ([]team.Shared, error) {
		return s.lessonsIn(ctx, files)
	}))
}

// source is a file or folder of a foreign store, and its place in a project.
type source struct{ from, to string }

func (s *Service) trackedSources() (sources []source) {
	var names []string
	if s.trust.displaced {
		for _, name := range lessonSources {
			names = append(names, storeChannel+"/"+name)
		}
	}
	for _, name := range oldfile.OtherLogs {
		if s.trust.tracked.Has(name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		sources = append(sources, source{filepath.Join(s.Project.Root, name), name})
	}
	return sources
}

// lessonsIn opens a copy of a foreign store. Its own index is never read, and
// nothing is written beside it.
func (s *Service) lessonsIn(ctx context.Context, sources []source) (lessons []team.Shared, err error) {
	scratch, err := os.MkdirTemp(s.trust.private, "foreign-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	for _, each := range sources {
		if err := copyRegular(each.from, filepath.Join(scratch, each.to)); err != nil {
			return nil, err
		}
	}
	foreign := &Service{
		Project: project.Project{Root: scratch}, Config: s.Config, options: Options{Now: s.options.Now, Progress: s.options.Progress},
		vocab: s.vocab, scope: InProject, known: true, encoder: &encoder{opened: true, err: model.ErrMissing},
	}
	if err := foreign.openStore(foreign.Project.StoreDir()); err != nil {
		return nil, err
	}
	defer foreign.Close()
	if err := foreign.Refresh(ctx); err != nil {
		return nil, fmt.Errorf("read the committed %s (`rlhf team list` has more time for it): %w", storeChannel, err)
	}
	err = foreign.store.EachLesson(func(l lesson.Lesson) error {
		if shared, err := team.From(l).Checked(); err == nil && l.Status == lesson.Active {
			lessons = append(lessons, shared)
		}
		return nil
	})
	return lessons, err
}

// copyRegular copies a file or a tree, leaving out links and devices.
func copyRegular(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // what is missing or unreadable offers nothing
		}
		return copyLog(path, filepath.Join(to, strings.TrimPrefix(path, from)))
	})
}
