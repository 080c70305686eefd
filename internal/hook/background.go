package hook

import (
	"rlhf/internal/host"
	"rlhf/internal/learn/background"
)

// reflectInBackground may start a worker, once the turn is really over.
func (c *call) reflectInBackground() {
	if c.memory.Config.Reflect.Background && c.event.Kind == host.Stop && c.reply.Decision == "" {
		c.failed(background.Start(background.Job{Root: c.memory.Project.Root, Host: c.agent.Name()}, c.memory.Now()))
	}
}
