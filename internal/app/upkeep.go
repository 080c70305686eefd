package app

import (
	"context"
	"errors"
	"math"

	"rlhf/internal/embed/model"
	"rlhf/internal/memory"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/store"
)

// Effort says how much upkeep its caller has time for.
type Effort int

// The efforts.
const (
	// Skim is Minimal, but opens an index only once a query needs it.
	Skim Effort = iota
	// Minimal reads what the logs have gained, and loads no model.
	Minimal
	// Quick keeps every job short, and leaves long ones to a command.
	Quick
	Thorough
)

// CatchUp takes in whatever else wrote to the stores: other processes, the
// legacy scripts, a person with an editor. If it fails, what was indexed before
// can still be read.
func (a *App) CatchUp(ctx context.Context, effort Effort) (err error) {
	if effort > Minimal && a.spare != nil {
		_ = a.spare.KeepLessons() // before an append hides an edit that kept the size; Close tries again
	}
	if effort == Thorough {
		a.atRest = true
		_ = model.Ensure() // a folder that cannot be prepared is reported when the model is opened
	}
	for _, each := range a.All() {
		if each.Exists() || each == a.Own && effort > Minimal {
			failure := a.catchUpStore(ctx, each, effort)
			if effort > Minimal && each.Corrupt() && each.Close() == nil {
				failure = a.catchUpStore(ctx, each, effort)
			}
			err = errors.Join(err, failure)
		}
	}
	if err = errors.Join(err, a.Sharer.OfferFolder(ctx)); effort <= Minimal {
		return err
	}
	return errors.Join(err, a.Sharer.OfferTracked(ctx))
}

func (a *App) catchUpStore(ctx context.Context, s *memory.Store, effort Effort) error {
	if effort == Skim {
		return s.Skim(ctx)
	}
	if err := s.Sync(ctx); err != nil || effort == Minimal {
		return err
	}
	err := s.RestoreArchivedEarly(ctx)
	if err == nil && s.Scope == memory.InProject {
		err = a.Legacy.Import(ctx)
	}
	if err == nil && s == a.Own {
		err = a.learnPending(ctx)
	}
	if err == nil {
		err = a.embed(ctx, s, effort, meaning.Few)
	}
	if store.IsReadOnly(err) {
		err = s.Sync(ctx)
	}
	return err
}

func (a *App) learnPending(ctx context.Context) error {
	_, err := a.Capturer.LearnPending(ctx)
	return err
}

func (a *App) embed(ctx context.Context, s *memory.Store, effort Effort, backlog int) error {
	if effort == Thorough {
		return a.Encoder.Fill(ctx, s)
	}
	return a.Encoder.FillFew(ctx, s, backlog)
}

// Tidy sums up the activity, archives what has faded, and brings the legacy
// views and the vectors up to date. It is cheap when there is nothing to do, so
// it ends every command and every turn, and no cron job is needed.
func (a *App) Tidy(ctx context.Context, effort Effort) (err error) {
	a.atRest = true
	if effort == Thorough {
		err = a.Activity.Fold(ctx)
	} else {
		err = a.Activity.FoldSome(ctx)
	}
	for _, s := range a.Stores() {
		if !s.Exists() {
			continue
		}
		_, failure := s.ArchiveFaded(ctx)
		if failure == nil && s.Scope == memory.InProject {
			failure = a.Legacy.WriteViews(ctx)
		}
		// Nobody waits on this, so it can nibble at a long backlog.
		err = errors.Join(err, failure, a.embed(ctx, s, effort, math.MaxInt))
	}
	return err
}

// Maintenance counts what Maintain did.
type Maintenance struct {
	Archived int `json:"archived"`
	Merged   int `json:"merged"`
}

// Maintain archives what has faded, and merges every lesson that says the same
// as an older one. A second run changes nothing.
func (a *App) Maintain(ctx context.Context) (done Maintenance, err error) {
	err = a.Activity.Fold(ctx)
	for _, s := range a.Stores() {
		// What others share is theirs to tidy.
		if err == nil && s.Scope != memory.InTeam {
			archived, archiveErr := s.ArchiveFaded(ctx)
			merged, mergeErr := s.MergeDuplicates(ctx)
			done, err = Maintenance{done.Archived + archived, done.Merged + merged}, errors.Join(archiveErr, mergeErr)
		}
	}
	if err != nil || !a.Own.Exists() {
		return done, err
	}
	return done, a.Legacy.Expire(ctx)
}

// Reindex rebuilds the indexes from the logs.
func (a *App) Reindex(ctx context.Context) error {
	for _, s := range a.All() {
		if s.Exists() {
			if err := s.Rebuild(ctx); err != nil {
				return err
			}
		}
	}
	return a.CatchUp(ctx, Thorough)
}
