package hook

import (
	"os"

	"rlhf/internal/app"
	"rlhf/internal/hook/session"
	"rlhf/internal/project"
)

// projectDir keeps a session with its own project while it works in a
// submodule or a nested repository.
func (c *call) projectDir() string {
	start := os.Getenv(c.agent.Setup().ProjectEnv)
	return project.ForSession(c.event.Dir, start, func(root string) bool { return session.SeenIn(root, c.event.Session) })
}

// offerEarlier offers what an earlier clone had learned.
func (c *call) offerEarlier() {
	if c.memory.OffersEarlier() {
		c.notify(app.EarlierNotice)
	}
}
