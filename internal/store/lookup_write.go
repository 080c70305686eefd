package store

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/cue"
	"rlhf/internal/jsonl"
	"rlhf/internal/store/lookup"
)

// writeLookup reads the index in one transaction, so that the stamp is true of the rest.
func (s *Store) writeLookup() error {
	if s.index.path == "" || s.index.corrupt || !s.state.Journal.current(s.Path(Journal)) {
		return nil
	}
	err := lookup.Write(s.Path(lookupFile), func(b *lookup.Builder) error {
		if err := s.index.script("BEGIN"); err != nil {
			return err
		}
		return errors.Join(s.fillLookup(b), s.index.script("ROLLBACK"))
	})
	if !s.state.Journal.current(s.Path(Journal)) {
		// The index may have started over meanwhile, and then the next file must not build on this one.
		_ = os.Remove(s.Path(lookupFile))
	}
	return err
}

func (s *Store) fillLookup(b *lookup.Builder) error {
	if err := s.loadState(); err != nil {
		return err
	}
	size, modified, err := stat(s.Path(Journal))
	if err != nil || !s.state.Journal.at(size, modified) {
		return cmp.Or(err, errors.New("the journal has moved on"))
	}
	b.Add(lookup.Key(stampName), []byte(stampOf(size, modified)))
	b.Add(lookup.Key(activeName), binary.LittleEndian.AppendUint32(nil, uint32(s.state.Lessons.Texts)))
	read, err := json.Marshal(s.state.Journal)
	b.Add(lookup.Key(cursorName), read)
	if err := errors.Join(err, s.copyMeta(b), s.copyTriggers(b)); err != nil {
		return err
	}
	if s.carryCues(b) == nil {
		return nil
	}
	return s.copyCues(b)
}

// carryWithin is how much of the journal is quicker to read than all the cues.
const carryWithin = 128 << 10

// carryCues is copyCues with the help of the last file: the index is asked only for the
// keys of the lessons that have changed since. After a failure it has added nothing.
func (s *Store) carryCues(b *lookup.Builder) error {
	last, err := lookup.Open(s.Path(lookupFile))
	if err != nil {
		return err
	}
	defer func() { _ = last.Close() }()
	changed, err := s.changedSince(last)
	if err != nil {
		return err
	}
	var keys []cue.Key
	var rows []uint32
	for _, r := range changed {
		rows = append(rows, r.Row)
		for _, m := range cue.Filed(r.Lesson) {
			keys = append(keys, m.Key)
		}
	}
	slices.Sort(rows)
	// This finds the triggers that have lost their last guard, too.
	err = last.Each(func(key uint64, value []byte) {
		if len(value) >= rowSize {
			if _, stale := slices.BinarySearch(rows, binary.LittleEndian.Uint32(value)); stale {
				keys = append(keys, cue.Key(key))
			}
		}
	})
	if err != nil {
		return err
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	filed, err := s.Cued(keys)
	if err != nil {
		return err
	}
	b.Inherit(last, func(key uint64) bool {
		_, stale := slices.BinarySearch(keys, cue.Key(key))
		return !stale
	})
	for _, c := range filed {
		b.Add(uint64(c.Key), withRow(c.Row, []byte(c.Version)))
	}
	return nil
}

// changedSince returns the lessons that the journal has named since a file was written.
func (s *Store) changedSince(last *lookup.File) (changed []Row, _ error) {
	var from cursor
	saved, _ := last.Find(nil, lookup.Key(cursorName))
	if len(saved) != 1 || json.Unmarshal(saved[0], &from) != nil || from.edited(s.Path(Journal)) || s.state.Journal.Offset-from.Offset > carryWithin {
		return nil, errors.New("the look-up file is too far behind")
	}
	journal, err := os.Open(s.Path(Journal))
	if err != nil {
		return nil, err
	}
	defer func() { _ = journal.Close() }()
	for line, err := range jsonl.Lines(io.NewSectionReader(journal, from.Offset, s.state.Journal.Offset-from.Offset)) {
		if err != nil {
			return nil, err
		}
		id := gjson.GetBytes(line.Bytes, "id").Str
		if id == "" {
			return nil, errors.New("a line of the journal names no lesson plainly")
		}
		if r, err := s.Row(id); err == nil {
			changed = append(changed, r)
		} else if !isNotFound(err) {
			return nil, err
		}
	}
	return changed, nil
}

func (s *Store) copyMeta(b *lookup.Builder) error {
	var key string
	var value sql.RawBytes
	return s.index.each("SELECT key, value FROM meta WHERE key != 'state'", nil, []any{&key, &value}, func() error {
		b.Add(lookup.Key(metaName+key), value)
		return nil
	})
}

func (s *Store) copyTriggers(b *lookup.Builder) error {
	var name string
	var row uint32
	var body sql.RawBytes
	// The names that are left out matter only once a guard has tripped.
	const query = "SELECT name, lesson, body FROM triggers WHERE substr(name, 1, 1) != ?"
	return s.index.each(query, []any{overriding}, []any{&name, &row, &body}, func() error {
		b.Add(lookup.Key(triggerName+name), withRow(row, body))
		return nil
	})
}

// copyCues takes as many lessons of each key as Cued gives, in its order.
func (s *Store) copyCues(b *lookup.Builder) error {
	var key, broad, row, lastKey, lastBroad int64
	var version sql.RawBytes
	var weakestFirst [][]byte
	flush := func() {
		most := []int{maxSpecific, maxBroad}[lastBroad&1]
		for _, value := range slices.Backward(weakestFirst[max(0, len(weakestFirst)-most):]) {
			b.Add(uint64(lastKey), value) //nolint:gosec // as signed, in reverse
		}
		weakestFirst, lastKey, lastBroad = weakestFirst[:0], key, broad
	}
	// This is the table's own order, and any other would have SQLite sort it.
	const query = "SELECT key, broad, lesson, version FROM cues ORDER BY key, broad, worth, lesson"
	err := s.index.each(query, nil, []any{&key, &broad, &row, &version}, func() error {
		if key != lastKey || broad != lastBroad {
			flush()
		}
		weakestFirst = append(weakestFirst, withRow(uint32(row), version)) //nolint:gosec // rows are 32 bits
		return nil
	})
	flush()
	return err
}

func withRow(row uint32, rest []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(make([]byte, 0, rowSize+len(rest)), row), rest...)
}
