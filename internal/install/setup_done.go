package install

import (
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/project"
)

// SetUp reports whether any agent calls rlhf in the project.
func SetUp(p project.Project) bool {
	return slices.ContainsFunc(hosts.All(), func(h host.Host) bool {
		in, err := New(h, p)
		return err == nil && in.Active()
	})
}
