package project

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// separateRoot is sharedRoot for a main worktree whose .git is a file. After
// --separate-git-dir nothing leads from the git folder back to that worktree,
// so it leaves a note for the linked ones.
func separateRoot(worktree, gitDir string) string {
	unaided := unaidedRoot(gitDir)
	if unaided == worktree || configuredWorktree(gitDir) != "" {
		return worktree
	}
	if note, err := checkoutNote(gitDir); err == nil && notedCheckout(gitDir) == "" && os.MkdirAll(filepath.Dir(note), 0o700) == nil {
		_ = atomic.WriteFile(note, strings.NewReader(worktree)) // the next call tries again
	}
	// A linked worktree was first to learn something.
	if isDir(storeIn(unaided)) && !isDir(storeIn(worktree)) {
		return unaided
	}
	return worktree
}

// notedCheckout returns the main worktree of a separate git folder, or "".
func notedCheckout(gitDir string) string {
	note, err := checkoutNote(gitDir)
	if err != nil {
		return ""
	}
	if main := readGitFile(filepath.Split(note)); main != "" && gitDirOf(main) == gitDir {
		return main
	}
	return ""
}

func checkoutNote(gitDir string) (string, error) {
	return UserPath("checkouts", fmt.Sprintf("%.8x", sha256.Sum256([]byte(gitDir))))
}

// SecondStore returns the store that linked worktrees of a separate git folder
// began before they knew of this main worktree's, or "".
func (p Project) SecondStore() string {
	if p.GitDir == "" || notedCheckout(p.GitDir) != p.Root {
		return ""
	}
	if other := storeIn(unaidedRoot(p.GitDir)); other != p.StoreDir() && isDir(other) {
		return other
	}
	return ""
}
