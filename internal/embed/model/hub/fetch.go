package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is a file to fetch, named by its slash-separated path in the repository.
type File struct {
	Name     string
	Optional bool
}

// Snapshot lists the files of one revision.
type Snapshot struct {
	Revision string            `json:"revision,omitempty"`
	Files    map[string]Digest `json:"files"`
}

// IsName reports whether text has the form OWNER/NAME of a repository.
func IsName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	valid := func(part string) bool {
		return part != "" && part[0] != '.' && len(part) <= 96 && strings.Trim(strings.ToLower(part), allowed) == ""
	}
	owner, name, _ := strings.Cut(text, "/")
	return valid(owner) && valid(name) && !strings.Contains(text, "--")
}

// Fetch puts files of the repository's main branch, all of one revision, in
// dir. It downloads only those with no good copy in the folder previous or in
// the Hugging Face cache, and makes do with that cache when there is no hub.
func (c *Client) Fetch(ctx context.Context, repo string, files []File, dir, previous string) (Snapshot, error) {
	err := errors.New("HF_HUB_OFFLINE is set and the Hugging Face cache has no whole copy; unset it, or give a folder that holds the model")
	if !c.offline {
		var snapshot Snapshot
		if snapshot, err = c.fromHub(ctx, repo, files, dir, previous); !errors.Is(err, errUnreachable) {
			return snapshot, err
		}
	}
	if snapshot, cacheErr := c.fromCache(repo, files, dir); cacheErr == nil {
		return snapshot, nil
	}
	return Snapshot{}, err
}

func (c *Client) fromHub(ctx context.Context, repo string, files []File, dir, previous string) (Snapshot, error) {
	snapshot := Snapshot{Files: map[string]Digest{}}
	for _, wanted := range files {
		file, err := c.lookUp(ctx, repo, cmp.Or(snapshot.Revision, "main"), wanted.Name)
		if wanted.Optional && errors.Is(err, errNotFound) {
			continue
		}
		if err == nil {
			snapshot.Revision, snapshot.Files[wanted.Name] = cmp.Or(snapshot.Revision, file.commit), file.digest
			target := filepath.Join(dir, wanted.Name)
			if !reuse(file.digest, target, filepath.Join(previous, wanted.Name),
				c.cached(repo, "blobs", string(file.digest)), c.cached(repo, "snapshots", file.commit, wanted.Name)) {
				err = c.download(ctx, wanted.Name, file, target)
			}
		}
		if err != nil {
			return Snapshot{}, fmt.Errorf("%s: %w", wanted.Name, err)
		}
	}
	return snapshot, nil
}

func reuse(digest Digest, target string, candidates ...string) bool {
	for _, candidate := range candidates {
		if digest.Copy(candidate, target) == nil {
			return true
		}
	}
	return false
}

func (c *Client) cached(repo string, elements ...string) string {
	return filepath.Join(c.cacheDir, "models--"+strings.ReplaceAll(repo, "/", "--"), filepath.Join(elements...))
}

func (c *Client) fromCache(repo string, files []File, dir string) (Snapshot, error) {
	commit := readLine(c.cached(repo, "refs", "main"))
	if !isCommit(commit) {
		return Snapshot{}, fs.ErrNotExist
	}
	source := c.cached(repo, "snapshots", commit)
	snapshot, err := Describe(source, files)
	if err != nil {
		return Snapshot{}, err
	}
	// What came before the hub fell silent may be of another revision.
	if err := os.RemoveAll(dir); err != nil {
		return Snapshot{}, err
	}
	snapshot.Revision = commit
	return snapshot, snapshot.Copy(source, dir)
}

// Describe lists the files in a local folder. A link into the Hugging Face
// cache gives the hub's own digest, which is the name of its target.
func Describe(dir string, files []File) (Snapshot, error) {
	snapshot := Snapshot{Files: map[string]Digest{}}
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		target, _ := os.Readlink(path)
		digest, err := Digest(filepath.Base(target)), error(nil)
		if !digest.valid() {
			digest, err = Sum(path)
		}
		if err == nil {
			snapshot.Files[file.Name] = digest
		} else if !file.Optional || !errors.Is(err, fs.ErrNotExist) {
			return Snapshot{}, err
		}
	}
	return snapshot, nil
}

// Copy copies the snapshot's files from one folder to another, and verifies them.
func (s Snapshot) Copy(from, to string) error {
	for name, digest := range s.Files {
		if err := digest.Copy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// Matches reports whether dir holds a good copy of every file.
func (s Snapshot) Matches(dir string) bool {
	for name, digest := range s.Files {
		if !digest.Matches(filepath.Join(dir, name)) {
			return false
		}
	}
	return len(s.Files) > 0
}
