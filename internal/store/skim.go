package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"rlhf/internal/guard/cue"
	"rlhf/internal/store/lookup"
)

// lookupFile copies what a tool call asks of the index. It holds for as long
// as the journal stays as it was.
const lookupFile = indexFile + ".lookup"

// These start the names in a look-up file. A value under a trigger, or under a cue's
// key, starts with its lesson's row.
const (
	stampName   = "stamp"
	cursorName  = "cursor"
	activeName  = "active"
	metaName    = "meta "
	triggerName = "trigger "
	rowSize     = 4
)

func stampOf(size, modified int64) string { return fmt.Sprint(size, " ", modified) }

// Skim is Sync for the hooks around a tool call. With a current look-up file it
// leaves the index shut until a query needs it. Otherwise Close writes one.
func (s *Store) Skim(ctx context.Context) error {
	if s.index == nil {
		if file := s.currentLookup(); file != nil {
			s.index = &database{lookup: file, open: func() (*database, error) { return s.openSkimmed(ctx) }}
			return nil
		}
		s.lookupDue = true
	}
	return s.Sync(ctx)
}

func (s *Store) currentLookup() *lookup.File {
	size, modified, err := stat(s.Path(Journal))
	if err != nil {
		return nil
	}
	file, err := lookup.Open(s.Path(lookupFile))
	if err != nil {
		return nil
	}
	if stamps, _ := file.Find(nil, lookup.Key(stampName)); len(stamps) != 1 || string(stamps[0]) != stampOf(size, modified) {
		_ = file.Close()
		return nil
	}
	return file
}

func (s *Store) skimmed() bool { return s.index != nil && s.index.lookup != nil }

// openSkimmed makes do with an index that could not catch up, as a caller of Sync would.
func (s *Store) openSkimmed(ctx context.Context) (*database, error) {
	if err := s.Sync(ctx); s.skimmed() || s.index == nil {
		return nil, cmp.Or(err, errors.New("the index could not be opened"))
	}
	return s.index, nil
}

// indexed returns the state, which only an open index has.
func (s *Store) indexed() *state {
	if s.skimmed() {
		_, _ = s.index.open() // the caller's next query fails too
	}
	return &s.state
}

// lookUp returns the values of a key, unless only the index can tell.
// They last until its next query.
func (s *Store) lookUp(key uint64) (values [][]byte, ok bool) {
	if !s.skimmed() {
		return nil, false
	}
	values, err := s.index.lookup.Find(nil, key)
	s.lookupDue = s.lookupDue || err != nil
	return values, err == nil
}

// Finished reports whether the look-up file shows that WhenChanged has nothing to do.
func (s *Store) Finished(key, stamp string) bool {
	values, _ := s.lookUp(lookup.Key(metaName + key))
	finished := len(values) == 1 && string(values[0]) == stamp
	s.lookupDue = s.lookupDue || s.skimmed() && !finished
	return finished
}

// eachTriggered visits the rows of one trigger. A body lasts until visit returns
// or queries. A query may unmap the look-up file, and the index then gives all rows anew.
func (s *Store) eachTriggered(name string, visit func(row uint32, body []byte) error) error {
	if values, ok := s.lookUp(lookup.Key(triggerName + name)); ok && !strings.HasPrefix(name, overriding) {
		for ; len(values) > 0 && s.skimmed(); values = values[1:] {
			if err := visit(binary.LittleEndian.Uint32(values[0]), values[0][rowSize:]); err != nil {
				return err
			}
		}
		if len(values) == 0 {
			return nil
		}
	}
	var row uint32
	var body sql.RawBytes
	return s.index.each("SELECT lesson, body FROM triggers WHERE name = ?", []any{name}, []any{&row, &body}, func() error { return visit(row, body) })
}

func (s *Store) cuedInLookup(keys []cue.Key) (found []Candidate, _ bool) {
	for _, key := range keys {
		values, ok := s.lookUp(uint64(key))
		if !ok {
			return nil, false
		}
		for _, value := range values {
			found = append(found, Candidate{key, binary.LittleEndian.Uint32(value), string(value[rowSize:])})
		}
	}
	return found, s.skimmed()
}

// ActiveLessons counts the lessons that can be recalled.
func (s *Store) ActiveLessons() int {
	if values, _ := s.lookUp(lookup.Key(activeName)); len(values) == 1 {
		return int(binary.LittleEndian.Uint32(values[0]))
	}
	return s.indexed().Lessons.Texts
}
