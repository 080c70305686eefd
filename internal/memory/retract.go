package memory

import (
	"slices"
	"strings"
	"time"

	"rlhf/internal/detect"
	"rlhf/internal/detect/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/guard/compile"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// A withdrawal is what some words do to the lessons that they take back.
type withdrawal struct {
	// retracted lessons go out of use; suspended ones stay, with their guard off.
	retracted, suspended []string
}

// freshFor is how long after it was said "the jest thing" still means a lesson.
const freshFor = time.Hour

// withdrawn works out which lessons a message takes back. One that its words
// single out is retracted, and any other that they may mean is suspended.
func (s *Service) withdrawn(feedback lesson.Feedback) (w withdrawal, err error) {
	var doubtful []lesson.Lesson
	for _, draft := range feedback.Drafts {
		if !isTakenBack(draft) {
			continue
		}
		r, ok := detect.ReadRetraction(draft.Text)
		if !ok {
			continue
		}
		meant, err := s.meantBy(r, feedback)
		if err != nil {
			return w, err
		}
		if len(meant) == 1 && !meant[0].Pinned && singlesOut(r, meant[0], feedback) {
			w.retracted = lesson.Joined(w.retracted, []string{meant[0].ID})
		} else {
			doubtful = append(doubtful, meant...)
		}
	}
	for _, l := range doubtful {
		if l.Enforced() && !slices.Contains(w.retracted, l.ID) {
			w.suspended = lesson.Joined(w.suspended, []string{l.ID})
		}
	}
	return w, nil
}

func singlesOut(r detect.Retraction, l lesson.Lesson, feedback lesson.Feedback) bool {
	const oneThought = 20
	switch {
	case r.Latest:
		return phrase.Read(feedback.Turn.Request).Len() <= oneThought
	case r.Vague:
		return feedback.At.Sub(l.LastSeen) < freshFor
	}
	return r.Sure
}

// meantBy returns the lessons in force that a retraction could be about.
func (s *Service) meantBy(r detect.Retraction, feedback lesson.Feedback) (meant []lesson.Lesson, err error) {
	query := strings.Join(r.Subject, " ")
	if r.Latest {
		query = feedback.Turn.Request
	}
	for _, holder := range s.readable() {
		candidates, err := holder.guardedOrNear(query)
		if err != nil {
			return nil, err
		}
		for _, l := range candidates {
			// Old words, from a transcript, take back nothing that was said since.
			holds := l.Status == lesson.Active || l.Status == lesson.ForSession && l.Session == lesson.SessionHash(feedback.Session)
			if holds && !l.LastSeen.After(feedback.At) && s.concerns(r, l, query) {
				meant = append(meant, l)
			}
		}
	}
	return meant, nil
}

func (s *Service) guardedOrNear(query string) ([]lesson.Lesson, error) {
	found, err := s.store.Guarded()
	if err != nil {
		return nil, err
	}
	near, err := s.nearInWords(query)
	return append(found, slices.DeleteFunc(near, func(l lesson.Lesson) bool { return l.Guard != nil })...), err
}

// concerns goes by a lesson's quotes and guard too, since a model may have
// worded its text.
func (s *Service) concerns(r detect.Retraction, l lesson.Lesson, query string) bool {
	if r.Allows != "" {
		return l.Guard != nil && compile.Lets(r.Allows, *l.Guard, s.Project.Worktree)
	}
	wordings := append([]string{l.Text}, l.Quotes...)
	if r.Latest {
		return slices.ContainsFunc(wordings, func(text string) bool { return strings.Contains(canonical(query), canonical(text)) })
	}
	if l.Guard != nil {
		wordings = append(wordings, guard.Describe(*l.Guard), l.Guard.Instead)
	}
	known := words.Terms(strings.Join(wordings, " "))
	wanted := words.Terms(query)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(known, term) })
}
