// Package spare keeps a copy of a project's logs where git cannot reach it, and
// brings them back when the project's folder has lost them.
package spare

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"rlhf/internal/disk"
	"rlhf/internal/store"
)

const (
	// Folder is the copy's place in a project's private folder.
	Folder = "spare"
	// MarkFile has the same text in a store and in its copy, and a new one after
	// each loss. It tells logs that a person changed, which the copy follows,
	// from a folder that git removed, or brought back as it once was.
	MarkFile = "spare-id"

	// settle lets a `git clean` that is under way finish, since half of one
	// looks like a person's deletion.
	settle = 100 * time.Millisecond
)

// logs has those that lessons come from first.
func logs() []string {
	return []string{store.Journal, store.FeedbackLog, store.ActivityLog, store.ReflectedLog}
}

// Copy pairs a store's folder with the folder of its copy.
type Copy struct{ Store, Dir string }

func markIn(dir string) string {
	mark, _ := os.ReadFile(filepath.Join(dir, MarkFile)) // a missing mark is empty
	return string(mark)
}

func (c Copy) paired() bool { return markIn(c.Dir) != "" && markIn(c.Dir) == markIn(c.Store) }

// pair marks the copy last: until then, what was being done is done again.
func (c Copy) pair() error {
	mark := rand.Text()
	if err := atomic.WriteFile(filepath.Join(c.Store, MarkFile), strings.NewReader(mark)); err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(c.Dir, MarkFile), strings.NewReader(mark))
}

func (c Copy) locked(patience time.Duration, work func() error) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(c.Dir+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Close())
}

// Holds reports whether a folder has lessons or feedback.
func Holds(dir string) bool {
	return sizeOf(filepath.Join(dir, store.Journal))+sizeOf(filepath.Join(dir, store.FeedbackLog)) > 0
}

// KeepLessons is Keep for a caller in a hurry: it leaves out the logs that only
// count, and any long job.
func (c Copy) KeepLessons() error {
	const short = 1 << 20
	var behind []string
	for _, name := range logs()[:2] {
		if f := c.file(name); f.differs() && f.backlog() < short {
			behind = append(behind, name)
		}
	}
	return c.keep(behind, 50*time.Millisecond, file.follow)
}

// Keep brings the copy up to date. When it is, that costs a look at each file.
func (c Copy) Keep() error {
	var behind []string
	for _, name := range logs() {
		if c.file(name).differs() {
			behind = append(behind, name)
		}
	}
	return c.keep(behind, 2*time.Second, file.follow)
}

// Renew copies every log anew, so that nothing that was erased from them stays.
func (c Copy) Renew() error { return c.keep(logs(), time.Minute, file.replace) }

func (c Copy) keep(names []string, patience time.Duration, update func(file) error) error {
	if len(names) == 0 || markIn(c.Dir) == "" && !Holds(c.Store) {
		return nil
	}
	return c.locked(patience, func() (err error) {
		if markIn(c.Dir) == "" {
			err = c.pair()
		}
		for _, name := range names {
			f := c.file(name)
			if !disk.Exists(f.log) && disk.Exists(f.copy) {
				time.Sleep(settle)
			}
			if err == nil && c.paired() {
				err = update(f)
			}
		}
		return err
	})
}
