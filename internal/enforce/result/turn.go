package result

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/project"
)

// Baseline is how things stood before a turn's work. It holds the names of
// files and hashes, but none of their text.
type Baseline struct {
	Project     project.Project
	Head, Stash string
	Reflog      int64
	// Rules holds a key for each guard that it was taken for.
	Rules []string
	// Dirty holds the covered files that git could not give back.
	Dirty map[string]trace
}

// TakeBaseline notes what the rules will need to know at the turn's end.
func TakeBaseline(ctx context.Context, p project.Project, lessons []lesson.Lesson) (Baseline, error) {
	repo, rules := repository{p}, rulesOf(lessons)
	b := Baseline{Project: p, Stash: p.Stash(), Reflog: repo.reflogSize(), Dirty: map[string]trace{}}
	for _, l := range lessons {
		b.Rules = append(b.Rules, keyOf(l))
	}
	now, err := repo.status(ctx)
	b.Head = now.head
	for _, name := range rules.covered(slices.Concat(now.dirty, rules.protected(now.ignored))) {
		if ctx.Err() != nil {
			return b, errTooMany
		}
		b.Dirty[name] = rules.trace(name, repo.onDisk(name))
	}
	return b, err
}

var errTooMany = errors.New("too many uncommitted files to check the turn's result in time; commit or ignore some")

func keyOf(l lesson.Lesson) string {
	checks, _ := json.Marshal([]any{l.Guard.Checks, l.Guard.Within}) // Plain data.
	return digest(l.ID + string(checks))
}

// Save keeps the first baseline of a turn, whose first calls may come side by side.
func (b Baseline) Save(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(b), file.Close())
}

// LoadBaseline reads what Save wrote.
func LoadBaseline(path string) (b Baseline, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &b)
	}
	return b, err
}

// Check returns what has been done against the rules since the baseline, in
// the worktree or in commits of the turn's own. A newer rule has no baseline, and waits.
func (b Baseline) Check(ctx context.Context, lessons []lesson.Lesson) ([]Violation, error) {
	lessons = slices.DeleteFunc(slices.Clone(lessons), func(l lesson.Lesson) bool { return !slices.Contains(b.Rules, keyOf(l)) })
	if len(lessons) == 0 {
		return nil, nil
	}
	repo, rules := repository{b.Project}, rulesOf(lessons)
	now, err := repo.status(ctx)
	if err != nil {
		return nil, err
	}
	past := repo.historySince(b.Reflog)
	bases, err := b.touched(ctx, repo, now, past)
	names := rules.covered(slices.Sorted(maps.Keys(bases)))
	if err != nil || len(names) == 0 {
		return nil, err
	}
	tips, err := repo.otherTips(ctx, past)
	if err != nil {
		return nil, err
	}
	incoming := repo.Incoming()
	others := slices.Concat(tips, past.arrived, incoming, []string{b.Stash})
	var wanted []string
	for _, name := range names {
		for _, commit := range append(others, bases[name], b.Head) {
			wanted = append(wanted, in(commit, name))
		}
	}
	versions, err := repo.read(ctx, wanted)
	if err != nil {
		return nil, err
	}
	var changes []change
	for _, name := range names {
		base, atStart := versions[in(bases[name], name)], versions[in(b.Head, name)]
		c := change{name: name, before: rules.trace(name, base), after: repo.onDisk(name)}
		if dirty, was := b.Dirty[name]; was {
			// Earlier edits that were carried over to another commit match neither version.
			c.before, c.merged = dirty, base.sum != atStart.sum
			c.elsewhere = append(c.elsewhere, base)
		} else if atStart.sum == c.after.sum {
			continue
		} else {
			c.elsewhere = append(c.elsewhere, atStart)
		}
		c.addSources(versions, others, incoming, base)
		changes = append(changes, c)
	}
	return rules.judge(changes), nil
}

// touched maps each file that the turn may have changed to the commit on which it first did.
func (b Baseline) touched(ctx context.Context, repo repository, now status, past history) (map[string]string, error) {
	bases := map[string]string{}
	for _, name := range now.dirty {
		bases[name] = now.head
	}
	// Git says nothing of an ignored file that changed, or of an untracked one that is gone.
	for name, dirty := range b.Dirty {
		if _, listed := bases[name]; !listed && dirty.Sum != "" && (slices.Contains(now.ignored, name) || b.deleted(repo, name, now)) {
			bases[name] = now.head
		}
	}
	for _, made := range slices.Backward(past.own) {
		names, err := repo.changedBetween(ctx, made.from, made.to)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			bases[name] = made.from
		}
	}
	return bases, nil
}

// deleted is false of a file that a stash or another commit may have taken away.
func (b Baseline) deleted(repo repository, name string, now status) bool {
	return now.head == b.Head && repo.Stash() == b.Stash && repo.onDisk(name).sum == ""
}
