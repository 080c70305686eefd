package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// batchLines bounds a transaction, so that a hook with a deadline leaves its
// progress to the next one. With no deadline, longer ones rewrite fewer pages.
const (
	batchLines     = 5000
	longBatchLines = 10 * batchLines
)

// Tx is a write in progress. Its reads see its own events.
type Tx struct {
	*Store
	unwritten []lesson.Event
}

// Readable reports whether there is an index to read, even a stale one.
func (s *Store) Readable() bool { return s.index != nil }

// Sync brings the index up to date with the logs. When it is, as is usual,
// Sync takes no lock.
func (s *Store) Sync(ctx context.Context) error {
	if !s.Exists() {
		return s.indexInMemory(ctx)
	}
	if (s.index != nil && !s.skimmed() || s.openIndex() == nil) && s.current() {
		return nil
	}
	err := s.locked(ctx, func() error { return s.catchUp(ctx) })
	if IsReadOnly(err) {
		return s.indexInMemory(ctx)
	}
	return err
}

// Update runs change under the store's lock, on a current index. Its events
// are durable when Update returns nil.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return s.locked(ctx, func() error {
		if err := s.catchUp(ctx); err != nil {
			return err
		}
		return s.transact(change)
	})
}

// Rebuild makes the index anew from the logs.
func (s *Store) Rebuild(ctx context.Context) error {
	return s.locked(ctx, func() error {
		if s.CheckIndex() != nil {
			s.index.corrupt = true
			if err := errors.Join(s.Close(), s.ensureIndex()); err != nil {
				return err
			}
		}
		if err := s.transact((*Tx).reset); err != nil {
			return err
		}
		return s.catchUp(ctx)
	})
}

// Yield gives processes that wait for the lock their turn, between the
// batches of a long job.
func Yield() { time.Sleep(2 * lockPoll) }

// patience is how long a caller with no deadline of its own waits for the lock.
const patience = time.Minute

func (s *Store) locked(ctx context.Context, work func() error) error {
	if err := s.Create(); err != nil {
		return err
	}
	cache := largeCache
	if _, hurried := ctx.Deadline(); hurried && !s.farBehind() {
		cache = smallCache
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	release, err := s.lock(ctx, storeLock)
	if err != nil {
		return err
	}
	defer release()
	if err := s.ensureIndex(); err != nil {
		return err
	}
	// The logs are the truth, so the index need not wait for the disk on
	// every commit.
	if err := s.index.script("PRAGMA synchronous=NORMAL; PRAGMA cache_spill=" + spillFrom + "; PRAGMA cache_size=" + cache); err != nil {
		return err
	}
	return work()
}

// farBehind reports whether the logs have grown by more than a turn's worth.
func (s *Store) farBehind() bool {
	const turn = 64 << 10
	journal, _ := s.Size(Journal)
	feedback, _ := s.Size(FeedbackLog)
	return journal-s.state.Journal.Offset+feedback-s.state.Feedback.Offset > turn
}

func (s *Store) current() bool {
	return s.state.Journal.current(s.Path(Journal)) && s.state.Feedback.current(s.Path(FeedbackLog))
}

func (s *Store) catchUp(ctx context.Context) error {
	if err := s.loadState(); err != nil {
		return err
	}
	limit := longBatchLines
	if _, hurried := ctx.Deadline(); hurried {
		limit = batchLines
	}
	for done := s.current(); !done; {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("the index is still catching up with the logs: %w", err)
		}
		err := s.transact(func(tx *Tx) (err error) {
			done, err = tx.readBatch(limit)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readBatch reads the journal first: it tells which feedback has been used.
func (tx *Tx) readBatch(limit int) (done bool, err error) {
	journal, log := tx.Path(Journal), tx.Path(FeedbackLog)
	release := tx.excludeAppends()
	logSize, logTime, logErr := stat(log)
	edited := tx.state.Journal.edited(journal) || tx.state.Feedback.edited(log)
	release()
	journalSize, journalTime, err := stat(journal)
	if err := errors.Join(logErr, err); err != nil {
		return false, err
	}
	if edited {
		if err := tx.reset(); err != nil {
			return false, err
		}
	}
	done, err = tx.state.Journal.advance(journal, journalSize, journalTime, limit, tx.replay)
	if done {
		counts := tally{}
		done, err = tx.state.Feedback.advance(log, logSize, logTime, limit, func(line jsonl.Line) error {
			return tx.indexFeedback(line, counts)
		})
		err = errors.Join(err, counts.save(tx.index))
	}
	tx.progress("indexing", tx.state.Journal.Offset+tx.state.Feedback.Offset, journalSize+logSize)
	return done, err
}

func (tx *Tx) reset() error {
	tx.state, tx.postings = state{}, nil
	_ = os.Remove(tx.Path(lookupFile)) // there may be none
	return tx.index.script(emptyTables)
}

func (s *Store) transact(change func(*Tx) error) error {
	if err := s.index.script("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	before, tx := s.state, &Tx{Store: s}
	err := change(tx)
	if err == nil {
		err = tx.commit()
	}
	if err != nil {
		s.state, s.postings = before, nil
		_ = s.index.script("ROLLBACK")
	}
	return err
}

// commit writes the journal first. After a crash between the two writes the
// index catches up, whereas what is only in the index would be lost.
func (tx *Tx) commit() error {
	if err := errors.Join(tx.writeJournal(), tx.savePostings()); err != nil {
		return err
	}
	saved, err := json.Marshal(tx.state)
	if err != nil {
		return err
	}
	if err := tx.SetMeta("state", string(saved)); err != nil {
		return err
	}
	return tx.index.script("COMMIT")
}
