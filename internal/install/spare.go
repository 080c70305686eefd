package install

import (
	"rlhf/internal/app"
	"rlhf/internal/disk"
)

// checkSpare examines the copy that outlives `git clean`.
func checkSpare(mem *app.App) (checks []Check) {
	const name = "spare copy"
	if dir, err := mem.KeepSpare(); err != nil {
		checks = append(checks, Check{name, Warning, "it is not up to date: " + err.Error(), "make that path writable, on a disk with free space"})
	} else if dir != "" && disk.Exists(dir) {
		checks = append(checks, passed(name, "up to date in "+dir))
	}
	if mem.HasEarlier() {
		checks = append(checks, Check{name, Warning, "an earlier memory of this project is kept, and not in use", "run `rlhf recover` to bring it back"})
	}
	return checks
}
