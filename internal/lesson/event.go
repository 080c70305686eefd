package lesson

import (
	"encoding/json"
	"slices"
	"time"
)

// Op says what happened to a lesson.
type Op string

// The journal's operations.
const (
	OpCreated    Op = "created"
	OpReinforced Op = "reinforced"
	OpEdited     Op = "edited"
	OpPinned     Op = "pinned"
	OpUnpinned   Op = "unpinned"
	OpArchived   Op = "archived"
	OpForgotten  Op = "forgotten"
	OpRestored   Op = "restored"
	OpSuperseded Op = "superseded"
	OpMerged     Op = "merged"
	OpReviewed   Op = "reviewed"
	OpPromoted   Op = "promoted"
	// OpProven says that a lesson was often recalled without a repeat.
	OpProven Op = "proven"
	// OpGuarded replaces a lesson's guard, or removes it.
	OpGuarded   Op = "guarded"
	OpAccepted  Op = "accepted"
	OpWithdrawn Op = "withdrawn"
	// OpApproved ends the wait of a pending lesson. Its Successor is what came of it.
	OpApproved Op = "approved"
	// OpRetracted takes a reinforcement back.
	OpRetracted Op = "retracted"
	// OpReverted goes with a retraction. Its Lesson has the wording, cues and
	// dates that the reinforcement had changed, as they were before.
	OpReverted Op = "reverted"
	// OpUnhelpful adds a Mark, or with Undone takes it back.
	OpUnhelpful Op = "unhelpful"
	// OpDismissed says that some words were not feedback. Its ID is that of
	// the feedback, not of a lesson.
	OpDismissed Op = "dismissed"
)

// Event is one line of the journal. It records a decision, never the need for
// one, so that replay gives the same lessons in every release.
type Event struct {
	Version int       `json:"v"`
	Op      Op        `json:"op"`
	At      time.Time `json:"at"`
	ID      string    `json:"id"`
	// Lesson is the whole lesson, on creation and on reversion.
	Lesson *Lesson `json:"lesson,omitempty"`
	// Restated is the new evidence, on reinforcement.
	Restated *Restatement `json:"restated,omitempty"`
	Edit     *Edit        `json:"edit,omitempty"`
	// QuietSessions is how many a proven lesson has had.
	QuietSessions int    `json:"chances,omitempty"`
	Guard         *Guard `json:"guard,omitempty"`
	Mark          *Mark  `json:"mark,omitempty"`
	// Follows marks a guard that results from the reinforcement just before it.
	Follows bool `json:"follows,omitempty"`
	// Undone marks a review, a dismissal or a mark that takes the one before it back.
	Undone bool `json:"undone,omitempty"`
	// Session is set where a lesson is restored for that session alone.
	Session string `json:"session,omitempty"`
	// Successor is the lesson that supersedes or absorbs this one.
	Successor string `json:"successor,omitempty"`
	// Feedback and Origin name what the event was made from, so that it is
	// not learned from twice. Original is the imported record itself.
	Feedback []string        `json:"feedback,omitempty"`
	Origin   string          `json:"origin,omitempty"`
	Original json.RawMessage `json:"original,omitempty"`
}

// Restatement is a lesson said again, perhaps in other words.
type Restatement struct {
	Draft
	Source Source    `json:"source"`
	Weight float64   `json:"weight"`
	Count  int       `json:"count"`
	At     time.Time `json:"at"`
	// Lesson is set when the words were a lesson of their own until now.
	Lesson string `json:"lesson,omitempty"`
	// Firmer marks words that ask for more than the lesson's, and take their place.
	Firmer bool `json:"firmer,omitempty"`

	WordedBy Author   `json:"worded_by,omitempty"`
	Quotes   []string `json:"quotes,omitempty"`
	Cues     *Cues    `json:"cues,omitempty"`
}

// Edit lists the fields to change; the others stay.
type Edit struct {
	Text     *string   `json:"text,omitempty"`
	Type     *Type     `json:"type,omitempty"`
	Scene    *string   `json:"scene,omitempty"`
	Tags     *[]string `json:"tags,omitempty"`
	Severity *Severity `json:"severity,omitempty"`
	Standing *bool     `json:"standing,omitempty"`
	Within   *[]string `json:"within,omitempty"`
	Quotes   *[]string `json:"quotes,omitempty"`
	Cues     *Cues     `json:"cues,omitempty"`
	// Stops and Passes are the guard's examples. The journal has them in the guard that results.
	Stops  *[]Example `json:"-"`
	Passes *[]Example `json:"-"`
	// Overrides is set where an edit is taken back.
	Overrides *[]string `json:"overrides,omitempty"`
	// WordedBy goes with Text. It is empty where the user edits.
	WordedBy Author `json:"worded_by,omitempty"`
	// Anew marks a Text that says something else, so that what went wrong and
	// what the old words overrode no longer apply.
	Anew bool `json:"anew,omitempty"`
}

// Replacing returns a list for an Edit. A nil one would be written as null,
// which replay reads as no change.
func Replacing(list []string) *[]string { return new(append([]string{}, list...)) }

// maxCited bounds a lesson's size however often it is restated. The journal
// keeps every citation.
const maxCited = 50

