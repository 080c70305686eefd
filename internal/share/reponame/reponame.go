// Package reponame gives all clones of a repository one name.
package reponame

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/project"
)

// Names are what a checkout can be known by. Either may be empty.
type Names struct {
	// Common is the same in every clone, as far as that can be known.
	Common string
	// Literal takes the origin or the oldest commit at face value. A database
	// may already hold lessons under it.
	Literal string
}

// Of names a checkout by its origin, or else by its first commit.
func Of(ctx context.Context, dir string) (Names, error) {
	remotes, err := project.Git(ctx, dir, "remote")
	if err != nil {
		return Names{}, err
	}
	var written, rewritten string
	if slices.Contains(strings.Fields(remotes), "origin") {
		if rewritten, err = project.Git(ctx, dir, "remote", "get-url", "origin"); err != nil {
			return Names{}, err
		}
		all, _ := project.Git(ctx, dir, "config", "--get-all", "remote.origin.url") // a remote may have none
		written, _, _ = strings.Cut(all, "\n")
	}
	names := Names{fromOrigin(written, rewritten), parseOrigin(rewritten).String()}
	if names.Literal != "" {
		return names, nil
	}
	oldest, first, err := firstCommit(ctx, dir)
	if source := strings.TrimPrefix(rewritten, "file://"); first == "" && oldest != "" && filepath.IsAbs(source) {
		_, first, _ = firstCommit(ctx, source) // it may be gone
	}
	return Names{cmp.Or(names.Common, first), oldest}, err
}

// firstCommit returns no first for a shallow clone, whose oldest is only where it was cut.
func firstCommit(ctx context.Context, dir string) (oldest, first string, err error) {
	oldest, err = project.Git(ctx, dir, "rev-list", "--max-parents=0", "--first-parent", "--ignore-missing", "HEAD", "--")
	if err != nil || oldest == "" {
		return "", "", err
	}
	commit, err := project.Git(ctx, dir, "cat-file", "commit", oldest)
	if header, _, _ := strings.Cut(commit, "\n\n"); err != nil || strings.Contains(header, "\nparent ") {
		return oldest, "", err
	}
	return oldest, oldest, nil
}

// Choose picks a name, given the last sync's and those that a database has,
// oldest first. A name that holds lessons is never left for a better one; the
// others under which clones share, or would, are returned too.
func (n Names) Choose(last string, inUse []string) (name string, others []string) {
	same := slices.DeleteFunc(slices.Clone(inUse), func(used string) bool { return used != n.Literal && canonical(used) != n.Common })
	for _, candidate := range slices.Concat([]string{last, n.Literal}, same) {
		if slices.Contains(same, candidate) {
			name = candidate
			break
		}
	}
	name = cmp.Or(name, n.Common, last)
	others = slices.DeleteFunc(same, func(used string) bool { return used == name })
	if len(others) == 0 && n.Common != "" && canonical(name) != n.Common {
		others = append(others, n.Common)
	}
	return name, others
}
