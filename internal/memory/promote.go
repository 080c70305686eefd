package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/store"
)

// Promote moves a project's lesson to the user's store, where it holds in
// every project. The feedback behind it stays with the project.
func (s *Service) Promote(ctx context.Context, prefix string) (Entry, error) {
	holder, l, err := s.find(prefix)
	user, userErr := s.Everywhere()
	switch {
	case err != nil || userErr != nil:
		return Entry{}, errors.Join(err, userErr)
	case holder == user:
		return user.entry(l), nil
	case holder != s:
		return Entry{}, fmt.Errorf("lesson %s is the team's; teach it with `rlhf learn --user` to have it everywhere", l.ID)
	case l.Status != lesson.Active:
		return Entry{}, notInUse(l)
	}
	outcome := Outcome{Lesson: l}
	outcome.Lesson.Reviewed, outcome.Lesson.LastSeen = true, s.Now()
	err = s.store.Update(ctx, func(tx *store.Tx) (err error) {
		outcome, err = s.moveToUser(tx, outcome, nil)
		return err
	})
	return user.entry(outcome.Lesson), err
}

// moveToUser makes the copy first, so that a crash leaves two lessons and not none.
func (s *Service) moveToUser(tx *store.Tx, here Outcome, replaces []string) (there Outcome, err error) {
	said := Statement{Lesson: here.Lesson, Replaces: replaces, proposed: true}
	said.Feedback, said.Apart, said.Overrides = nil, nil, nil
	err = s.alongside(tx, s.user, func(tx *store.Tx) (err error) {
		there, err = s.user.adopt(tx, said)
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

// Suggestion is a lesson that other projects have learned too.
type Suggestion struct {
	Entry
	Projects []string `json:"also_in"`
}

// Comparing costs an open store for each project and a search for each lesson.
const (
	comparedProjects = 12
	comparedLessons  = 200
)

// Suggestions returns the lessons that seem to hold everywhere.
func (s *Service) Suggestions() ([]Suggestion, error) {
	lessons, err := s.store.MostSalient("", comparedLessons)
	return s.AlsoLearned(lessons...), err
}

// AlsoLearned returns those of the lessons that another project has too.
func (s *Service) AlsoLearned(lessons ...lesson.Lesson) []Suggestion {
	projects := make([][]string, len(lessons))
	for _, root := range project.Known(comparedProjects) {
		other := *s
		other.vectors = nil
		// Another project's faults are no concern of this one.
		if root == s.Project.Root || other.openStore(ownStoreOf(project.Project{Root: root})) != nil || other.store.Glance() != nil {
			continue
		}
		for i, l := range lessons {
			l.ID = ""
			if same, _, _ := other.relatives(l); same != nil {
				projects[i] = append(projects[i], root)
			}
		}
		_ = errors.Join(other.store.Close(), other.closeVectors())
	}
	suggestions := []Suggestion{}
	for i, l := range lessons {
		if len(projects[i]) > 0 {
			suggestions = append(suggestions, Suggestion{s.entry(l), projects[i]})
		}
	}
	return suggestions
}

// overridden lists the user's and the team's lessons that a project's new one contradicts.
// They hold elsewhere, so they are set aside here and not superseded.
// A session's lesson likewise sets aside only what it names.
func (s *Service) overridden(said Statement) (ids []string, err error) {
	l := said.Lesson
	l.Apart = slices.Concat(l.Apart, said.Compared, said.Replaces)
	for _, id := range said.Replaces {
		if holder, _, err := s.find(id); err == nil && (holder != s || l.Session != "") {
			ids = append(ids, id)
		}
	}
	for _, holder := range s.readable() {
		if holder == s || l.Source == lesson.FromAgent {
			continue
		}
		_, opposed, err := holder.relatives(l)
		if err != nil {
			return nil, err
		}
		for _, other := range opposed {
			ids = append(ids, other.ID)
		}
	}
	return ids, nil
}

// WithoutOverridden drops the lessons that another of them overrides.
func WithoutOverridden(lessons []lesson.Lesson) []lesson.Lesson {
	var overridden []string
	for _, l := range lessons {
		overridden = append(overridden, l.Overrides...)
	}
	return slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return slices.Contains(overridden, l.ID) })
}
