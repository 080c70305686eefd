package memory

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/store"
	"rlhf/internal/store/search"
)

// ledger shows a store to the life cycle. One that does not exist yet is empty.
type ledger struct{ *Store }

// step starts a decision over all the stores.
func (s *Store) step() *lifecycle.Step {
	m := s.mem
	step := &lifecycle.Step{Project: ledger{m.Own}, Reader: m.reader, Session: lesson.SessionHash(m.Session), Now: s.Now()}
	if m.User != nil {
		step.Team, step.User = ledger{m.Team}, ledger{m.User}
	}
	return step
}

// holding lets the life cycle write through a transaction while work runs.
func (s *Store) holding(tx *store.Tx, work func() error) error {
	s.tx = tx
	defer func() { s.tx = nil }()
	return work()
}

func (l ledger) Lock(work func() error) error {
	if l.tx != nil {
		return work()
	}
	return l.Update(context.Background(), func(tx *store.Tx) error { return l.holding(tx, work) })
}

func (l ledger) Record(ev lesson.Event) (lesson.Lesson, error) {
	if l.Scope == InProject && ev.Op == lesson.OpCreated {
		l.mem.MakeKnown()
	}
	return l.tx.Record(ev)
}

func (l ledger) Lesson(id string) (lesson.Lesson, error) {
	if !l.Readable() {
		return lesson.Lesson{}, lesson.ErrNotFound
	}
	return l.Store.Lesson(id)
}

func (l ledger) History(id string) ([]lesson.Event, error) {
	history, err := l.Store.History(id)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // the first transaction has yet to end
	}
	return history, err
}

func (l ledger) Near(text string) ([]lesson.Lesson, error) {
	if !l.Readable() {
		return nil, nil
	}
	return l.NearInWords(text)
}

func (l ledger) Guarded(keys ...string) (all []lesson.Lesson, _ error) {
	if !l.Readable() {
		return nil, nil
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		found, err := l.GuardedBy(key)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (l ledger) Overriding(id string) ([]lesson.Lesson, error) {
	if !l.Readable() {
		return nil, nil
	}
	return l.Store.Overriding(id)
}

// Repeats reports whether an active lesson of this store says the same as l.
func (s *Store) Repeats(l lesson.Lesson) bool { return s.step().Repeats(ledger{s}, l) }

// NearInWords returns the active lessons at the given rows, and then those
// that share the most words with a text.
func (s *Store) NearInWords(text string, rows ...uint32) (near []lesson.Lesson, err error) {
	const most = 8
	byWords, err := search.Nearest(s.Lessons(), text, most)
	if err != nil {
		return nil, err
	}
	rows = slices.Concat(rows, byWords)
	for i, row := range rows {
		l, err := s.LessonAt(row)
		// Garbage among the vectors can name a row that has no lesson.
		if err != nil && !errors.Is(err, lesson.ErrNotFound) {
			return nil, err
		}
		if l.Status == lesson.Active && !slices.Contains(rows[:i], row) {
			near = append(near, l)
		}
	}
	return near, nil
}
