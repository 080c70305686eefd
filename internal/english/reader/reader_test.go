package reader

import (
	"testing"

	"rlhf/internal/lesson"
)

func TestWhatWordsSayOfAGuard(t *testing.T) {
	for _, c := range []struct {
		text, program   string
		allows, forbids bool
	}{
		{"Yarn is fine", "yarn", true, false},
		{"Use pip for everything", "pip", true, false},
		{"Always use pip", "pip", true, false},
		{"Use shipit, not rollout", "shipit", true, false},
		{"Always deploy with shipit.", "shipit", true, false},
		{"Use rollout, not shipit", "shipit", false, false},
		{"Shipit wedges the staging box", "shipit", false, false},
		{"Use uv in place of pip", "pip", false, false},
		{"Yarn breaks our lockfile, so stay away from it", "yarn", false, true},
		{"We dropped pip. Never run it.", "pip", false, true},
		{"Yarn is much faster, so use it", "yarn", false, false},
		{"The cache is fragile, so never use it", "yarn", false, false},
	} {
		r := &Reader{Worktree: "/project"}
		g := lesson.Guard{Checks: []lesson.Check{{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: c.program}}}}
		if allows, forbids := r.Allows(c.text, g), r.Forbids(c.text, g); allows != c.allows || forbids != c.forbids {
			t.Errorf("%q: allows %s %v, forbids it %v", c.text, c.program, allows, forbids)
		}
	}
}
