// Package database decides what a sync pushes and pulls, and remembers how far it came.
package database

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/share"
	"rlhf/internal/share/pgsync"
	"rlhf/internal/share/reponame"
	"rlhf/internal/share/team"
)

// Syncer shares one project's lessons through a database.
type Syncer struct {
	mem    *memory.Memory
	sharer *share.Sharer
}

// New returns a Syncer.
func New(mem *memory.Memory, sharer *share.Sharer) Syncer { return Syncer{mem, sharer} }

// pushBatch bounds how long a client holds the writers' lock.
const pushBatch = 100

// Synced says what a sync did.
type Synced struct {
	Repo   string `json:"repo"`
	Pushed int    `json:"pushed"`
	Pulled int    `json:"pulled"`
	// Sent is the content of each version that reached the database.
	Sent []team.Shared `json:"sent"`
	// Unsent counts the changes that wait for a later sync.
	Unsent int `json:"unsent"`
	// Lost lists the lessons that somebody else had changed first.
	Lost []string `json:"lost"`
	// Skipped says which versions were not valid lessons, and why.
	Skipped []string `json:"skipped"`
	// StartedOver is set if the database, or the repository's name, was not that of the last sync.
	StartedOver bool `json:"started_over"`
	// OtherNames are those under which other clones share, apart from this one.
	OtherNames []string `json:"other_names,omitempty"`
	// NameFault is git's reason for not naming the repository.
	NameFault string `json:"name_fault,omitempty"`
}

var errUnnamedRepo = errors.New("this project has no origin and no first commit to be known by; name it with `rlhf sync --repo NAME`")

// SyncWith pushes the user's changes, then pulls those of others. A repo, if
// given, names the repository from now on. The result holds even with an error.
func (s Syncer) SyncWith(ctx context.Context, db *pgsync.DB, repo string) (Synced, error) {
	done := Synced{Sent: []team.Shared{}, Lost: []string{}, Skipped: []string{}}
	err := s.withSyncState(ctx, func(st *syncState) error {
		sameLog, err := db.Has(ctx, st.Seen)
		if err != nil {
			return err
		}
		before := st.Repo
		if err := s.nameRepo(ctx, db, st, repo, &done); err != nil {
			return err
		}
		if (st.Repo != before || !sameLog) && st.Seen.Seq > 0 {
			st.startOver()
			done.StartedOver = true
		}
		// The push comes first, since a pull replaces an edited copy of a shared lesson.
		pushErr := s.push(ctx, db, st, &done)
		if pushErr != nil && !errors.Is(pushErr, pgsync.ErrReadOnly) && !errors.Is(pushErr, errUnnamedRepo) {
			return pushErr
		}
		return errors.Join(pushErr, s.pull(ctx, db, st, &done))
	})
	return done, err
}

// SyncHistory returns every version that the database has of a lesson.
func (s Syncer) SyncHistory(ctx context.Context, db *pgsync.DB, repo, prefix string) (versions []pgsync.Version, err error) {
	if e, err := s.sharer.Offered(prefix); err == nil {
		prefix = e.Offer.ID
	}
	err = s.withSyncState(ctx, func(st *syncState) error {
		if err := s.nameRepo(ctx, db, st, repo, &Synced{}); err != nil {
			return err
		}
		if versions, err = db.History(ctx, st.scopes(), prefix); err == nil && len(versions) == 0 {
			return fmt.Errorf("%w in the database: %q", lesson.ErrNotFound, prefix)
		}
		return err
	})
	return versions, err
}

// nameRepo keeps the last sync's name while git gives no answer.
func (s Syncer) nameRepo(ctx context.Context, db *pgsync.DB, st *syncState, given string, done *Synced) error {
	if given != "" {
		st.Repo, st.Named = given, true
	} else if !st.Named {
		inUse, err := db.Repositories(ctx)
		if err != nil {
			return err
		}
		if names, err := reponame.Of(ctx, s.mem.Project.Worktree); err != nil && s.mem.Project.GitDir != "" {
			done.NameFault = err.Error()
		} else {
			st.Repo, done.OtherNames = names.Choose(st.Repo, inUse)
		}
	}
	done.Repo = st.Repo
	return nil
}

