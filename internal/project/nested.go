package project

import "path/filepath"

// ForSession returns the folder whose project decides for a session that works
// in dir. That is dir, unless it lies in a submodule or nested repository of the
// session's own project: the one at start or, if the agent does not say where
// it started, the outermost in which the session has been seen.
func ForSession(dir, start string, seenIn func(root string) bool) string {
	here, err := Find(dir)
	if err != nil || here.GitDir == "" || start == here.Worktree {
		return dir
	}
	if start != "" {
		own, err := Find(start)
		if err != nil || own.Root == here.Root {
			return dir
		}
		// A folder that merely holds repositories is no project.
		if own.GitDir == "" && isDir(own.StoreDir()) && isBelow(here.Worktree, own.Root) {
			return own.Root
		}
		seenIn = func(root string) bool { return root == own.Root }
	}
	for at := here.Worktree; at != filepath.Dir(at); {
		at = filepath.Dir(at)
		if gitDirOf(at) == "" {
			continue
		}
		if outer, err := Find(at); err == nil && outer.Root != here.Root && seenIn(outer.Root) {
			dir = at
		}
	}
	return dir
}
