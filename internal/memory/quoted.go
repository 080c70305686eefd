package memory

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"

	"rlhf/internal/english/detect"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// NewFeedbackID names a message that its host gave no id.
func NewFeedbackID() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // never fails
	return "fb_" + hex.EncodeToString(random[:])
}

// answeredChars is how much of the agent's reply is kept beside a message.
const answeredChars = 200

// Quotable returns a message as a model may read and quote it: what the user
// typed, redacted, with the end of what it answers.
func (s *Service) Quotable(m lesson.Feedback) lesson.Feedback {
	m.At, m.Text, m.Turn = cmp.Or(m.At, s.Now()), detect.Typed(m.Text), s.withProjectPaths(m.Turn)
	if len(m.Text) > 2*lesson.MaxFeedbackChars {
		m.Text = detect.Voice(m.Text)
	}
	// The margin lets a secret at the cut be seen whole.
	m.Turn = lesson.Turn{Said: words.Tail(m.Turn.Said, 4*answeredChars), Actions: m.Turn.Actions[max(0, len(m.Turn.Actions)-1):], Interrupted: m.Turn.Interrupted}
	m = redact.Feedback(m)
	m.Turn.Said = words.Tail(words.OneLine(m.Turn.Said), answeredChars)
	for i, action := range m.Turn.Actions {
		m.Turn.Actions[i].Command = words.Clip(action.Command, answeredChars)
	}
	return m
}

// Logged returns the log's record of a message, if it has one.
func (s *Service) Logged(id string) (lesson.Feedback, bool, error) { return s.store.Feedback(id) }

// MadeFrom returns the project's lessons that cite a message, whatever their status.
func (s *Service) MadeFrom(id string) ([]lesson.Lesson, error) { return s.store.Citing(id) }

// Lookup returns a lesson and its history by an id or its prefix.
func (s *Service) Lookup(prefix string) (Entry, []lesson.Event, error) {
	holder, l, err := s.find(prefix)
	if err != nil {
		return Entry{}, nil, err
	}
	history, err := holder.store.History(l.ID)
	return holder.entry(l), history, err
}

// Dropped returns the lessons that were forgotten or replaced, in every store.
func (s *Service) Dropped() (dropped []lesson.Lesson, err error) {
	for _, holder := range s.readable() {
		for _, status := range []lesson.Status{lesson.Forgotten, lesson.Superseded} {
			lessons, err := holder.store.WithStatus(status)
			if err != nil {
				return nil, err
			}
			dropped = append(dropped, lessons...)
		}
	}
	return dropped, nil
}

// IsPurged reports whether a text stands where words were erased.
func IsPurged(text string) bool { return text == purged }
