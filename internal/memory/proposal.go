package memory

import (
	"cmp"
	"encoding/json"
	"reflect"

	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Proposal is a proposal as the memory takes it, from any source. Only its
// Text is required: Propose works out the fields that are left empty.
type Proposal struct {
	lesson.Lesson
	Intensity float64
	// Message is all that the user said, and Action the call that it answered.
	Message string
	Action  lesson.Action
	// Origin identifies an imported item, and Original is that item, redacted.
	Origin   string
	Original json.RawMessage
	// Counted marks a proposal whose evidence a lesson already has, if the
	// lesson exists. It is then cited, and adds nothing.
	Counted bool
	// Everywhere sends it to the user's store.
	Everywhere bool
	// SameAs is the id of a lesson that says the same, and Rewords gives that
	// lesson this wording. Replaces lists those that the proposal overrules.
	// With no Text they are retracted or, with SameAs, merged into that lesson.
	SameAs   string
	Rewords  bool
	Replaces []string
	// Supplants is a lesson that was made of the same words, and now is needless.
	Supplants string
	// KeepsGuard leaves the guard of the lesson that it repeats as it is.
	KeepsGuard bool
	// Compared lists the lessons that its author has seen, and holds to be others.
	Compared []string
	// Messages are the quoted ones. Those that the log lacks join it as evidence.
	Messages []lesson.Feedback

	proposed bool
}

// byModel reports whether a model put the user's words into this proposal.
func (said Proposal) byModel() bool {
	return said.Source == lesson.FromUser && (said.WordedBy == lesson.ByAgent || said.WordedBy == lesson.ByReflection)
}

// Propose labels a proposal and finds its guard. It reads no store, so that
// callers can do it before they take a lock.
func (m *Memory) Propose(said Proposal) Proposal {
	if said.proposed {
		return said
	}
	said.Lesson, said.proposed = m.fill(said), true
	if said.Guard == nil && said.Source != lesson.FromTeam && !said.byModel() && said.Text != "" {
		said.Guard = compiled(said)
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

// sameInEffect reports whether two states of a lesson tell and enforce the same.
func sameInEffect(a, b lesson.Lesson) bool {
	return a.Text == b.Text && a.Status == b.Status && reflect.DeepEqual(a.Guard, b.Guard) && reflect.DeepEqual(a.Cues, b.Cues)
}
