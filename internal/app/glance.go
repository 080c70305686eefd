package app

import (
	"path/filepath"

	"rlhf/internal/config"
	"rlhf/internal/english/vocab"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/report"
	"rlhf/internal/share"
)

// Glance reads the indexes as they are. Unlike Open it claims, restores and
// catches up nothing, so it may run at any moment and be killed at any other.
// found is false where there is no memory.
func Glance(dir, session string) (g report.Glance, found bool, err error) {
	p, err := project.Find(dir)
	if err != nil {
		return g, false, err
	}
	trust := share.Examine(p)
	options := memory.Options{Project: p, Own: trust.PlaceOfStore(p), Labels: vocab.New(config.Config{})}
	if options.Own == "" {
		return g, false, nil
	}
	if user, err := project.UserDir(); err == nil {
		options.User, options.Team = filepath.Join(user, "memory"), filepath.Join(trust.Private, "team")
	}
	mem, err := memory.Open(options)
	if err != nil {
		return g, false, err
	}
	for _, each := range mem.All() {
		defer each.Close()
		_ = each.Glance() // a store with no index is left out
	}
	g, err = report.New(&mem.Reader).Glance(session)
	return g, mem.Own.Readable() || g.Lessons > 0, err
}
