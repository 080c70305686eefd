package install

import (
	"context"
	"time"

	"rlhf/internal/app"
	"rlhf/internal/disk"
	"rlhf/internal/project"
)

// checkPlaces looks at the repository and the disks that the stores depend on.
func checkPlaces(ctx context.Context, mem *app.App) (checks []Check) {
	if mem.Project.GitDir != "" {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		if _, err := project.Git(ctx, mem.Project.Worktree, "ls-files", "--", ".rlhf"); err != nil {
			checks = append(checks, Check{"repository", Warning, err.Error(), "make `git status` work here; lessons and guards hold meanwhile, but backfill, sync and init's ignore rules need git"})
		}
	}
	if other := mem.Project.SecondStore(); other != "" {
		checks = append(checks, Check{"store", Warning, "linked worktrees have a store of their own in " + other, "export a backup in one of them, import it here, and remove that folder"})
	}
	for _, s := range mem.All() {
		if disk.OnNetwork(s.Dir()) {
			checks = append(checks, Check{"store", Warning, s.Dir() + " is on a network file system, where locks may not hold", "use it from one machine at a time, or move it to a local disk"})
		}
	}
	return checks
}
