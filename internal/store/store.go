// Package store keeps one memory folder: append-only logs, which are the
// truth, and an index that is derived from them.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"rlhf/internal/disk"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// The store's files, relative to its folder.
const (
	FeedbackLog = "feedback/feedback-log.jsonl"
	Journal     = "journal.jsonl"
	IndexDir    = "index"
	// ReflectedLog records which messages a model has read.
	ReflectedLog = "reflected.jsonl"

	formatFile = "format"
	storeLock  = "store.lock"
	// appendLock is apart from storeLock, so that a long job never keeps
	// feedback from reaching the disk.
	appendLock = "feedback.lock"
)

// OwnFiles are the files besides the logs that steer a store.
var OwnFiles = []string{ActivityLog, ReflectedLog, IndexDir, formatFile, storeLock, appendLock}

var (
	// ErrNewer reports a store that a later release has written to.
	ErrNewer = errors.New("the store is in a newer format than this rlhf reads; upgrade rlhf")
	// ErrBusy reports that the time ran out while another process held the lock.
	ErrBusy = errors.New("another process holds the store's lock")
)

// Options adjust a Store.
type Options struct {
	// Prepare completes and redacts each feedback record as it is read.
	Prepare func(lesson.Feedback) lesson.Feedback
	// Progress hears of long work.
	Progress func(step string, done, total int64)
}

// Store is an open memory folder. It is not safe for concurrent use, but any
// number of processes may open the same folder.
type Store struct {
	dir     string
	options Options
	index   *database
	state   state
	// postings caches the term lists that were read or changed.
	postings map[string]*postingList
	// lookupDue is set once the look-up file has let a caller of Skim down.
	lookupDue bool
}

// Open touches nothing on disk; the folder is made by the first write. Call
// Sync before reading.
func Open(dir string, options Options) (*Store, error) {
	s := &Store{dir: dir, options: options}
	text, err := os.ReadFile(s.Path(formatFile))
	if version, _ := strconv.Atoi(strings.TrimSpace(string(text))); err == nil && version > lesson.FormatVersion {
		return nil, fmt.Errorf("%s: %w", dir, ErrNewer)
	}
	if err := s.checkTails(); err != nil {
		return nil, err
	}
	return s, nil
}

// Dir is the store's folder.
func (s *Store) Dir() string { return s.dir }

// Path locates one of the store's files.
func (s *Store) Path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

// Exists reports whether the folder is there.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.dir)
	return !errors.Is(err, fs.ErrNotExist)
}

// Close releases the index. One that proved corrupt is removed, so that the
// next process rebuilds it.
func (s *Store) Close() error {
	if s.index == nil {
		return nil
	}
	if s.lookupDue {
		s.lookupDue = false
		_ = s.writeLookup() // without one the next hook asks the index
	}
	index := s.index
	s.index, s.postings = nil, nil
	err := index.close()
	if index.corrupt && index.path != "" {
		return removeDatabase(index.path)
	}
	return err
}

// Create makes the folder, private to the user and ignored by git.
func (s *Store) Create() error {
	if disk.Exists(s.Path(formatFile)) {
		return nil
	}
	// The folder above belongs to the project, and is not private.
	if err := os.MkdirAll(filepath.Dir(s.dir), 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	_, err := s.RestoreOwnFiles()
	return err
}

// AppendFeedback makes records durable. It needs no index and waits for none.
func (s *Store) AppendFeedback(records ...lesson.Feedback) error {
	lines, err := record.Encode(records...)
	if err != nil || len(lines) == 0 {
		return err
	}
	if err := s.Create(); err != nil {
		return err
	}
	defer s.excludeAppends()()
	if err := jsonl.Append(s.Path(FeedbackLog), lines); err != nil {
		return fmt.Errorf("record feedback: %w", err)
	}
	return nil
}

// excludeAppends waits a moment for other writers of the feedback log. It then
// goes on regardless: an unlocked append is far better than a lost one.
func (s *Store) excludeAppends() (release func()) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	release, err := s.lock(ctx, appendLock)
	if err != nil {
		return func() {}
	}
	return release
}

func (s *Store) lock(ctx context.Context, name string) (release func(), err error) {
	lock := flock.New(s.Path(name), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%s: %w", s.Path(name), ErrBusy)
		}
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

const lockPoll = 2 * time.Millisecond

func (s *Store) progress(step string, done, total int64) {
	if s.options.Progress != nil {
		s.options.Progress(step, done, total)
	}
}