func (s Syncer) push(ctx context.Context, db *pgsync.DB, st *syncState, done *Synced) (err error) {
	var due []*optIn
	for _, o := range st.OptIns {
		if !o.Ended {
			if err := s.noticeChange(o); err != nil {
				return err
			}
		}
		switch o.Last.Scope = st.scope(o.To); {
		case o.Delivered, o.Ended && o.Last.Scope == "":
			continue
		case o.Last.Scope == "":
			err = errUnnamedRepo
		default:
			due = append(due, o)
		}
		done.Unsent++
	}
	if err := st.save(); err != nil {
		return err
	}
	for batch := range slices.Chunk(due, pushBatch) {
		if err := deliver(ctx, db, st, batch, done); err != nil {
			return err
		}
	}
	return err
}

func deliver(ctx context.Context, db *pgsync.DB, st *syncState, batch []*optIn, done *Synced) error {
	changes := make([]pgsync.Change, len(batch))
	for i, o := range batch {
		changes[i] = o.Last
	}
	receipts, err := db.Push(ctx, st.Writer, changes)
	if err != nil {
		return err
	}
	for i, o := range batch {
		st.see(receipts[i].Mark)
		o.Delivered, o.Base = true, o.Last.Digest()
		if o.Last.Lesson != nil {
			done.Sent = append(done.Sent, *o.Last.Lesson)
		}
		if receipts[i].Lost {
			// Having been told, the user may overrule it with another edit.
			o.Base, done.Lost = receipts[i].Standing, append(done.Lost, o.ID)
		} else {
			done.Pushed++
		}
	}
	done.Unsent -= len(batch)
	return st.save()
}

func (s Syncer) pull(ctx context.Context, db *pgsync.DB, st *syncState, done *Synced) error {
	head, err := db.Head(ctx)
	if err != nil {
		return err
	}
	st.see(head)
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		st.Cursor = 0 // what was offered is gone, if there was any
	}
	for st.Cursor < head.Seq {
		page, err := db.Pull(ctx, st.scopes(), st.Cursor, head.Seq)
		if err == nil {
			err = s.offerPage(ctx, st, page, done)
		}
		if err != nil {
			return err
		}
		// The cursor moves only after the offers are durable: a crash repeats a page, and skips none.
		if st.Cursor = head.Seq; len(page) == pgsync.PageSize {
			st.Cursor = page[len(page)-1].Seq
		}
		if err := st.save(); err != nil {
			return err
		}
	}
	if st.Stale {
		if err := errors.Join(s.withdrawAbsent(ctx, db, st, ToRepo), s.withdrawAbsent(ctx, db, st, ToOrg)); err != nil {
			return err
		}
		st.Stale = false
	}
	return st.save()
}

func (s Syncer) offerPage(ctx context.Context, st *syncState, page []pgsync.Version, done *Synced) error {
	for _, to := range []Audience{ToRepo, ToOrg} {
		var offered []team.Shared
		var retracted []string
		for _, v := range page {
			switch {
			case v.Scope != st.scope(to):
			case v.Fault != "":
				done.Skipped = append(done.Skipped, v.ID+": "+v.Fault)
			case v.Lesson == nil:
				retracted = append(retracted, v.ID)
			default:
				offered = append(offered, *v.Lesson)
			}
		}
		if err := s.sharer.Offer(ctx, to.channel(), offered, retracted); err != nil {
			return err
		}
		if err := s.acceptEchoes(ctx, st, to, offered); err != nil {
			return err
		}
		done.Pulled += len(offered) + len(retracted)
	}
	return nil
}

// acceptEchoes accepts the user's own edits of others' lessons as they come back.
func (s Syncer) acceptEchoes(ctx context.Context, st *syncState, to Audience, offered []team.Shared) error {
	for _, o := range st.OptIns {
		if o.To != to || !slices.ContainsFunc(offered, func(shared team.Shared) bool { return shared.ID == o.ID }) {
			continue
		}
		l, err := s.pulledCopy(to, o.ID)
		if err == nil && l.Status == lesson.Waiting && l.Offer.Digest == o.Last.Digest() {
			err = s.sharer.Decide(ctx, true, s.mem.Team.Entry(l))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withdrawAbsent takes back the offers of which the database knows nothing.
func (s Syncer) withdrawAbsent(ctx context.Context, db *pgsync.DB, st *syncState, to Audience) error {
	if s.mem.Team == nil || !s.mem.Team.Readable() {
		return nil
	}
	present, err := db.IDs(ctx, st.scope(to))
	if err != nil {
		return err
	}
	return s.sharer.OfferOnly(ctx, to.channel(), nil, present...)
}
