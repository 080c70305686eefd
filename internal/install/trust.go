package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/disk"
)

const trustCheck = "trust"

// checkTrust only reads: trusting a folder is for the user, in the host.
func (in Installer) checkTrust(files []*settings) []Check {
	setup := in.Host.Setup()
	needed := slices.ContainsFunc(files, func(s *settings) bool { return in.scopeOf(s.path) == ProjectScope && len(in.handlers(s)) > 0 })
	if setup.Trust.File == "" || !needed || os.Getenv(setup.Trust.Env) == "true" {
		return nil
	}
	record, err := loadSettings(filepath.Join(in.UserFolder, setup.Trust.File))
	if err != nil {
		return []Check{{trustCheck, Problem, err.Error(), "correct the file"}}
	}
	for _, entry := range record.doc.Root().Get(setup.Trust.Key).Children() {
		if folder := entry.Text(); isWithin(in.Project.Worktree, folder) || isWithin(in.Project.Root, folder) {
			return []Check{passed(trustCheck, setup.Title+" trusts "+folder)}
		}
	}
	return []Check{{
		trustCheck, Problem, fmt.Sprintf("%s does not trust %s, so it skips the project's hooks and MCP server", setup.Title, in.Project.Worktree),
		fmt.Sprintf("start `%s` there and have it remember the folder as trusted, or add the folder to %q in %s", setup.Program, setup.Trust.Key, record.path),
	}}
}

func isWithin(path, folder string) bool {
	resolved, err := filepath.EvalSymlinks(folder)
	return err == nil && filepath.IsAbs(folder) && disk.Within(followLinks(path), resolved)
}
