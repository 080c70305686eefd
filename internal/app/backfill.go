package app

import (
	"context"
	"errors"

	"rlhf/internal/learn/backfill"
)

// Backfill reads past sessions into their projects' stores. A dry run gets a
// throwaway copy of each, so that it shows the very lessons that a real run would make.
func Backfill(ctx context.Context, options backfill.Options) (backfill.Report, error) {
	options.With = func(root string, use func(backfill.Target) error) (err error) {
		a, err := Open(Options{Dir: root, Progress: options.Progress})
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, a.Close()) }()
		learn := func(into *App) error {
			if err := into.CatchUp(ctx, Thorough); err != nil {
				return err
			}
			return use(backfill.Target{Capturer: into.Capturer, Activity: into.Activity, Reporter: into.Reporter})
		}
		if options.DryRun {
			return a.Rehearse(ctx, learn)
		}
		if err := learn(a); err != nil {
			return err
		}
		return a.Tidy(ctx, Thorough)
	}
	return backfill.Run(ctx, options)
}
