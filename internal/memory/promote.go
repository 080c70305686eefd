package memory

import (
	"context"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Promote moves a project's lesson to the user's store, where it holds in
// every project. The feedback behind it stays with the project.
func (m *Memory) Promote(ctx context.Context, prefix string) (Entry, error) {
	holder, l, err := m.Find(prefix)
	user := m.User
	switch {
	case err != nil:
		return Entry{}, err
	case user == nil:
		return Entry{}, ErrNoUserFolder
	case holder == user:
		return user.Entry(l), nil
	case holder != m.Own:
		return Entry{}, fmt.Errorf("lesson %s is the team's; teach it with `rlhf learn --user` to have it everywhere", l.ID)
	case l.Status != lesson.Active:
		return Entry{}, notInUse(l)
	}
	outcome := Outcome{Lesson: l}
	outcome.Lesson.Reviewed, outcome.Lesson.LastSeen = true, m.Now()
	err = m.Own.Update(ctx, func(tx *store.Tx) (err error) {
		outcome, err = m.Own.moveToUser(tx, outcome, nil)
		return err
	})
	return user.Entry(outcome.Lesson), err
}

// moveToUser makes the copy first, so that a crash leaves two lessons and not none.
func (s *Store) moveToUser(tx *store.Tx, here Outcome, replaces []string) (there Outcome, err error) {
	said := Proposal{Lesson: here.Lesson, Replaces: replaces, proposed: true}
	said.Feedback, said.Apart, said.Overrides = nil, nil, nil
	err = s.alongside(tx, s.mem.User, func(tx *store.Tx) (err error) {
		there, err = s.mem.User.Apply(tx, said)
		return err
	})
	if err == nil {
		_, err = tx.Record(lesson.Event{Op: lesson.OpPromoted, At: s.Now(), ID: here.Lesson.ID})
	}
	if there.Everywhere, there.Replaced = true, append(there.Replaced, here.Replaced...); len(there.Replaced) > 0 {
		there.Action = Superseded
	}
	return there, err
}

// overridden lists the user's and the team's lessons that a project's new one contradicts.
// They hold elsewhere, so they are set aside here and not superseded.
// A session's lesson likewise sets aside only what it names.
func (s *Store) overridden(said Proposal) (ids []string, err error) {
	l := said.Lesson
	l.Apart = slices.Concat(l.Apart, said.Compared, said.Replaces)
	for _, id := range said.Replaces {
		if holder, _, err := s.view().Find(id); err == nil && (holder != s || l.Session != "") {
			ids = append(ids, id)
		}
	}
	for _, holder := range s.view().Stores() {
		if holder == s || l.Source == lesson.FromAgent {
			continue
		}
		_, opposed, err := holder.Relatives(l)
		if err != nil {
			return nil, err
		}
		for _, other := range opposed {
			ids = append(ids, other.ID)
		}
	}
	return ids, nil
}
