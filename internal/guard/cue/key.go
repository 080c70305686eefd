package cue

import (
	"slices"

	"rlhf/internal/lesson"
)

// Key is the hash under which a cue is filed. If a call matches a lesson, then
// the two have a key in common. Indexes keep keys, so a change to how they are
// made needs an index of a new name.
type Key uint64

// keyOf is FNV-1a, written out since a long output takes thousands.
func keyOf(parts ...string) Key {
	const basis, prime = 14695981039346656037, 1099511628211
	hash := Key(basis)
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ Key(part[i])) * prime
		}
		hash = (hash ^ 0xff) * prime
	}
	return hash
}

// Filed returns the most specific cue for each of a lesson's keys. One that is not active has none.
func Filed(l lesson.Lesson) (filed []Match) {
	if l.Status != lesson.Active {
		return nil
	}
	included, _ := lesson.SplitFolders(l.Within)
	for _, c := range cuesOf(l) {
		// A file has to be in one of the lesson's folders, whose keys stand for it.
		covered := c.Kind == Pattern && len(included) > 0 && !slices.Contains(included, c.Cue)
		if !covered && !slices.ContainsFunc(filed, func(m Match) bool { return m.Key == c.Key }) {
			filed = append(filed, c.Match)
		}
	}
	return filed
}

// Keys returns the keys of a lesson, sorted.
func Keys(l lesson.Lesson) (keys []Key) {
	for _, m := range Filed(l) {
		keys = append(keys, m.Key)
	}
	return sorted(keys)
}

// Keys returns the keys that the call probes, sorted.
func (c *Call) Keys() []Key {
	keys := errorKeys(c.printed)
	for _, run := range c.action.Runs() {
		keys = appendRunKeys(keys, run)
	}
	for _, seen := range c.seen {
		keys = appendPathKeys(keys, seen.Name())
	}
	return sorted(keys)
}

func sorted(keys []Key) []Key {
	slices.Sort(keys)
	return slices.Compact(keys)
}
