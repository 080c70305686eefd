package store

import (
	"errors"
	"reflect"
	"slices"
	"strconv"

	"rlhf/internal/guard/cue"
)

// saveCues lets a tool call load only the lessons that it could bring.
func (tx *Tx) saveCues(before, after Row) error {
	if before.Status == after.Status && before.Draft == after.Draft && worth(before) == worth(after) &&
		slices.Equal(before.Within, after.Within) && reflect.DeepEqual(before.Cues, after.Cues) {
		return nil
	}
	for _, m := range cue.Filed(before.Lesson) {
		const remove = "DELETE FROM cues WHERE key = ? AND broad = ? AND worth = ? AND lesson = ?"
		if err := tx.index.exec(remove, signed(m.Key), m.Kind.Broad(), worth(before), before.Row); err != nil {
			return err
		}
	}
	for _, m := range cue.Filed(after.Lesson) {
		const add = "INSERT OR REPLACE INTO cues VALUES (?, ?, ?, ?, ?)"
		if err := tx.index.exec(add, signed(m.Key), m.Kind.Broad(), worth(after), after.Row, after.Version()); err != nil {
			return err
		}
	}
	return nil
}

// worth orders the lessons of one key. Unlike Rank, it compares those that fade with those that don't.
func worth(r Row) float64 {
	if r.Pinned {
		return 2
	}
	return r.Strength
}

func signed(key cue.Key) int64 { return int64(key) } //nolint:gosec // SQLite has no unsigned integers

// Candidate is a lesson that is filed under a key.
type Candidate struct {
	Key     cue.Key
	Row     uint32
	Version string
}

// A key yields only its strongest lessons. For a broad one, that is where a session's share ends.
const (
	maxBroad    = 48
	maxSpecific = 500
)

// Cued returns the lessons that are filed under any of the keys.
func (s *Store) Cued(keys []cue.Key) (found []Candidate, err error) {
	if found, ok := s.cuedInLookup(keys); ok {
		return found, nil
	}
	list := []byte{'['}
	for i, key := range keys {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, signed(key), 10)
	}
	var at int
	var filed []cue.Key
	const present = "SELECT probe.key FROM json_each(?) AS probe WHERE EXISTS (SELECT 1 FROM cues WHERE cues.key = probe.value)"
	err = s.index.each(present, []any{string(append(list, ']'))}, []any{&at}, func() error {
		filed = append(filed, keys[at])
		return nil
	})
	for _, key := range filed {
		each := Candidate{Key: key}
		for broad, most := range []int{maxSpecific, maxBroad} {
			const strongest = "SELECT lesson, version FROM cues WHERE key = ? AND broad = ? ORDER BY worth DESC, lesson DESC LIMIT ?"
			err = errors.Join(err, s.index.each(strongest, []any{signed(key), broad, most}, []any{&each.Row, &each.Version}, func() error {
				found = append(found, each)
				return nil
			}))
		}
	}
	return found, err
}
