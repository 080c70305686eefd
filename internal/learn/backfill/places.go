package backfill

import (
	"os"
	"path/filepath"

	"rlhf/internal/disk"
	"rlhf/internal/project"
)

// place is the project of a working directory.
type place struct {
	project.Project
	// gone is set when the folder no longer exists and no repository holds it.
	// Root is then the folder's old path.
	gone bool
}

// places remembers the project of each working directory.
type places map[string]place

// of returns the project that dir belongs to. Outside git nothing marks a
// project's top, so a folder with no store belongs to the anchor above it.
func (known places) of(dir string, anchor place) place {
	if dir == "" {
		return anchor
	}
	p, found := known[dir]
	if !found {
		p = locate(dir)
		known[dir] = p
	}
	if p.GitDir == "" && isBelow(p.Root, anchor.Root) && !isHome(anchor.Root) && !disk.Exists(p.StoreDir()) {
		return anchor
	}
	return p
}

func locate(dir string) place {
	gone := place{Project: project.Project{Root: dir}, gone: true}
	if !filepath.IsAbs(dir) {
		return gone
	}
	for at := dir; ; at = filepath.Dir(at) {
		found, err := project.Find(at)
		// A repository of dotfiles does not inherit every deleted project.
		if err == nil && (at == dir || found.GitDir != "" && !isHome(found.Root)) {
			return place{Project: found}
		}
		if err == nil || at == filepath.Dir(at) {
			return gone
		}
	}
}

func isBelow(path, parent string) bool {
	return disk.Within(path, parent) && parent != filepath.Dir(parent)
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	home, err := filepath.EvalSymlinks(home)
	return err == nil && home == dir
}
