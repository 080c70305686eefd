package install

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/disk"
	"rlhf/internal/project"
)

// wantedFolder, in a project's private folder, has a file for each host and
// worktree that init set up. The hooks' own file does not outlive `git clean`.
const wantedFolder = "hooks"

func (in Installer) wantedFile() (path, checkout string) {
	checkout, _ = filepath.Rel(in.Project.Root, in.checkout())
	path, _ = in.Project.PrivatePath(wantedFolder, fmt.Sprintf("%s-%.4x", in.Host.Name(), sha256.Sum256([]byte(checkout))))
	return path, checkout
}

func (in Installer) noteWanted(scope Scope) ([]Change, error) {
	if scope == UserScope || len(in.ownHandlers(scope)) == 0 {
		return nil, nil
	}
	// The hooks work without the note, and doctor reports a folder that cannot be written to.
	if path, checkout := in.wantedFile(); os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, []byte(checkout), 0o600)
	}
	return nil, nil
}

func (in Installer) noteUnwanted(scope Scope) ([]Change, error) {
	if path, _ := in.wantedFile(); scope == ProjectScope && disk.Exists(path) {
		return nil, removeUpTo(path, in.DataDir)
	}
	return nil, nil
}

// lostHooks reports hooks that init added, and that went without an uninstall.
// Init's ignore rule tells of a set-up that is older than the notes.
func (in Installer) lostHooks() bool {
	if in.Registered() {
		return false
	}
	path, _ := in.wantedFile()
	if disk.Exists(filepath.Dir(path)) || in.Project.GitDir == "" {
		return disk.Exists(path)
	}
	excludes, _ := os.ReadFile(filepath.Join(in.Project.GitDir, "info", "exclude"))
	return strings.Contains(string(excludes), excludeEntry(in.personalFiles()[0]))
}

// Checkouts returns the project's main worktree, and the others that init set up.
func Checkouts(p project.Project) []string {
	checkouts := []string{p.Root}
	dir, _ := p.PrivatePath(wantedFolder)
	entries, _ := os.ReadDir(dir) // a missing folder holds none
	for _, entry := range entries {
		relative, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if checkout := filepath.Join(p.Root, string(relative)); checkout != p.Root && disk.Exists(checkout) {
			checkouts = append(checkouts, checkout)
		}
	}
	return checkouts
}
