package install

import (
	"rlhf/internal/app"
	"rlhf/internal/words"
)

// checkTeam needs a memory that has been refreshed.
func checkTeam(mem *app.App) (checks []Check) {
	for _, fault := range mem.Sharer.TeamFaults() {
		checks = append(checks, Check{"team", Warning, "skipped " + fault.Error(), "correct or remove that file; until then a version that you accepted stays in force"})
	}
	if waiting, err := mem.Sharer.Waiting(); err == nil && len(waiting) > 0 {
		checks = append(checks, Check{"team", Warning, words.Counted(len(waiting), "offer") + " waiting, and not in use", "run `rlhf team accept`"})
	}
	return checks
}
