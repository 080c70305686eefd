package project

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
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"github.com/tidwall/gjson"

	"rlhf/internal/disk"
)

const (
	// TokenFile names a project whatever its path. It lies in the git folder,
	// which no clean or stash touches and no clone copies, or else in the store.
	TokenFile = "rlhf-id"
	// OwnerFile holds the token of the project that a private folder belongs to.
	OwnerFile = "owner.json"
)

// owner says whose a private folder is. The folder's name tells only the path,
// which another repository may take.
type owner struct {
	Token string `json:"token"`
	Root  string `json:"root"`
	lineage
	// Follows lists the tokens of earlier clones that were at this path.
	Follows []string `json:"follows,omitempty"`
}

func ownerOf(dir string) (o owner) {
	if data, err := os.ReadFile(filepath.Join(dir, OwnerFile)); err == nil && json.Unmarshal(data, &o) == nil {
		return o
	}
	return owner{}
}

// ownerToken is what every hook asks, and spares it the reflection that ownerOf takes.
func ownerToken(dir string) string {
	if data, err := os.ReadFile(filepath.Join(dir, OwnerFile)); err == nil && gjson.ValidBytes(data) {
		return gjson.GetBytes(data, "token").Str
	}
	return ""
}

func (o owner) save(dir string) error {
	data, err := json.Marshal(o)
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(dir, OwnerFile), bytes.NewReader(data))
}

// left reports whether a private folder's project is no longer where it was.
func (o owner) left(dir string) bool {
	p := Project{Root: o.Root}
	current, _ := p.PrivateDir()
	return o.Token != "" && (dir != current || p.token() != o.Token)
}

// commonDir is the git folder that all worktrees share; empty outside git.
func (p Project) commonDir() string {
	for _, dir := range []string{p.rootGitDir(), p.Root} {
		if dir != "" && readGitFile(dir, "HEAD") != "" {
			return dir
		}
	}
	return ""
}

func (p Project) tokenDir() string {
	if dir := p.commonDir(); dir != "" {
		return dir
	}
	return p.StoreDir()
}

func (p Project) token() string { return readGitFile(p.tokenDir(), TokenFile) }

// Claim makes PrivateDir this project's own. What another project left at the
// same path is set aside, and what this one had under another name moves in.
func (p Project) Claim() error {
	dir, err := p.PrivateDir()
	if err != nil || ownerToken(dir) == p.token() {
		return nil //nolint:nilerr // with no user folder there is nothing to inherit
	}
	err = whileClaiming(func() error { return p.claim(dir) })
	if err != nil && ownerOf(dir).Token != "" && ownerOf(dir).Token != p.token() {
		return fmt.Errorf("set aside %s, which belongs to an earlier project at this path: %w", dir, err)
	}
	return nil
}

func (p Project) claim(dir string) error {
	last, token := ownerOf(dir), p.token()
	// A plain folder has become a repository.
	if inStore := readGitFile(p.StoreDir(), TokenFile); token == "" && inStore != "" {
		tracked, err := p.Tracked()
		if err == nil && !tracked.Has(".claude/memory/"+TokenFile) {
			token, err = inStore, p.saveToken(inStore)
		}
		if err != nil {
			return err
		}
	}
	if last.Token == token {
		return nil
	}
	var follows []string
	if last.Token != "" {
		if err := os.Rename(dir, dir+"-"+rand.Text()[:8]); err != nil {
			return err
		}
		if p.descendsFrom(last.lineage) {
			follows = append(slices.Clone(last.Follows), last.Token)
		}
	}
	for _, former := range PrivateDirs() {
		if o := ownerOf(former); o.Token == token && o.left(former) {
			return p.moveIn(former, dir, o)
		}
	}
	return p.sign(dir, owner{Token: token, Follows: follows})
}

func (p Project) moveIn(former, dir string, o owner) error {
	// A folder with no owner may still hold something.
	if disk.Exists(dir) {
		if err := os.Rename(dir, dir+"-"+rand.Text()[:8]); err != nil {
			return err
		}
	}
	if err := os.Rename(former, dir); err != nil {
		return err
	}
	p.MakeKnown()
	return p.sign(dir, o)
}

// Signed reports whether PrivateDir has an owner.
func (p Project) Signed() bool {
	path, err := p.PrivatePath(OwnerFile)
	return err == nil && disk.Exists(path)
}

// Sign notes that PrivateDir, if there is one, is this project's, and what
// would tell a later clone of it.
func (p Project) Sign() error {
	dir, err := p.PrivateDir()
	if err != nil || !isDir(dir) || !isDir(p.tokenDir()) {
		return nil //nolint:nilerr // there is nothing to sign
	}
	if o := ownerOf(dir); o.Token != "" && o.lineage == p.lineage() {
		return nil
	}
	return whileClaiming(func() error {
		o, token := ownerOf(dir), p.token()
		if o.Token != "" && o.Token != token {
			return nil // the project was replaced meanwhile, which the next Claim settles
		}
		o.Token = token
		return p.sign(dir, o)
	})
}

func (p Project) sign(dir string, o owner) error {
	if o.Token == "" {
		if !isDir(p.tokenDir()) {
			return nil
		}
		o.Token = rand.Text()
		if err := p.saveToken(o.Token); err != nil {
			return err
		}
	}
	o.Root, o.lineage = p.Root, p.lineage()
	return o.save(dir)
}

func (p Project) saveToken(token string) error {
	return atomic.WriteFile(filepath.Join(p.tokenDir(), TokenFile), bytes.NewReader([]byte(token+"\n")))
}

func whileClaiming(work func() error) error {
	path, err := UserPath("projects.lock")
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Close())
}

// PrivateDirs returns the private folders of all projects, past and present.
func PrivateDirs() (dirs []string) {
	parent, err := UserPath("projects")
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(parent) // a missing folder holds none
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	return dirs
}

// Abandoned returns the private folders whose projects are gone.
func Abandoned() []string {
	return slices.DeleteFunc(PrivateDirs(), func(dir string) bool { return !ownerOf(dir).left(dir) })
}

// Earlier returns the private folders of this repository's clones that are gone.
func (p Project) Earlier() []string {
	own, _ := p.PrivateDir()
	follows, now := ownerOf(own).Follows, p.lineage()
	return slices.DeleteFunc(PrivateDirs(), func(dir string) bool {
		o := ownerOf(dir)
		related := slices.Contains(follows, o.Token) || now.Origin != "" && o.Origin == now.Origin || now.Plain && o.Plain && o.Root == p.Root
		return dir == own || !related || !o.left(dir)
	})
}

// Disown removes the project's private folder, those of its earlier clones, its
// token, and its place on the list of projects.
func (p Project) Disown() error {
	own, err := p.PrivateDir()
	if err != nil {
		return err
	}
	for _, dir := range append(p.Earlier(), own) {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	if failure := os.Remove(filepath.Join(p.tokenDir(), TokenFile)); !errors.Is(failure, fs.ErrNotExist) {
		err = errors.Join(err, failure)
	}
	return errors.Join(err, p.makeUnknown())
}
