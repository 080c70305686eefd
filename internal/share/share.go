// Package share moves lessons between people and projects, and decides what is trusted.
package share

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/share/team"
)

// Sharer gives lessons to others, and holds theirs until the user accepts them.
type Sharer struct {
	mem         *memory.Memory
	trust       Trust
	readForeign func(context.Context, []Source) ([]lesson.Lesson, error)
}

// New returns a Sharer. readForeign returns the lessons in use in a copy of some files.
func New(mem *memory.Memory, trust Trust, readForeign func(context.Context, []Source) ([]lesson.Lesson, error)) *Sharer {
	return &Sharer{mem, trust, readForeign}
}

// Shareable returns what would be shared of a lesson that is in use.
func (s *Sharer) Shareable(prefix string) (team.Shared, error) {
	_, l, err := s.mem.Find(prefix)
	if err != nil {
		return team.Shared{}, err
	}
	if l.Status != lesson.Active {
		return team.Shared{}, fmt.Errorf("lesson %s is %s, and only one in use can be shared", l.ID, l.Status)
	}
	if l.Offer != nil {
		l.ID = l.Offer.ID
	}
	return team.Outgoing(l)
}

// Share writes a lesson to the checkout's team folder, and returns the path.
func (s *Sharer) Share(ctx context.Context, prefix string) (team.Shared, string, error) {
	shared, err := s.Shareable(prefix)
	if err != nil {
		return shared, "", err
	}
	path, err := team.Write(s.mem.Project.Worktree, shared)
	if err != nil {
		return shared, "", err
	}
	return shared, path, errors.Join(s.OfferFolder(ctx), s.AcceptOwn(ctx, shared))
}

// AcceptOwn spares the user accepting their own edit of a shared lesson.
func (s *Sharer) AcceptOwn(ctx context.Context, shared team.Shared) error {
	if e, err := s.Offered(shared.ID); err == nil && e.Status == lesson.Waiting && e.Offer.Digest == shared.Digest() {
		return s.Decide(ctx, true, e)
	}
	return nil
}

// Unshare removes a lesson's file from the team folder, and returns the path.
func (s *Sharer) Unshare(ctx context.Context, prefix string) (string, error) {
	_, l, err := s.mem.Find(prefix)
	if err != nil {
		return "", err
	}
	if l.Offer != nil {
		l.ID = l.Offer.ID
	}
	path, err := team.Remove(s.mem.Project.Worktree, l.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("lesson %s has no file in %s; see `rlhf team list`", l.ID, team.Folder)
	}
	return path, errors.Join(err, s.OfferFolder(ctx))
}

// TeamFaults says what is wrong with the files of the team folder.
func (s *Sharer) TeamFaults() []team.Fault {
	_, faults := team.Read(s.mem.Project.Checkout())
	return faults
}

// OfferFolder costs a listing of the folder while nothing in it changes.
func (s *Sharer) OfferFolder(ctx context.Context) error {
	return s.whenChanged(ctx, team.Folder, team.Stamp(s.mem.Project.Checkout()), func(ctx context.Context) error {
		lessons, faults := team.Read(s.mem.Project.Checkout())
		// A slip in a file is no retraction.
		var unchanged []string
		for _, fault := range faults {
			unchanged = append(unchanged, fault.ID)
			if held, err := s.Offered(fault.ID); err == nil && held.Status == lesson.Active {
				s.mem.Warn("%v; the version that you accepted stays in force until the file is mended", fault)
			}
		}
		return s.OfferOnly(ctx, team.Folder, lessons, unchanged...)
	})
}

// offerWhenChanged makes what read returns all that a channel offers.
func (s *Sharer) offerWhenChanged(ctx context.Context, channel, stamp string, read func() ([]team.Shared, error)) error {
	return s.whenChanged(ctx, channel, stamp, func(ctx context.Context) error {
		offered, err := read()
		if err != nil {
			return err
		}
		return s.OfferOnly(ctx, channel, offered)
	})
}

// whenChanged reads a channel unless it was last read at this stamp. An empty
// stamp means that the channel has nothing.
func (s *Sharer) whenChanged(ctx context.Context, channel, stamp string, read func(context.Context) error) error {
	if s.mem.Team == nil || stamp == "" && !s.mem.Team.Readable() {
		return nil
	}
	// The prefix tells a channel that is empty from one that a rebuilt index has yet to read.
	key, stamp := "offers of "+channel, "@"+stamp
	if s.mem.Team.Finished(key, stamp) {
		return nil
	}
	if err := s.mem.Team.Create(); err != nil {
		return err
	}
	if err := s.mem.Team.Sync(ctx); err != nil {
		return err
	}
	return s.mem.Team.WhenChanged(ctx, key, stamp, read)
}