// Apply changes the lesson as the event says. An operation that this release
// does not know changes nothing.
func (l *Lesson) Apply(ev Event) {
	switch ev.Op {
	case OpCreated:
		if ev.Lesson != nil {
			*l = *ev.Lesson
			l.ID = ev.ID
			// A log may have been edited or imported.
			if l.Status == Pending && l.Request == nil {
				l.Request = &Request{Why: "it arrived as pending"}
			}
		}
	case OpReinforced:
		if ev.Restated != nil {
			l.reinforce(*ev.Restated)
		}
	case OpEdited:
		if ev.Edit != nil {
			l.edit(*ev.Edit, ev.At)
		}
	case OpPinned:
		l.Pinned = true
	case OpUnpinned:
		l.Pinned, l.FadesFrom, l.QuietSessions = false, ev.At, 0
	case OpArchived:
		l.Status = Archived
	case OpForgotten:
		l.Status = Forgotten
	case OpRestored:
		if l.Successor != "" {
			l.Apart = append(slices.Clone(l.Apart), l.Successor)
		}
		l.Status, l.Successor, l.EndedAt, l.FadesFrom = Active, "", time.Time{}, ev.At
		l.QuietSessions, l.Session = 0, ev.Session
		if l.Request != nil {
			l.Status, l.ApprovedBy = Pending, ""
		} else if l.Session != "" {
			l.Status = ForSession
		}
	case OpSuperseded:
		l.Status, l.Successor, l.EndedAt = Superseded, ev.Successor, ev.At
	case OpMerged:
		l.Status, l.Successor, l.EndedAt = Merged, ev.Successor, ev.At
	case OpGuarded:
		l.Guard = ev.Guard
	case OpAccepted:
		l.Status = Active
	case OpApproved:
		l.Status, l.Successor, l.EndedAt, l.ApprovedBy = Approved, ev.Successor, ev.At, FromUser
	case OpWithdrawn:
		l.Status = Withdrawn
	case OpReviewed:
		l.Reviewed = !ev.Undone
	case OpPromoted:
		l.Status = Promoted
	case OpUnhelpful:
		if ev.Mark != nil {
			l.mark(*ev.Mark, ev.Undone)
		}
	case OpProven:
		l.QuietSessions = ev.QuietSessions
	case OpReverted:
		if was := ev.Lesson; was != nil {
			l.Draft, l.Source, l.WordedBy, l.Quotes, l.Cues = was.Draft, was.Source, was.WordedBy, was.Quotes, was.Cues
			l.FirstSeen, l.LastSeen, l.FadesFrom = was.FirstSeen, was.LastSeen, was.FadesFrom
		}
	case OpRetracted:
		l.retract(ev)
		return
	}
	l.cite(ev.Feedback)
}

func (l *Lesson) retract(ev Event) {
	if ev.Restated != nil {
		l.Evidence = max(1, l.Evidence-ev.Restated.Count)
		l.weaken(ev.Restated.Weight)
		l.Quotes = slices.DeleteFunc(slices.Clone(l.Quotes), func(quote string) bool { return slices.Contains(ev.Restated.Quotes, quote) })
	}
	l.Feedback = slices.DeleteFunc(l.Feedback, func(id string) bool { return slices.Contains(ev.Feedback, id) })
}

func (l *Lesson) reinforce(again Restatement) {
	l.Quotes, l.Cues = Joined(l.Quotes, again.Quotes), l.Cues.With(again.Cues)
	if again.Count == 0 {
		return
	}
	// The user's own words take the place of an agent's, or of milder ones.
	if (l.Source == FromAgent || again.Firmer) && again.Source == FromUser {
		l.Text, l.Mistake, l.Source, l.WordedBy = again.Text, again.Mistake, FromUser, again.WordedBy
	}
	l.Evidence += again.Count
	l.Standing = l.Standing || again.Standing
	if again.At.After(l.LastSeen) {
		l.LastSeen, l.QuietSessions = again.At, 0
	}
	if again.At.Before(l.FirstSeen) {
		l.FirstSeen = again.At
	}
	l.strengthen(again.Weight, again.At)
}

func (l *Lesson) edit(e Edit, at time.Time) {
	if e.Standing != nil && l.Standing && !*e.Standing {
		l.FadesFrom = at
	}
	if e.Text != nil {
		l.Text, l.WordedBy = *e.Text, e.WordedBy
	}
	if e.Anew {
		l.Mistake, l.Overrides = "", nil
	}
	if e.Cues != nil {
		l.Cues = e.Cues.With(nil)
	}
	setList(&l.Within, e.Within)
	setList(&l.Quotes, e.Quotes)
	setList(&l.Overrides, e.Overrides)
	set(&l.Type, e.Type)
	set(&l.Scene, e.Scene)
	set(&l.Tags, e.Tags)
	set(&l.Severity, e.Severity)
	set(&l.Standing, e.Standing)
}

func (l *Lesson) cite(ids []string) {
	for _, id := range ids {
		if !slices.Contains(l.Feedback, id) {
			l.Feedback = append(l.Feedback, id)
		}
	}
	if extra := len(l.Feedback) - maxCited; extra > 0 {
		l.Feedback = slices.Delete(l.Feedback, 1, 1+extra)
	}
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// setList leaves an emptied list nil, as it is when read from the index.
func setList(field, value *[]string) {
	if value != nil {
		*field = append([]string(nil), *value...)
	}
}

// Restated returns the lesson as evidence for another.
func (l Lesson) Restated() *Restatement {
	return &Restatement{
		Draft: l.Draft, Source: l.Source, Weight: l.Strength, Count: l.Evidence, At: l.LastSeen,
		WordedBy: l.WordedBy, Quotes: l.Quotes, Cues: l.Cues,
	}
}
