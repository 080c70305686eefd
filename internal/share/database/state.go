package database

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"rlhf/internal/disk"
	"rlhf/internal/memory"
	"rlhf/internal/share/pgsync"
	"rlhf/internal/words"
)

// Audience says who gets a lesson through the database.
type Audience string

// The audiences.
const (
	ToRepo Audience = "repo"
	ToOrg  Audience = "org"
)

func (a Audience) channel() string { return "sync:" + string(a) }

const syncFile = "sync.json"

// syncState is what a project remembers between syncs, in the user's own folder.
type syncState struct {
	// Writer tells this client's changes from those of others.
	Writer string `json:"writer"`
	// Repo is the repository's name at the last sync, and Named is set if the user chose it.
	Repo  string `json:"repo,omitempty"`
	Named bool   `json:"named,omitempty"`
	// Cursor is how far the log has been offered, and Seen the latest version known to exist.
	Cursor int64       `json:"cursor"`
	Seen   pgsync.Mark `json:"seen"`
	// Stale is set while there may be offers from a log that is gone.
	Stale  bool     `json:"stale,omitempty"`
	OptIns []*optIn `json:"opt_ins"`

	path  string
	saved []byte
}

// optIn is a lesson that the user shares, or once did.
type optIn struct {
	To Audience `json:"to"`
	ID string   `json:"id"`
	// Ended is set once the lesson is to be retracted.
	Ended bool `json:"ended,omitempty"`
	// Base is the digest of the shared version that a change would replace.
	Base string `json:"base,omitempty"`
	// Last is the latest change. It is saved before it is sent, and is sent until Delivered.
	Last      pgsync.Change `json:"last"`
	Delivered bool          `json:"delivered,omitempty"`
}

// withSyncState runs work under the state's lock. Work saves what it must keep.
func (s Syncer) withSyncState(ctx context.Context, work func(*syncState) error) error {
	dir, err := s.mem.Project.PrivateDir()
	if err != nil {
		return memory.ErrNoUserFolder
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "sync.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("wait for another sync of this project: %w", err)
	}
	defer lock.Close()
	state := &syncState{Writer: rand.Text(), path: filepath.Join(dir, syncFile)}
	if err := state.load(); err != nil {
		return err
	}
	return work(state)
}

func (st *syncState) load() (err error) {
	if st.saved, err = os.ReadFile(st.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.NewDecoder(words.Decode(bytes.NewReader(st.saved))).Decode(st); err != nil {
		return fmt.Errorf("%s is damaged: %w\nremove it, sync, and share your lessons again", st.path, err)
	}
	return nil
}

func (st *syncState) save() error {
	content, _ := json.Marshal(st) // plain data always encodes
	if bytes.Equal(content, st.saved) {
		return nil
	}
	if err := atomic.WriteFile(st.path, bytes.NewReader(content)); err != nil {
		return err
	}
	st.saved = content
	disk.SyncDir(filepath.Dir(st.path)) // or the rename may not last
	return nil
}

// scope is an audience's name in the database; empty for a repository without a name.
func (st *syncState) scope(to Audience) string {
	switch {
	case to == ToOrg:
		return "org"
	case st.Repo == "":
		return ""
	}
	return "repo:" + st.Repo
}

func (st *syncState) scopes() []string { return []string{st.scope(ToRepo), st.scope(ToOrg)} }

func (st *syncState) see(mark pgsync.Mark) {
	if mark.Seq > st.Seen.Seq {
		st.Seen = mark
	}
}

// startOver makes the next steps send and fetch everything again.
func (st *syncState) startOver() {
	st.Cursor, st.Seen, st.Stale = 0, pgsync.Mark{}, true
	for _, o := range st.OptIns {
		o.Delivered = false
	}
}
