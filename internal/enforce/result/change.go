package result

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// trace is all that must be known of a file's earlier version, with none of its text.
type trace struct {
	Sum    string
	Unread bool `json:",omitempty"`
	// Broken holds, for each rule, the hashes of the lines that broke it already.
	Broken map[string][]string `json:",omitempty"`
}

func (rs rules) trace(name string, v version) trace {
	t := trace{Sum: v.sum, Unread: v.unread, Broken: map[string][]string{}}
	for _, r := range rs {
		if v.text != "" && r.reads(name) {
			if hashes := r.brokenHashes(name, v); len(hashes) > 0 {
				t.Broken[r.key] = hashes
			}
		}
	}
	return t
}

func (r rule) brokenHashes(name string, v version) (hashes []string) {
	for _, line := range guard.BrokenLines(r.Check, name, "", v.text) {
		hashes = append(hashes, lineHash(line))
	}
	return hashes
}

func lineHash(line guard.Line) string { return digest(strings.TrimSpace(line.Text)) }

// change is a file that may differ from what it was.
type change struct {
	name   string
	before trace
	after  version
	// elsewhere are versions that others made, and that git may have brought in.
	elsewhere []version
	// merged is set if git has mixed in others' changes, so that no version tells whose the rest is.
	merged bool
}

// addSources notes the file's versions in other commits, and in those of a merge under way.
func (c *change) addSources(versions map[string]version, others, incoming []string, base version) {
	for _, commit := range others {
		if v := versions[in(commit, c.name)]; v.sum != "" {
			c.elsewhere = append(c.elsewhere, v)
		}
	}
	c.merged = c.merged || slices.ContainsFunc(incoming, func(commit string) bool { return versions[in(commit, c.name)].sum != base.sum })
}

func (c change) access() lesson.Access {
	switch {
	case c.before.Sum == "":
		return lesson.Create
	case c.after.sum == "":
		return lesson.Delete
	}
	return lesson.Modify
}

func (c change) isOthers() bool {
	return c.merged || slices.ContainsFunc(c.elsewhere, func(v version) bool { return v.sum == c.after.sum })
}

// judge returns the violations in order of place.
func (rs rules) judge(changes []change) (found []Violation) {
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.before.Sum == c.after.sum })
	var own []guard.Changed
	for _, c := range changes {
		if !c.isOthers() {
			own = append(own, guard.Changed{Path: c.name, Access: c.access()})
		}
	}
	for _, r := range rs {
		if name, why := guard.Unaccompanied(*r.of.Guard, r.Check, own); why != "" {
			found = append(found, r.violation(Violation{File: name, Line: 1, Why: why}))
		}
		for _, c := range own {
			if r.covers(lesson.PathCheck, c.Path, c.Access) {
				found = append(found, r.violation(Violation{File: c.Path, Line: 1, Why: "it was " + strings.TrimSuffix(string(c.Access), "e") + "ed"}))
			}
		}
		found = append(found, r.added(changes)...)
	}
	slices.SortStableFunc(found, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(found, func(a, b Violation) bool { return a.File == b.File && a.Line == b.Line && a.ID == b.ID })
}

// added returns the lines that newly break a content check. An old one may be
// reworded, or move with its file.
func (r rule) added(changes []change) (found []Violation) {
	moved := map[string]int{}
	for _, c := range changes {
		if c.access() == lesson.Delete {
			for _, hash := range c.before.Broken[r.key] {
				moved[hash]++
			}
		}
	}
	for _, c := range changes {
		if c.before.Unread || !r.reads(c.name) {
			continue
		}
		for _, line := range r.newLines(c) {
			if hash := lineHash(line); c.access() == lesson.Create && moved[hash] > 0 {
				moved[hash]--
				continue
			}
			// The line may hold a secret, and a CI log is no place for that.
			shown := words.Clip(words.OneLine(redact.Text(cmp.Or(r.Text, line.Text))), 120)
			found = append(found, r.violation(Violation{File: c.name, Line: line.Number, Why: "it adds `" + shown + "`"}))
		}
	}
	return found
}

func (r rule) newLines(c change) (fresh []guard.Line) {
	now := guard.BrokenLines(r.Check, c.name, "", c.after.text)
	if len(now) == 0 {
		return nil
	}
	gone := counted(c.before.Broken[r.key])
	known, seen := maps.Clone(gone), map[string]bool{}
	for _, v := range c.elsewhere {
		if !seen[v.sum] {
			seen[v.sum] = true
			for hash, count := range counted(r.brokenHashes(c.name, v)) {
				known[hash] = max(known[hash], count)
			}
		}
	}
	for _, line := range now {
		hash := lineHash(line)
		gone[hash]--
		if known[hash]--; known[hash] < 0 {
			fresh = append(fresh, line)
		}
	}
	reworded := 0
	for _, count := range gone {
		reworded += max(count, 0)
	}
	if len(fresh) <= reworded {
		return nil
	}
	return fresh
}

func counted(hashes []string) map[string]int {
	counts := map[string]int{}
	for _, hash := range hashes {
		counts[hash]++
	}
	return counts
}
