package install

import (
	"fmt"

	"rlhf/internal/app"
)

// checkGuards leaves a store that cannot be read to checkStore.
func checkGuards(mem *app.App) (checks []Check) {
	entries, _ := mem.Guards()
	for _, e := range entries {
		if err := e.Guard.Skipped(); err != nil {
			what := fmt.Sprintf("a check of lesson %s is skipped, since this version cannot read it (%v)", e.ID, err)
			checks = append(checks, Check{"guards", Warning, what, "update rlhf; the check is kept as it is until then"})
		}
	}
	return checks
}
