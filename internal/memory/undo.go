package memory

import (
	"context"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Undone says what Undo reversed.
type Undone struct {
	// Op is the operation that was reversed.
	Op     lesson.Op `json:"undone"`
	Lesson Entry     `json:"lesson"`
	// Freed are the lessons that are in use again, or on their own.
	Freed []Entry `json:"freed"`
}

// Undo reverses the latest merge or supersession that a lesson took part in.
// The lessons concerned are kept apart from then on.
func (m *Memory) Undo(ctx context.Context, prefix string) (Undone, error) {
	undone := Undone{Freed: []Entry{}}
	entry, err := m.change(ctx, prefix, func(holder *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		op, freed, err := holder.undo(tx, l)
		if err != nil {
			return l, err
		}
		undone.Op = op
		for _, each := range freed {
			undone.Freed = append(undone.Freed, holder.Entry(each))
		}
		return tx.Lesson(l.ID)
	})
	undone.Lesson = entry
	return undone, err
}

func (s *Store) undo(tx *store.Tx, l lesson.Lesson) (lesson.Op, []lesson.Lesson, error) {
	losers := []lesson.Lesson{l}
	if l.Successor == "" {
		history, historyErr := tx.History(l.ID)
		predecessors, err := tx.Predecessors(l.ID)
		if historyErr != nil {
			return "", nil, historyErr
		} else if err != nil {
			return "", nil, err
		}
		losers = latest(predecessors)
		if said, ok := lastReinforcement(history, ""); ok && (len(losers) == 0 || said.At.After(losers[0].EndedAt)) {
			freed, err := s.split(tx, l, said)
			return lesson.OpMerged, freed, err
		}
	}
	if len(losers) == 0 {
		return "", nil, fmt.Errorf("lesson %s has neither merged with another nor replaced one; to drop it, run `rlhf forget %[1]s`", l.ID)
	}
	op := lesson.Op(losers[0].Status)
	for i, loser := range losers {
		var err error
		if losers[i], err = s.free(tx, loser); err != nil {
			return "", nil, err
		}
	}
	return op, losers, nil
}

// latest returns the lessons that were taken out of use last, at one stroke.
func latest(lessons []lesson.Lesson) []lesson.Lesson {
	if len(lessons) == 0 {
		return nil
	}
	last := slices.MaxFunc(lessons, func(a, b lesson.Lesson) int { return a.EndedAt.Compare(b.EndedAt) }).EndedAt
	return slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return l.EndedAt.Before(last) })
}

// lastReinforcement finds the latest one that still stands: that which
// absorbed a given lesson, or with "" one that absorbed none.
func lastReinforcement(history []lesson.Event, absorbed string) (lesson.Event, bool) {
	retracted := 0
	for _, ev := range slices.Backward(history) {
		switch {
		case ev.Restated == nil || ev.Restated.Count == 0 || ev.Restated.Lesson != absorbed:
		case ev.Op == lesson.OpRetracted:
			retracted++
		case retracted == 0:
			return ev, true
		default:
			retracted--
		}
	}
	return lesson.Event{}, false
}

func (s *Store) retract(tx *store.Tx, reinforcement lesson.Event) error {
	reinforcement.Op, reinforcement.At = lesson.OpRetracted, s.Now()
	reinforcement.Origin, reinforcement.Original = "", nil
	_, err := tx.Record(reinforcement)
	return err
}

// split makes a lesson of a wording that was taken as evidence for another.
func (s *Store) split(tx *store.Tx, l lesson.Lesson, reinforcement lesson.Event) ([]lesson.Lesson, error) {
	again := reinforcement.Restated
	if err := s.retract(tx, reinforcement); err != nil || lesson.Canonical(again.Text) == lesson.Canonical(l.Text) {
		return nil, err
	}
	// The guard may have gained checks from the words that now leave.
	if _, err := s.recompile(tx, l); err != nil {
		return nil, err
	}
	said := Proposal{Lesson: lesson.Lesson{
		Draft: again.Draft, Source: again.Source, Strength: again.Weight, Evidence: again.Count, LastSeen: again.At,
		Feedback: reinforcement.Feedback, Apart: []string{l.ID},
	}}
	outcome, err := s.Apply(tx, said)
	return []lesson.Lesson{outcome.Lesson}, err
}

// free puts a merged or superseded lesson back beside its successor.
func (s *Store) free(tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
	if l.Status == lesson.Merged {
		history, err := tx.History(l.Successor)
		if reinforcement, ok := lastReinforcement(history, l.ID); ok {
			err = s.retract(tx, reinforcement)
		}
		if err != nil {
			return l, err
		}
	}
	return tx.Record(lesson.Event{Op: lesson.OpRestored, At: s.Now(), ID: l.ID})
}

// Merge makes one lesson evidence for another, which keeps its wording.
func (m *Memory) Merge(ctx context.Context, prefix, intoPrefix string) (Entry, error) {
	other, into, err := m.Find(intoPrefix)
	if err != nil {
		return Entry{}, err
	}
	return m.change(ctx, prefix, func(holder *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if holder != other || l.ID == into.ID || l.Status != lesson.Active || into.Status != lesson.Active {
			return l, fmt.Errorf("%s and %s must be two lessons in use in the same store; see `rlhf list`", l.ID, into.ID)
		}
		if _, err := m.Own.absorb(tx, l, into.ID); err != nil {
			return l, err
		}
		return tx.Lesson(into.ID)
	})
}

func (s *Store) absorb(tx *store.Tx, l lesson.Lesson, into string) (lesson.Lesson, error) {
	again, now := l.Restated(), s.Now()
	again.Lesson = l.ID
	kept, err := tx.Record(lesson.Event{Op: lesson.OpReinforced, At: now, ID: into, Restated: again, Feedback: l.Feedback})
	if err == nil && l.Enforced() {
		_, err = s.guardAgain(tx, kept, Proposal{Lesson: lesson.Lesson{Guard: l.Guard}})
	}
	if err != nil {
		return l, err
	}
	return tx.Record(lesson.Event{Op: lesson.OpMerged, At: now, ID: l.ID, Successor: into})
}
