package result

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rlhf/internal/project"
	"rlhf/internal/words"
)

// maxFileBytes is the size over which a file counts as changed or not, but is not read.
const maxFileBytes = 4 << 20

// version is a file at one moment. The zero value is a missing file.
type version struct {
	// sum is the same for the same content, whatever its line endings.
	sum string
	// text is empty for a file that is binary or too large.
	text   string
	unread bool
}

func versionOf(content string) version {
	text := string(words.Decoded([]byte(content)))
	if strings.Contains(text, "\x00") {
		return version{sum: digest(content)}
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return version{sum: digest(text), text: text}
}

// repository reads a worktree and its history. It writes nothing.
type repository struct{ project.Project }

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	return project.Git(ctx, r.Worktree, args...)
}

// onDisk takes a link for its target's name, as git does.
func (r repository) onDisk(name string) version {
	path := filepath.Join(r.Worktree, filepath.FromSlash(name))
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return version{}
	}
	if target, err := os.Readlink(path); err == nil {
		return version{sum: digest(filepath.ToSlash(target))}
	}
	if info.Mode().IsRegular() && info.Size() <= maxFileBytes {
		if content, err := os.ReadFile(path); err == nil {
			return versionOf(string(content))
		}
	}
	return version{sum: digest(fmt.Sprint(info.Size(), info.ModTime().UnixNano())), unread: true}
}

// status is what differs from the commit that is checked out.
type status struct {
	// head is empty before the first commit.
	head           string
	dirty, ignored []string
}

func (r repository) status(ctx context.Context) (s status, err error) {
	out, err := r.git(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all", "--untracked-files=all", "--ignored=matching")
	for _, entry := range splitNUL(out) {
		if head, ok := strings.CutPrefix(entry, "# branch.oid "); ok && head != "(initial)" {
			s.head = head
		}
		switch {
		case strings.HasSuffix(entry, "/"): // an ignored folder, or another repository
		case entry[0] == '!':
			s.ignored = append(s.ignored, afterFields(entry, 1))
		case entry[0] == '?':
			s.dirty = append(s.dirty, afterFields(entry, 1))
		case entry[0] == '1':
			s.dirty = append(s.dirty, afterFields(entry, 8))
		case entry[0] == 'u':
			s.dirty = append(s.dirty, afterFields(entry, 10))
		}
	}
	return s, err
}

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func afterFields(entry string, count int) string {
	fields := strings.SplitN(entry, " ", count+1)
	return fields[len(fields)-1]
}

func (r repository) commit(ctx context.Context, ref string) (string, error) {
	id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if failure, ok := errors.AsType[*project.GitError](err); ok && failure.Status == 1 {
		return "", fmt.Errorf("%q %w; check its spelling, or fetch it", ref, errNoCommit)
	}
	return id, err
}

var errNoCommit = errors.New("is not a commit of this repository")

// tree returns what git can compare for a commit, or for none.
func (r repository) tree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.git(ctx, "hash-object", "-t", "tree", "--stdin")
}

func (r repository) changedBetween(ctx context.Context, from, to string) ([]string, error) {
	from, err := r.tree(ctx, from)
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules", from, to, "--")
	return splitNUL(out), err
}

// in names a file of a commit; with no commit, nothing.
func in(commit, name string) string {
	if commit == "" {
		return ""
	}
	return commit + ":" + name
}

// read returns the versions that git knows by these names, reading each content once.
func (r repository) read(ctx context.Context, names []string) (map[string]version, error) {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
	if len(names) == 0 {
		return nil, nil
	}
	var asked strings.Builder
	for _, name := range names {
		if strings.ContainsAny(name, "\r\n") {
			// A batch takes a name a line. With no such file there is no id, and that is missing too.
			name, _ = r.git(ctx, "rev-parse", "--verify", "--quiet", name)
		}
		asked.WriteString(name + "\n")
	}
	out, err := r.GitBatch(ctx, asked.String(), "cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	versions, wanted := map[string]version{}, map[string][]string{}
	for i, line := range strings.SplitN(out, "\n", len(names)) {
		var id string
		var size int
		if _, err := fmt.Sscanf(line, "blob %s %d", &id, &size); err != nil {
			continue
		}
		if versions[names[i]] = (version{sum: id, unread: true}); size <= maxFileBytes {
			wanted[id] = append(wanted[id], names[i])
		}
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(wanted)), 500) {
		if out, err = r.GitBatch(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch=%(objectsize)"); err != nil {
			return nil, err
		}
		for _, id := range ids {
			header, rest, _ := strings.Cut(out, "\n")
			size, err := strconv.Atoi(header)
			if err != nil || size >= len(rest) {
				return nil, fmt.Errorf("git cannot read the object %s; run `git fsck`", id)
			}
			content := versionOf(rest[:size])
			for _, name := range wanted[id] {
				versions[name] = content
			}
			out = rest[size+1:]
		}
	}
	return versions, nil
}
