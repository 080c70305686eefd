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

	"rlhf/internal/embed/model/files"
)

// downloadsSuffix names the folder, beside that of a fetch, where what has
// arrived outlives a failure.
const downloadsSuffix = "-downloads"

// Fetch puts files of the repository's main branch, all of one revision, in
// dir. It downloads only those with no good copy in the folder previous or in
// the Hugging Face cache, and makes do with that cache when there is no hub.
func (c *Client) Fetch(ctx context.Context, repo string, wanted []files.File, dir, previous string) (files.Snapshot, error) {
	err := errors.New("HF_HUB_OFFLINE is set and the Hugging Face cache has no whole copy; unset it, or give a folder that holds the model")
	if !c.offline {
		var snapshot files.Snapshot
		snapshot, err = c.fromHub(ctx, repo, wanted, dir, previous)
		if _, busy := errors.AsType[*busyError](err); !busy && !errors.Is(err, errUnreachable) {
			return snapshot, err
		}
	}
	if snapshot, cacheErr := c.fromCache(repo, wanted, dir); cacheErr == nil {
		return snapshot, nil
	}
	return files.Snapshot{}, err
}

func (c *Client) fromHub(ctx context.Context, repo string, wanted []files.File, dir, previous string) (files.Snapshot, error) {
	snapshot := files.Snapshot{Files: map[string]files.Digest{}}
	downloads := dir + downloadsSuffix
	for _, each := range wanted {
		if each.Worthwhile != nil {
			if err := each.Worthwhile(dir); err != nil {
				return files.Snapshot{}, err
			}
		}
		var file remote
		err := c.patiently(ctx, func() (err error) {
			file, err = c.lookUp(ctx, repo, cmp.Or(snapshot.Revision, "main"), each.Name)
			return err
		})
		if each.Optional && errors.Is(err, errNotFound) {
			continue
		}
		if err == nil {
			snapshot.Revision, snapshot.Files[each.Name] = cmp.Or(snapshot.Revision, file.commit), file.digest
			target := filepath.Join(dir, each.Name)
			if !reuse(file.digest, target, filepath.Join(previous, each.Name),
				c.cached(repo, "blobs", string(file.digest)), c.cached(repo, "snapshots", file.commit, each.Name)) {
				err = c.download(ctx, each.Name, file, filepath.Join(downloads, string(file.digest)), target)
			}
		}
		if err != nil {
			return files.Snapshot{}, fmt.Errorf("%s: %w", each.Name, err)
		}
	}
	_ = os.RemoveAll(downloads) // or the next fetch does
	return snapshot, nil
}

func reuse(digest files.Digest, target string, candidates ...string) bool {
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

func (c *Client) fromCache(repo string, wanted []files.File, dir string) (files.Snapshot, error) {
	commit := readLine(c.cached(repo, "refs", "main"))
	if !files.IsCommit(commit) {
		return files.Snapshot{}, fs.ErrNotExist
	}
	source := c.cached(repo, "snapshots", commit)
	snapshot, err := files.Describe(source, wanted)
	if err != nil {
		return files.Snapshot{}, err
	}
	// What came before the hub fell silent may be of another revision.
	if err := os.RemoveAll(dir); err != nil {
		return files.Snapshot{}, err
	}
	snapshot.Revision = commit
	return snapshot, snapshot.Copy(source, dir)
}
