// Package project finds the project that a folder belongs to, and the folders
// where memory is stored.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Project is a repository with all its worktrees, or a plain folder.
type Project struct {
	// Root holds the store. It is the main worktree or, where the repository
	// has none, the git folder that its worktrees share.
	Root string
	// Worktree is the top of the checkout in use; Root outside git.
	Worktree string
	// GitDir holds the worktree's HEAD; empty outside git.
	GitDir string
}

// Find returns the project that dir belongs to. It reads git's files instead
// of running git, which would cost a hook more than all its other work.
func Find(dir string) (Project, error) {
	dir, err := realDir(dir)
	if err != nil {
		return Project{}, err
	}
	for at := dir; ; at = filepath.Dir(at) {
		if gitDir := gitDirOf(at); gitDir != "" {
			return Project{Root: sharedRoot(at, gitDir), Worktree: at, GitDir: gitDir}, nil
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	root := nearestStore(dir)
	return Project{Root: root, Worktree: root}, nil
}

// StoreDir is the folder of the project's memory. It may not exist yet.
func (p Project) StoreDir() string { return storeIn(p.Root) }

// Checkout is the main worktree, or the one in use if the repository has none.
func (p Project) Checkout() string {
	if p.rootGitDir() == "" {
		return p.Worktree
	}
	return p.Root
}

func storeIn(root string) string { return filepath.Join(root, ".claude", "memory") }

// realDir resolves links, so that a project has one name however it is reached.
func realDir(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("project folder %q: %w; check the path, or create the folder", dir, fs.ErrNotExist)
	case err != nil:
		return "", fmt.Errorf("open project folder %q: %w", dir, err)
	case !isDir(abs):
		return "", fmt.Errorf("%q is a file; name the project's folder instead", dir)
	}
	return abs, nil
}

// nearestStore looks only below the home folder, whose .claude belongs to the
// agent, and never in shared places such as /tmp, where anyone can plant a store.
func nearestStore(dir string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return dir
	}
	home = resolved(home)
	for at := dir; isBelow(at, home); at = filepath.Dir(at) {
		if isDir(storeIn(at)) {
			return at
		}
	}
	return dir
}

func isBelow(path, parent string) bool {
	rel, err := filepath.Rel(parent, path)
	return err == nil && rel != "." && filepath.IsLocal(rel)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
