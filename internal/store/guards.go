package store

import (
	"encoding/json"
	"errors"

	"rlhf/internal/lesson"
)

// saveTriggers lets a tool call load only the guards that could concern it.
// Each row has its own short copy, so that those of one trigger share a page or two.
func (tx *Tx) saveTriggers(before, after Row) error {
	for _, name := range triggersOf(before.Lesson) {
		if err := tx.index.exec("DELETE FROM triggers WHERE name = ? AND lesson = ?", name, before.Row); err != nil {
			return err
		}
	}
	for _, name := range triggersOf(after.Lesson) {
		body, err := json.Marshal(guarded{after.ID, after.Text, after.Guard, after.Session})
		if err == nil {
			err = tx.index.exec("INSERT OR IGNORE INTO triggers VALUES (?, ?, ?)", name, after.Row, string(body))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type guarded struct {
	ID, Text string
	Guard    *lesson.Guard
	Session  string `json:",omitempty"`
}

// limited is the pseudo-trigger of the lessons that hold in some folders only.
const limited = overriding + "/"

// Limited returns the lessons in force that hold in some folders only.
func (s *Store) Limited() ([]lesson.Lesson, error) { return s.GuardedBy(limited) }

// overriding starts the pseudo-trigger by which an overridden lesson is looked up.
const overriding = "!"

func triggersOf(l lesson.Lesson) (names []string) {
	if !l.InForce() {
		return nil
	}
	names = l.GuardKeys()
	if len(l.Within) > 0 {
		names = append(names, limited)
	}
	for _, id := range l.Overrides {
		names = append(names, overriding+id+l.Session)
	}
	return names
}

// Overriding returns the lessons that set this one aside, for good or in a session.
func (s *Store) Overriding(id string) ([]lesson.Lesson, error) {
	return s.lessons("row IN (SELECT lesson FROM triggers WHERE name >= ?1 AND name < ?1 || char(1114111))", overriding+id)
}

// GuardedBy returns the lessons in force that have this among their GuardKeys.
func (s *Store) GuardedBy(key string) ([]lesson.Lesson, error) {
	return s.lessons("row IN (SELECT lesson FROM triggers WHERE name = ?) ORDER BY row", key)
}

// Guarded returns the lessons in force that have a guard, in any state.
func (s *Store) Guarded() ([]lesson.Lesson, error) {
	return s.lessons("row IN (SELECT lesson FROM triggers WHERE substr(name, 1, 1) != ?) ORDER BY row", overriding)
}

// Triggered returns those of the Guarded lessons that have one of the triggers,
// with only their id, text, session and guard.
func (s *Store) Triggered(triggers ...string) ([]lesson.Lesson, error) {
	var rows []guarded
	if err := s.eachGuarded(triggers, func(g guarded) error { rows = append(rows, g); return nil }); err != nil {
		return nil, err
	}
	found := make([]lesson.Lesson, len(rows))
	for i, g := range rows {
		found[i] = g.lesson()
	}
	return found, nil
}

var errFound = errors.New("found")

// AnyTriggered reports whether one of the Triggered lessons is wanted, and reads no further.
func (s *Store) AnyTriggered(wanted func(lesson.Lesson) bool, triggers ...string) (bool, error) {
	err := s.eachGuarded(triggers, func(g guarded) error {
		if wanted(g.lesson()) {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

func (g guarded) lesson() lesson.Lesson {
	return lesson.Lesson{ID: g.ID, Draft: lesson.Draft{Text: g.Text}, Status: lesson.Active, Guard: g.Guard, Session: g.Session}
}

func (s *Store) eachGuarded(triggers []string, visit func(guarded) error) error {
	seen := map[uint32]bool{}
	for _, name := range triggers {
		err := s.eachTriggered(name, func(row uint32, body []byte) error {
			if seen[row] {
				return nil
			}
			g, err := decodeGuarded(string(body))
			if err != nil {
				return s.index.damaged(err)
			}
			if seen[row] = true; g.Guard == nil {
				return nil
			}
			return visit(g)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
