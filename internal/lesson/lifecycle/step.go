// Package lifecycle holds the rules by which lessons and their guards are
// learned, edited, merged, superseded, undone, forgotten, restored and promoted.
// It does no I/O: it reads Ledgers, and records its decisions in them as events.
package lifecycle

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"rlhf/internal/lesson"
)

// A Ledger is one store of lessons.
type Ledger interface {
	// Lesson returns lesson.ErrNotFound for an id that it lacks.
	Lesson(id string) (lesson.Lesson, error)
	History(id string) ([]lesson.Event, error)
	// Predecessors returns the lessons that this one has superseded or absorbed.
	Predecessors(id string) ([]lesson.Lesson, error)
	// Near returns the active lessons that share the most words with a text.
	Near(text string) ([]lesson.Lesson, error)
	// Guarded returns the lessons in force that have one of these GuardKeys.
	Guarded(keys ...string) ([]lesson.Lesson, error)
	// Overriding returns the lessons in force that have this id among their Overrides.
	Overriding(id string) ([]lesson.Lesson, error)
	// Lock runs work with no other writer. It may be called again from within.
	Lock(work func() error) error
	// Record needs the lock, and returns the lesson as it then is.
	Record(lesson.Event) (lesson.Lesson, error)
}

// A Reader understands words and commands.
type Reader interface {
	// Compile returns the guard in a text, or nil. The text may be part of a
	// message that answered an action.
	Compile(text, message string, action lesson.Action) *lesson.Guard
	// Compare reports whether two texts surely say the same, or the opposite.
	Compare(older, newer string) (same, opposite bool)
	// Forbids and Allows report whether a text surely does so to what a guard stops.
	Forbids(text string, g lesson.Guard) bool
	Allows(text string, g lesson.Guard) bool
	// Stops reports whether a guard stops a command, whatever has run before.
	Stops(g lesson.Guard, command string) bool
	// Prove names an example or alternative of its own that a guard gets wrong.
	Prove(g lesson.Guard) error
}

// A Step is one decision over the stores. Use each for one call of a method
// that writes. After an error it reads and records nothing more, and the caller
// must drop what the locked ledger has recorded.
type Step struct {
	// Project, Team and User are in the order in which one overrides the next,
	// which is also the order of locking. Any of them may be nil.
	Project, Team, User Ledger
	Reader
	// Session is the SessionHash of the session whose own lessons hold too.
	Session string
	Now     time.Time

	err     error
	watched []*watched
}

// A stored lesson knows its ledger.
type stored struct {
	lesson.Lesson
	in Ledger
}

func (s *Step) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *Step) ledgers() []Ledger {
	return slices.DeleteFunc([]Ledger{s.Project, s.Team, s.User}, func(in Ledger) bool { return in == nil })
}

func (s *Step) get(in Ledger, id string) (stored, bool) {
	if s.err != nil || id == "" {
		return stored{in: in}, false
	}
	l, err := in.Lesson(id)
	if !errors.Is(err, lesson.ErrNotFound) {
		s.fail(err)
	}
	return stored{l, in}, err == nil
}

// current reads a lesson again.
func (s *Step) current(l stored) stored {
	l, _ = s.get(l.in, l.ID)
	return l
}

// find looks in every ledger, and prefers a lesson that is in use.
func (s *Step) find(id string) (best stored, found bool) {
	for _, in := range s.ledgers() {
		if l, ok := s.get(in, id); ok && (!found || Outranks(l.Lesson, best.Lesson)) {
			best, found = l, true
		}
	}
	return best, found
}

// Outranks reports whether an id means this lesson, rather than its namesake in a nearer store.
func Outranks(l, nearer lesson.Lesson) bool {
	return nearer.Status == lesson.Promoted || nearer.Status != lesson.Active && l.Status == lesson.Active
}

// from takes the result of one of a ledger's queries.
func (s *Step) from(in Ledger) func([]lesson.Lesson, error) []stored {
	return func(lessons []lesson.Lesson, err error) (all []stored) {
		s.fail(err)
		for _, l := range lessons {
			all = append(all, stored{l, in})
		}
		return all
	}
}

func (s *Step) history(l stored) []lesson.Event {
	events, err := l.in.History(l.ID)
	s.fail(err)
	return events
}

// record is the only way to write, so that no change to a guard goes unseen.
func (s *Step) record(l stored, ev lesson.Event) stored {
	ev.At, ev.ID = s.Now, l.ID
	s.watch(l.in, ev)
	if s.err == nil {
		l.Lesson, s.err = l.in.Record(ev)
	}
	return l
}

func (s *Step) locked(in Ledger, work func()) {
	if s.err == nil {
		s.fail(in.Lock(func() error { work(); return s.err }))
	}
}

// Result is what a step that was aimed at one lesson leaves.
type Result struct {
	Lesson lesson.Lesson
	In     Ledger
	Guards []GuardChange
}

// change runs work on a lesson as it is once the lock is held.
func (s *Step) change(in Ledger, id string, work func(l stored) stored) (result Result, _ error) {
	s.locked(in, func() {
		l, err := in.Lesson(id)
		if s.fail(err); err == nil {
			changed := work(stored{l, in})
			result = Result{s.current(changed).Lesson, changed.in, s.guardChanges()}
		}
	})
	return result, s.err
}
