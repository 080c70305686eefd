package project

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
	"time"

	"github.com/natefinch/atomic"

	"rlhf/internal/disk"
)

// PrivateDir is the user's own folder for a project, which no clone or pull can write to.
func (p Project) PrivateDir() (string, error) { return p.PrivatePath() }

// PrivatePath locates a file or a folder in PrivateDir.
func (p Project) PrivatePath(elements ...string) (string, error) {
	return UserPath("projects", fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Root))), filepath.Join(elements...))
}

// Tracked lists the paths under .claude and .rlhf that git tracks: those that
// may have come from somebody else.
type Tracked []string

// Has reports whether git tracks a path, something below it, or a link or
// submodule on the way to it. Case is ignored, as some file systems do.
func (t Tracked) Has(path string) bool {
	path = strings.ToLower(path) + "/"
	return slices.ContainsFunc(t, func(tracked string) bool {
		tracked = strings.ToLower(tracked) + "/"
		return strings.HasPrefix(tracked, path) || strings.HasPrefix(path, tracked)
	})
}

// Tracked reads git's index, if that has changed since the last answer. Git is
// asked only where the index does not tell, and should it fail too, the last
// answer stands. With none, nothing is known, and the error has git's reason.
func (p Project) Tracked() (Tracked, error) {
	gitDir := p.rootGitDir()
	info, err := os.Stat(filepath.Join(gitDir, "index"))
	if gitDir == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	stamp := fmt.Sprint("index ", info.Size(), info.ModTime().UnixNano())
	cache, cacheErr := p.PrivatePath("tracked")
	saved, _ := os.ReadFile(cache) // without it the index is read
	savedStamp, last, answered := strings.Cut(string(saved), "\n")
	if savedStamp == stamp {
		return splitPaths(last), nil
	}
	paths, err := pathsInIndex(gitDir, ".claude", ".rlhf")
	if err != nil || slices.ContainsFunc(paths, isSparseFolder) {
		listed, gitErr := p.askGitForTracked()
		switch {
		case gitErr == nil && listed != "":
			paths = splitPaths(listed)
		case err == nil:
			// Such a folder is not checked out, so what is there did not come from git.
			return slices.DeleteFunc(paths, isSparseFolder), nil
		case gitErr != nil && answered:
			return splitPaths(last), nil
		default:
			return nil, gitErr
		}
	}
	if cacheErr == nil && os.MkdirAll(filepath.Dir(cache), 0o700) == nil {
		_ = atomic.WriteFile(cache, strings.NewReader(stamp+"\n"+strings.Join(paths, "\x00")))
	}
	return paths, nil
}

// TrackedIn reads from the index of the worktree in use what git tracks in one top folder.
func (p Project) TrackedIn(top string) (Tracked, error) {
	paths, err := pathsInIndex(p.GitDir, top)
	if err != nil && !disk.Exists(filepath.Join(p.GitDir, "index")) {
		return nil, nil
	}
	return paths, err
}

func isSparseFolder(path string) bool { return strings.HasSuffix(path, "/") }

func splitPaths(list string) Tracked {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

func (p Project) askGitForTracked() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return Git(ctx, p.Root, "ls-files", "-z", "--", ":(icase).claude", ":(icase).rlhf")
}
