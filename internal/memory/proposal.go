package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Propose labels a proposal and finds its guard. It reads no store, so that
// callers can do it before they take a lock.
func (m *Memory) Propose(said Proposal) Proposal {
	if said.Complete {
		return said
	}
	said.Lesson, said.Complete = m.fill(said), true
	if said.Guard == nil && said.Source != lesson.FromTeam && !said.ByModel() && said.Text != "" {
		if said.Guard = lifecycle.Compile(m.reader, said); said.Guard != nil && said.Guard.State == lesson.GuardOn && !said.Everywhere {
			said.Within = said.Guard.Within
		}
	}
	return said
}

// Clean makes a wording fit to store.
func Clean(draft lesson.Draft) lesson.Draft {
	draft = redact.Draft(draft)
	draft.Text = words.Clip(words.OneLine(draft.Text), lesson.MaxLessonChars)
	draft.Mistake = words.Clip(words.OneLine(draft.Mistake), lesson.MaxLessonChars)
	return draft
}

func (m *Memory) fill(said Proposal) lesson.Lesson {
	l := said.Lesson
	l.Draft = Clean(l.Draft)
	l.Signal = cmp.Or(l.Signal, lesson.None)
	l.Labels = m.label(l.Labels, l.Wording(), l.Signal)
	if l.Type == "" {
		// A rule is no mere fact, even without a telling word.
		if l.Type = m.Labels.Type(l.Text, l.Signal); l.Type == lesson.Fact && l.Standing {
			l.Type = lesson.Preference
		}
	}
	l.Source = cmp.Or(l.Source, lesson.FromUser)
	if l.Status == "" && l.Session != "" {
		l.Status = lesson.ForSession
	}
	l.Status = cmp.Or(l.Status, lesson.Active)
	l.Evidence, l.QuietSessions = max(1, l.Evidence), 0
	l.Strength = min(1, cmp.Or(l.Strength, lesson.Weight(l.Signal, said.Intensity, l.Standing)))
	if now := m.Now(); l.LastSeen.IsZero() || l.LastSeen.After(now) {
		l.LastSeen = now
	}
	l.FirstSeen = cmp.Or(l.FirstSeen, l.LastSeen)
	l.FadesFrom = cmp.Or(l.FadesFrom, l.LastSeen)
	return l
}

// answering completes a proposal that words some feedback.
func (m *Memory) answering(said Proposal) (Proposal, error) {
	for _, id := range said.Feedback {
		feedback, found, err := m.Own.Feedback(id)
		found = found || slices.ContainsFunc(said.Messages, func(m lesson.Feedback) bool { return m.ID == id })
		if err != nil || !found {
			return said, errors.Join(err, fmt.Errorf("this project has no feedback %q; check the id, or leave it out", id))
		}
		said.Signal = cmp.Or(said.Signal, feedback.Signal)
	}
	return said, nil
}
