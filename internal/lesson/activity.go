package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"time"
)

// ActivityKind says what happened in a session.
type ActivityKind string

// The kinds of activity.
const (
	// Prompted is a person's prompt.
	Prompted ActivityKind = "prompted"
	// Recalled is the handing of lessons to an agent.
	Recalled ActivityKind = "recalled"
	// Blocked is a call, or the end of a turn, that a guard stopped.
	Blocked ActivityKind = "blocked"
	// Unparsed is a command that passed because it did not parse.
	Unparsed ActivityKind = "unparsed"
	// Counted is a session's prompts on one day, as its transcript has them.
	Counted ActivityKind = "counted"
)

// Activity is one line of the activity log. It holds nobody's words.
type Activity struct {
	Version int          `json:"v"`
	Kind    ActivityKind `json:"kind"`
	At      time.Time    `json:"at"`
	// Session is a SessionHash.
	Session string   `json:"session,omitempty"`
	Lessons []string `json:"lessons,omitempty"`
	// Prompts is set when Kind is Counted.
	Prompts int `json:"prompts,omitempty"`
}

// SessionHash tells sessions apart without naming their transcripts.
func SessionHash(session string) string {
	sum := sha256.Sum256([]byte(session))
	return hex.EncodeToString(sum[:6])
}

// Day names the UTC day of a time.
func Day(at time.Time) string { return at.UTC().Format(time.DateOnly) }

// Occurrences says how often something happened, and when.
type Occurrences struct {
	Count int       `json:"count"`
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
}

// Add counts n more at a time, which may come out of order.
func (o *Occurrences) Add(n int, at time.Time) {
	o.Count += n
	o.First, o.Last = earlier(o.First, at), later(o.Last, at)
}

// earlier takes the zero time to mean never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Usage is what the activity log says of one lesson.
type Usage struct {
	// Recalled counts sessions, and Blocked counts calls.
	Recalled Occurrences `json:"recalled,omitzero"`
	Blocked  Occurrences `json:"blocked,omitzero"`
}

// Effect is a lesson before and after it was put to use.
type Effect struct {
	// InUseFrom is when it was first recalled or enforced, if it has been.
	InUseFrom  time.Time   `json:"in_use_from,omitzero"`
	SaidBefore int         `json:"said_before"`
	Recalled   Occurrences `json:"recalled"`
	Blocked    Occurrences `json:"blocked"`
	// Repeated counts all that the user said again, and RepeatedSince the part
	// that came after InUseFrom.
	Repeated      Occurrences `json:"repeated"`
	RepeatedSince Occurrences `json:"repeated_since"`
}

// Effect sets the lesson's history against its usage.
func (l Lesson) Effect(usage Usage, history []Event) Effect {
	e := Effect{Recalled: usage.Recalled, Blocked: usage.Blocked}
	e.InUseFrom = earlier(enforcedFrom(history), earlier(usage.Recalled.First, usage.Blocked.First))
	e.SaidBefore = l.Evidence
	for _, again := range restatements(history) {
		since := !e.InUseFrom.IsZero() && again.At.After(e.InUseFrom)
		if since {
			// Of several statements that were merged at once, only the last is dated.
			e.SaidBefore = max(1, e.SaidBefore-1)
		}
		if again.Source != FromUser {
			continue
		}
		if e.Repeated.Add(again.Count, again.At); since {
			e.RepeatedSince.Add(1, again.At)
		}
	}
	return e
}

// restatements returns the reinforcements that have not been retracted.
func restatements(history []Event) (standing []Restatement) {
	for _, ev := range history {
		again := ev.Restated
		switch {
		case again == nil || again.Count == 0:
		case ev.Op == OpReinforced:
			standing = append(standing, *again)
		case ev.Op == OpRetracted:
			i := slices.IndexFunc(standing, func(r Restatement) bool {
				return r.At.Equal(again.At) && r.Text == again.Text && r.Lesson == again.Lesson && r.Source == again.Source
			})
			if i >= 0 {
				standing = slices.Delete(standing, i, i+1)
			}
		}
	}
	return standing
}

func enforcedFrom(history []Event) time.Time {
	var l Lesson
	for _, ev := range history {
		// Apply changes citations in place, and they belong to the history.
		l.Feedback, ev.Feedback = nil, nil
		if l.Apply(ev); l.Enforced() {
			return ev.At
		}
	}
	return time.Time{}
}

// A quiet session is one in which a lesson was recalled since it was last said.
const (
	// QuietPerStep is how many quiet sessions lower a lesson's salience once.
	QuietPerStep = 5
	// MaxQuiet is where further quiet sessions stop counting.
	MaxQuiet = 3 * QuietPerStep
	// provenShare is what each step leaves.
	provenShare = 0.75
)

// Proof returns the quiet sessions to record for the lesson, given the latest recall
// in each of some sessions, or 0 if they change nothing.
func (l Lesson) Proof(recalls []time.Time) (quiet int) {
	for _, at := range recalls {
		if at.After(later(l.LastSeen, l.FadesFrom)) {
			quiet++
		}
	}
	quiet = min(quiet, MaxQuiet)
	if l.Status != Active || l.Pinned || quiet/QuietPerStep <= l.QuietSessions/QuietPerStep {
		return 0
	}
	return quiet
}

// provenStrength is the strength, less what the lesson's quiet sessions have taken.
// One that time does not wear down keeps enough to be recalled.
func (l Lesson) provenStrength() float64 {
	left := l.Strength * math.Pow(provenShare, float64(max(0, l.QuietSessions)/QuietPerStep))
	if !l.Fades() {
		return max(left, min(l.Strength, RecallFrom))
	}
	return left
}
