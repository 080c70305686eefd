package share

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"rlhf/internal/config"
	"rlhf/internal/disk"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/store"
)

// The channels that git can fill besides the team folder, named by their paths.
const (
	SettingsFile = ".claude/rlhf.toml"
	StoreFolder  = ".claude/memory"
)

// Logs are the files of a store that nothing can make again.
var Logs = []string{store.Journal, store.FeedbackLog, store.ActivityLog, store.ReflectedLog}

// LessonSources are the parts of a memory folder that lessons can come from.
var LessonSources = []string{store.Journal, store.FeedbackLog, oldfile.PendingFile, oldfile.CellsFile, oldfile.MarkdownFile, oldfile.LessonsDir}

// Trust is what is known about where the project's files came from.
type Trust struct {
	tracked project.Tracked
	// Private is the user's folder for the project; empty if there is none.
	Private string
	// settings sums the settings file if git tracks it.
	settings string
	// displaced is set when the project's memory folder is not the user's own.
	displaced bool
	// unknown says why there is no telling what git tracks.
	unknown error
}

// Examine asks git what it tracks.
func Examine(p project.Project) Trust {
	var t Trust
	if dir, err := p.PrivateDir(); err == nil {
		t.Private = dir
	}
	// Once moved the store stays, or untracking a file would strand what it has learned.
	t.displaced = t.Private != "" && disk.Exists(filepath.Join(t.Private, "memory"))
	if store.FileStamp(filepath.Join(p.Root, ".claude"), filepath.Join(p.Root, ".rlhf")) == "" {
		return t
	}
	t.tracked, t.unknown = p.Tracked()
	t.displaced = t.displaced || slices.ContainsFunc(slices.Concat(LessonSources, store.OwnFiles), func(name string) bool {
		return t.tracked.Has(StoreFolder + "/" + name)
	})
	if t.tracked.Has(SettingsFile) {
		if text, err := disk.ReadSettings(config.ProjectFile(p.Root)); err == nil {
			t.settings = fmt.Sprintf("%x", sha256.Sum256(text))
		}
	}
	return t
}

// Settings is empty while the project's settings wait to be accepted.
func (t Trust) Settings(root string) string {
	if t.tracked.Has(SettingsFile) {
		if accepted, _ := os.ReadFile(t.acceptedSettings()); t.Private == "" || t.settings == "" || string(accepted) != t.settings {
			return ""
		}
	}
	return config.ProjectFile(root)
}

func (t Trust) acceptedSettings() string { return filepath.Join(t.Private, "accepted-settings") }

// trustSettings accepts the settings file as it was when it was examined, or no file.
func (s *Sharer) trustSettings(accept bool) error {
	var sum string
	if accept {
		sum = s.trust.settings
	}
	return atomic.WriteFile(s.trust.acceptedSettings(), strings.NewReader(sum))
}

// StoreDir is where the user's own store for the project is. If git tracks the
// usual place, that is only read, and the logs that git does not track move out.
func (t Trust) StoreDir(p project.Project) (string, error) {
	if t.unknown != nil {
		return "", fmt.Errorf("cannot tell whether %s came with the repository: %w\nnothing was changed; make `git status` work here, and try again", StoreFolder, t.unknown)
	}
	if !t.displaced {
		return p.StoreDir(), nil
	}
	if t.Private == "" {
		return "", fmt.Errorf("git tracks %s, so rlhf keeps this project's memory in the user's folder: %w", StoreFolder, memory.ErrNoUserFolder)
	}
	dir := filepath.Join(t.Private, "memory")
	if disk.Exists(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(t.Private, 0o700); err != nil {
		return "", err
	}
	fresh, err := os.MkdirTemp(t.Private, "memory-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(fresh)
	for _, name := range Logs {
		if !t.tracked.Has(StoreFolder + "/" + name) {
			err = errors.Join(err, store.CopyFile(filepath.Join(p.StoreDir(), name), filepath.Join(fresh, name)))
		}
	}
	// Of two processes that get here at once, one wins, and both use its folder.
	if err == nil && os.Rename(fresh, dir) != nil && !disk.Exists(dir) {
		err = fmt.Errorf("cannot make %s", dir)
	}
	return dir, err
}

// PlaceOfStore is StoreDir for a reader: it moves nothing, and is empty where that fails.
func (t Trust) PlaceOfStore(p project.Project) string {
	switch {
	case t.unknown != nil, t.displaced && t.Private == "":
		return ""
	case t.displaced:
		return filepath.Join(t.Private, "memory")
	}
	return p.StoreDir()
}

// OwnStoreOf locates another project's store without asking git.
func OwnStoreOf(p project.Project) string {
	if dir, err := p.PrivateDir(); err == nil && disk.Exists(filepath.Join(dir, "memory")) {
		return filepath.Join(dir, "memory")
	}
	return p.StoreDir()
}

// OtherLogs lists the legacy logs outside the store that did not come with the repository.
func (t Trust) OtherLogs(root string) (paths []string) {
	for _, name := range oldfile.OtherLogs {
		if !t.tracked.Has(name) {
			paths = append(paths, filepath.Join(root, filepath.FromSlash(name)))
		}
	}
	return paths
}
