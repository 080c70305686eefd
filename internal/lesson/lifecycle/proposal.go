package lifecycle

import (
	"encoding/json"
	"slices"

	"rlhf/internal/lesson"
)

// Proposal is a change to the memory, from any source, with its lesson filled in.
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
	// Complete is set once its lesson has labels, dates and any guard.
	Complete bool
}

// ByModel reports whether a model put the user's words into this proposal.
func (p Proposal) ByModel() bool {
	return p.Source == lesson.FromUser && (p.WordedBy == lesson.ByAgent || p.WordedBy == lesson.ByReflection)
}

// compared is the proposal's lesson, apart from all that its author has judged.
func (p Proposal) compared() lesson.Lesson {
	p.Apart = slices.Concat(p.Apart, p.Compared, p.Replaces)
	return p.Lesson
}

// Change says what became of a proposal.
type Change string

// The changes.
const (
	Created    Change = "created"
	Merged     Change = "merged"
	Superseded Change = "superseded"
	// Retracted is that of a proposal that only takes lessons out of use.
	Retracted Change = "retracted"
	// Suspended is that of words which may take a rule back: its guard waits for the user.
	Suspended Change = "suspended"
	// Updated is that of a proposal which adds no evidence, but a wording, cues or a guard.
	Updated Change = "updated"
	// Held is that of a proposal which waits for the user's review.
	Held Change = "pending"
)

// Outcome is the result of one proposal.
type Outcome struct {
	Action Change
	// Lesson is the one that was created or reinforced.
	Lesson lesson.Lesson
	// Replaced lists the lessons that it superseded or retracted, and Absorbed
	// those that were merged into it.
	Replaced, Absorbed []lesson.Lesson
	Guards             []GuardChange
	// Everywhere is set if the lesson is in the user's store.
	Everywhere bool
	// Idle is set if nothing changed.
	Idle bool
}

// VouchedFor reports whether a person stands behind a lesson, whoever worded it.
func VouchedFor(l lesson.Lesson) bool {
	return l.Source != lesson.FromAgent || l.Reviewed || l.Pinned || l.Enforced()
}
