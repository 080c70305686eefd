package project

import (
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/disk"
)

const maxGitFileBytes = 64 << 10

// Branch returns the branch that is checked out, or "" when there is none.
func (p Project) Branch() string {
	if p.GitDir == "" {
		return ""
	}
	branch, ok := strings.CutPrefix(readGitFile(p.GitDir, "HEAD"), "ref: refs/heads/")
	// The reftable format leaves only this placeholder in HEAD.
	if !ok || branch == ".invalid" {
		return ""
	}
	return branch
}

// HeadAt returns the git folder of the worktree that holds dir, and its branch.
func HeadAt(dir string) (gitDir, branch string) {
	for ; ; dir = filepath.Dir(dir) {
		if gitDir = gitDirOf(dir); gitDir != "" || dir == filepath.Dir(dir) {
			return gitDir, Project{GitDir: gitDir}.Branch()
		}
	}
}

// Incoming returns the commits whose changes an unfinished merge, rebase or
// cherry-pick has put in the worktree.
func (p Project) Incoming() (commits []string) {
	for _, name := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"} {
		commits = append(commits, strings.Fields(readGitFile(p.GitDir, name))...)
	}
	return commits
}

// Stash returns the latest stash's commit, or "".
func (p Project) Stash() string {
	return readGitFile(follow(p.GitDir, readGitFile(p.GitDir, "commondir")), "refs/stash")
}

// rootGitDir is gitDirOf the root, which Find has usually worked out already.
func (p Project) rootGitDir() string {
	if p.Root == p.Worktree && p.GitDir != "" {
		return p.GitDir
	}
	return gitDirOf(p.Root)
}

// gitDirOf returns the git folder of the worktree whose top is dir, or "".
func gitDirOf(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if isDir(gitDir) {
		if isShared(dir) && readGitFile(gitDir, "HEAD") == "" {
			return "" // A sandbox's mount point must not make one project of all that is in /tmp.
		}
		return resolved(gitDir)
	}
	if target, ok := strings.CutPrefix(readGitFile(dir, ".git"), "gitdir:"); ok {
		if gitDir = follow(dir, target); isDir(gitDir) {
			return gitDir
		}
	}
	return ""
}

func isShared(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&os.ModeSticky != 0
}

// sharedRoot returns the folder that all worktrees of a repository agree on.
func sharedRoot(worktree, gitDir string) string {
	link := readGitFile(gitDir, "commondir")
	switch {
	case link == "" && gitDir == filepath.Join(worktree, ".git"):
		return worktree
	case link == "":
		return separateRoot(worktree, gitDir)
	}
	common := follow(gitDir, link)
	root := unaidedRoot(common)
	if main := notedCheckout(common); main != "" && !isDir(storeIn(root)) {
		return main
	}
	return root
}

// unaidedRoot is as near to the main worktree as git's own files lead.
func unaidedRoot(common string) string {
	// The second form is a bare repository that a .git file beside it names.
	if parent := filepath.Dir(common); filepath.Base(common) == ".git" || gitDirOf(parent) == common {
		return parent
	}
	if main := configuredWorktree(common); main != "" {
		return main
	}
	return common
}

// configuredWorktree reads core.worktree, by which a submodule's git folder
// names its checkout.
func configuredWorktree(gitDir string) string {
	for line := range strings.Lines(readGitFile(gitDir, "config")) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "worktree" {
			if dir := follow(gitDir, strings.Trim(value, " \t\r\n\"")); isDir(dir) {
				return dir
			}
		}
	}
	return ""
}

// follow resolves a path that was written in a file in base.
func follow(base, path string) string {
	path = filepath.FromSlash(strings.TrimSpace(path))
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return resolved(path)
}

// readGitFile returns the trimmed text of a small file, or "" if it has none.
func readGitFile(dir, name string) string {
	path := filepath.Join(dir, name)
	// Opening a named pipe would block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, err := disk.ReadText(path, maxGitFileBytes)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(text))
}
