// Package lesson holds the domain types and their rules. It does no I/O.
package lesson

import (
	"errors"
	"strings"
	"time"
)

// Limits on what is read and stored.
const (
	MaxLineBytes     = 32 << 20
	MaxLessonChars   = 2000
	MaxFeedbackChars = 8000
)

// FormatVersion is written as "v" in every record of the logs.
const FormatVersion = 1

// FrameTag names the element that wraps all text injected into an agent.
// Whatever is inside it is never learned again.
const FrameTag = "rlhf-notes"

// ErrNotFound reports an id that names no lesson.
var ErrNotFound = errors.New("no such lesson")

// Source says whose words a lesson is.
type Source string

// The sources.
const (
	FromUser   Source = "user"
	FromAgent  Source = "agent"
	FromImport Source = "import"
	FromTeam   Source = "team"
)

// Status says whether a lesson is in use and, if not, why.
type Status string

// The statuses. Only active lessons are recalled.
const (
	Active     Status = "active"
	Archived   Status = "archived"
	Superseded Status = "superseded"
	Merged     Status = "merged"
	Forgotten  Status = "forgotten"
	// Waiting, Known and Withdrawn are for what others offer: not yet accepted,
	// needing no copy in use (the user's own lesson, or settings), and retracted.
	Waiting   Status = "waiting"
	Known     Status = "known"
	Withdrawn Status = "withdrawn"
	// Promoted lessons have moved to the user's store.
	Promoted Status = "promoted"
	// Pending lessons are proposals that do nothing until the user approves them.
	Pending Status = "pending"
	// Approved ones have been carried out, and are only history.
	Approved Status = "approved"
	// ForSession lessons hold only in the session that said them.
	ForSession Status = "session"
)

// Draft is a lesson's wording before it is labelled and stored.
type Draft struct {
	// Text must make sense to an agent that has not seen the conversation.
	Text string `json:"text"`
	// Mistake is what went wrong, where that is known apart from Text.
	Mistake string `json:"mistake,omitempty"`
	// Standing marks a lasting rule, which does not fade.
	Standing bool `json:"standing,omitempty"`
	// Extent is set only on the drafts that are logged with feedback.
	Extent Extent `json:"extent,omitempty"`
}

// Extent says where a draft holds. With none, it holds in its project.
type Extent string

// The extents.
const (
	ThisSession  Extent = "session"
	EveryProject Extent = "user"
	// TakenBack marks words that state no lesson, but may withdraw one.
	TakenBack Extent = "taken-back"
)

// Wording is everything that the lesson says.
func (d Draft) Wording() string {
	if d.Mistake == "" || strings.Contains(d.Text, d.Mistake) {
		return d.Text
	}
	return d.Text + " (What went wrong: " + d.Mistake + ")"
}

// Lesson is something to remember.
type Lesson struct {
	ID string `json:"id"`
	Draft
	Type Type `json:"type"`
	Labels
	// Signal is that of the feedback that the lesson came from.
	Signal Signal `json:"signal,omitempty"`
	// Source is who said it, WordedBy who put it in these words if that was
	// somebody else, and ApprovedBy who let a proposal that waited take effect.
	Source     Source `json:"source"`
	WordedBy   Author `json:"worded_by,omitempty"`
	ApprovedBy Source `json:"approved_by,omitempty"`
	// Quotes are the user's sentences that it rests on. They are never shared.
	Quotes []string `json:"quotes,omitempty"`
	// Within lists the folders that it is limited to, each ending in a slash.
	Within []string `json:"within,omitempty"`
	Cues   *Cues    `json:"cues,omitempty"`
	// Session is the SessionHash of a ForSession lesson.
	Session string `json:"session,omitempty"`
	// Request is set on a lesson that is, or was dropped while, Pending.
	Request *Request `json:"pending,omitempty"`

	Status Status `json:"status"`
	// Successor is the lesson that superseded or absorbed this one.
	Successor string `json:"successor,omitempty"`
	// EndedAt is when it got that successor.
	EndedAt time.Time `json:"ended_at,omitzero"`
	Pinned  bool      `json:"pinned"`
	Guard   *Guard    `json:"guard,omitempty"`
	// Offer is set on a lesson that came from others.
	Offer *Offer `json:"offer,omitempty"`
	// Written is set on a rule that was accepted from a rules file.
	Written *Written `json:"written,omitempty"`
	// Reviewed is set once the user has looked at the lesson and kept it.
	Reviewed bool `json:"reviewed,omitempty"`
	// Apart lists the lessons that the user says this one neither repeats nor replaces.
	Apart []string `json:"apart,omitempty"`
	// Overrides lists the user's lessons that this one contradicts, in its project.
	Overrides []string `json:"overrides,omitempty"`
	// Marks are the occasions on which it was unhelpful, oldest first.
	Marks []Mark `json:"unhelpful_marks,omitempty"`
	// Evidence counts how often the lesson was stated.
	Evidence int `json:"evidence"`
	// Feedback holds the ids of the first and the latest feedback behind it.
	Feedback []string `json:"feedback,omitempty"`
	// QuietSessions counts the sessions that recalled it since it was last said, as
	// far as the journal records them.
	QuietSessions int `json:"chances,omitempty"`
	// Strength is the salience at FadesFrom, before any quiet sessions.
	Strength  float64   `json:"strength"`
	FadesFrom time.Time `json:"fades_from"`
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
}

// AwaitsReview reports whether the user has yet to look at the lesson.
func (l Lesson) AwaitsReview() bool {
	return l.Status == Active && !l.Reviewed || l.Status == Pending
}

// InForce reports whether the lesson holds, everywhere or in its own session.
func (l Lesson) InForce() bool { return l.Status == Active || l.Status == ForSession }

// Offer says where a shared lesson came from, and what it was on arrival.
type Offer struct {
	Channel string `json:"channel"`
	ID      string `json:"id"`
	Digest  string `json:"digest"`
}

// Written says where in the rules files a lesson stands.
type Written struct {
	File string `json:"file"`
	// Passage identifies the words that it rests on, wherever they move.
	Passage string `json:"passage"`
	// ReadBy names the hosts that read it by themselves.
	ReadBy []string `json:"read_by,omitempty"`
}

// Requests returns the sample requests among the cues.
func (l Lesson) Requests() []string {
	if l.Cues == nil {
		return nil
	}
	return l.Cues.Requests
}
