package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/disk"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/project"
	"rlhf/internal/share"
	"rlhf/internal/store"
	"rlhf/internal/store/spare"
)

func views() []string {
	return []string{oldfile.CellsFile, oldfile.LessonsDir, oldfile.MarkdownFile, oldfile.SummaryFile, oldfile.PendingFile}
}

// DataOf returns the places that hold a project's memory, or that it is learned from.
func DataOf(p project.Project) []string {
	places := append([]string{p.StoreDir()}, p.Earlier()...)
	if private, err := p.PrivateDir(); err == nil {
		places = append(places, private)
	}
	places = append(places, share.Trust{}.OtherLogs(p.Root)...)
	return slices.DeleteFunc(places, func(path string) bool { return !disk.Exists(path) })
}

// EraseProject removes a project's memory and every copy of it. Files that git
// tracks stay, as do those that are not rlhf's.
func EraseProject(p project.Project) error {
	dir := p.StoreDir()
	tracked, err := p.Tracked()
	if err != nil {
		return err
	}
	// The copy goes first, or an erasure that was cut short would be undone.
	err = p.Disown()
	for _, name := range slices.Concat(share.Logs, store.OwnFiles, views(), []string{"feedback", spare.MarkFile, project.TokenFile}) {
		if !tracked.Has(share.StoreFolder + "/" + name) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	if left, _ := os.ReadDir(dir); len(left) == 1 && left[0].Name() == ".gitignore" && !tracked.Has(share.StoreFolder) {
		err = errors.Join(err, os.RemoveAll(dir))
		_ = os.Remove(filepath.Dir(dir)) // only if it is empty
	}
	return err
}

// EraseUser removes what rlhf keeps in the user's folder. It goes by name, as
// RLHF_HOME may be a folder that holds other things.
func EraseUser() error {
	dir, err := project.UserDir()
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	for _, entry := range entries {
		rotated, _ := filepath.Match("hook-failures*", entry.Name())
		if rotated || slices.Contains([]string{
			"memory", "models", "projects", "projects.jsonl", "projects.lock", "sessions", "background", "installs", "checkouts", "reflect-agreed", "config.toml", "sync.toml",
		}, entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	_ = os.Remove(dir) // only if it is empty
	return err
}
