package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/share"
	"rlhf/internal/store"
)

// Rehearse runs work on a throwaway copy of the store's logs, and on no other store.
func (a *App) Rehearse(ctx context.Context, work func(*App) error) error {
	var own []share.Source
	for _, name := range share.Logs {
		own = append(own, share.Source{From: a.Own.Path(name), To: share.StoreFolder + "/" + name})
	}
	return a.withCopy(ctx, "", linkedTo(own), work)
}

// linkedTo follows a link at the top of each source.
func linkedTo(sources []share.Source) []share.Source {
	for i, each := range sources {
		if target, err := filepath.EvalSymlinks(each.From); err == nil {
			sources[i].From = target
		}
	}
	return sources
}

// withCopy opens a store made of copies, below a folder or else among the
// temporary files. It lasts as long as work.
func (a *App) withCopy(ctx context.Context, below string, sources []share.Source, work func(*App) error) error {
	scratch, err := os.MkdirTemp(below, "foreign-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, each := range sources {
		if err := store.CopyTree(each.From, filepath.Join(scratch, each.To)); err != nil {
			return err
		}
	}
	copied := &App{Config: a.Config, Encoder: a.Encoder, options: a.options}
	place := project.Project{Root: scratch, Worktree: a.Project.Worktree}
	if copied.Memory, err = memory.Open(copied.memoryOptions(place, place.StoreDir(), "", "")); err != nil {
		return err
	}
	copied.wire(share.Trust{}.OtherLogs(scratch))
	if err = copied.Own.Sync(ctx); err == nil {
		err = work(copied)
	}
	return errors.Join(err, a.Encoder.Release(copied.Own.Store), copied.Own.Close())
}

// readForeign never reads the foreign store's own index, and writes nothing beside it.
func (a *App) readForeign(ctx context.Context, sources []share.Source) (lessons []lesson.Lesson, err error) {
	err = a.withCopy(ctx, a.trust.Private, sources, func(foreign *App) error {
		foreign.Encoder = meaning.Absent()
		if err := foreign.catchUpStore(ctx, foreign.Own, Thorough); err != nil {
			return err
		}
		lessons, err = foreign.Own.WithStatus(lesson.Active)
		return err
	})
	return lessons, err
}
