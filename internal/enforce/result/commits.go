package result

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/share/team"
	"rlhf/internal/words"
)

// Findings are the outcome of a check.
type Findings struct {
	Violations []Violation
	// Files and Messages count what was looked at.
	Files, Messages int
	// Unread lists the files whose content a rule covers, but which are too large or cannot be read.
	Unread []string
}

// InWorktree checks all that is not committed, untracked files included.
func InWorktree(ctx context.Context, p project.Project, lessons []lesson.Lesson) (Findings, error) {
	repo := repository{p}
	now, err := repo.status(ctx)
	if err != nil {
		return Findings{}, err
	}
	return repo.compare(ctx, lessons, now.dirty, now.head, repo.Incoming(), nil)
}

// InStaged checks what the next commit would hold.
func InStaged(ctx context.Context, p project.Project, lessons []lesson.Lesson) (Findings, error) {
	repo := repository{p}
	head, err := repo.commit(ctx, "HEAD")
	if err == nil || errors.Is(err, errNoCommit) {
		head, err = repo.tree(ctx, head)
	}
	if err != nil {
		return Findings{}, err
	}
	out, err := p.GitOnStaged(ctx, "diff-index", "--cached", "-z", "--raw", "--no-renames", "--ignore-submodules", "--ita-invisible-in-index", "--diff-filter=u", head, "--")
	if err != nil {
		return Findings{}, err
	}
	var names []string
	blobs := map[string]string{}
	for entry := range slices.Chunk(splitNUL(out), 2) {
		// :oldmode newmode oldid newid status, then the name
		names, blobs[entry[1]] = append(names, entry[1]), strings.Fields(entry[0])[3]
	}
	return repo.compare(ctx, lessons, names, head, repo.Incoming(), func(name string) string { return blobs[name] })
}

// InRange checks what a range such as main..HEAD adds since its ends parted, and its messages.
func InRange(ctx context.Context, p project.Project, lessons []lesson.Lesson, span string) (Findings, error) {
	repo := repository{p}
	from, to, err := repo.ends(ctx, span)
	if err != nil {
		return Findings{}, err
	}
	base, err := repo.git(ctx, "merge-base", from, to)
	if err != nil {
		return Findings{}, fmt.Errorf("the ends of %q have no commit in common here; in a shallow clone, run `git fetch --unshallow` first", span)
	}
	names, err := repo.changedBetween(ctx, base, to)
	if err != nil {
		return Findings{}, err
	}
	found, err := repo.compare(ctx, lessons, names, base, nil, func(name string) string { return in(to, name) })
	if err != nil {
		return found, err
	}
	log, err := repo.git(ctx, "log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%B", from+".."+to, "--")
	rules := rulesOf(lessons)
	for _, entry := range splitNUL(log) {
		commit, message, _ := strings.Cut(entry, "\n")
		found.Messages++
		found.Violations = append(found.Violations, rules.judgeMessage(message, Violation{Commit: commit})...)
	}
	return found, err
}

func (r repository) ends(ctx context.Context, span string) (from, to string, err error) {
	from, to, isRange := strings.Cut(strings.Replace(span, "...", "..", 1), "..")
	if !isRange || from == "" {
		return "", "", fmt.Errorf("%q is not a range of commits; write one such as main..HEAD, or HEAD~..HEAD for the last commit", span)
	}
	if to == "" {
		to = "HEAD"
	}
	if from, err = r.commit(ctx, from); err == nil {
		to, err = r.commit(ctx, to)
	}
	return from, to, err
}

// InMessage checks a message that git has handed to a commit-msg hook, less
// what git will take out: comments, and the diff of `git commit -v`.
func InMessage(lessons []lesson.Lesson, file, message string) []Violation {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		if strings.Contains(line, " ------------------------ >8 ------------------------") {
			break
		}
		if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "#\t") {
			line = "\n"
		}
		kept.WriteString(line)
	}
	return rulesOf(lessons).judgeMessage(kept.String(), Violation{File: file})
}

// compare judges files against a commit. The function object gives git's name
// for a file's new content; without it, that is on the disk.
func (r repository) compare(ctx context.Context, lessons []lesson.Lesson, names []string, base string, incoming []string, object func(string) string) (Findings, error) {
	rules := rulesOf(lessons)
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	found := Findings{Files: len(names)}
	names = rules.covered(names)
	var wanted []string
	for _, name := range names {
		for _, commit := range append(incoming, base) {
			wanted = append(wanted, in(commit, name))
		}
		if object != nil {
			wanted = append(wanted, object(name))
		}
	}
	versions, err := r.read(ctx, wanted)
	if err != nil {
		return found, err
	}
	changes := make([]change, len(names))
	for i, name := range names {
		before := versions[in(base, name)]
		c := change{name: name, before: rules.trace(name, before)}
		if object != nil {
			c.after = versions[object(name)]
		} else {
			c.after = r.onDisk(name)
		}
		if c.after.unread && rules.readsContent(name) {
			found.Unread = append(found.Unread, name)
		}
		c.addSources(versions, incoming, incoming, before)
		changes[i] = c
	}
	found.Violations = rules.judge(changes)
	return found, nil
}

// RulesAt returns the lessons with a guard among the team files of a commit.
// One bad file fails them all: a check must not pass for want of a rule.
func RulesAt(ctx context.Context, p project.Project, ref string) (lessons []lesson.Lesson, err error) {
	repo := repository{p}
	commit, err := repo.commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	out, err := repo.git(ctx, "ls-tree", "-z", "--name-only", commit, "--", team.Folder+"/")
	if err != nil {
		return nil, err
	}
	var wanted []string
	for _, name := range splitNUL(out) {
		wanted = append(wanted, in(commit, name))
	}
	versions, err := repo.read(ctx, wanted)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for name, content := range versions {
		files[path.Base(name)] = content.text
	}
	shared, faults := team.Parse(files)
	if len(faults) > 0 {
		return nil, fmt.Errorf("at %s, %w", words.OneLine(ref), faults[0])
	}
	for _, s := range shared {
		if s.Guard != nil && s.Guard.State == lesson.GuardOn {
			lessons = append(lessons, s.Lesson())
		}
	}
	if !slices.ContainsFunc(lessons, func(l lesson.Lesson) bool { return ConcernsFiles(l) || ConcernsMessages(l) }) {
		return nil, fmt.Errorf("%s/ at %q has no rule about files or commit messages; run `rlhf team share ID`, and commit its file", team.Folder, ref)
	}
	return lessons, nil
}
