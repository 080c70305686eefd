package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"reflect"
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
	// Blocked is a call that guards stopped, or asked the user about.
	Blocked ActivityKind = "blocked"
	// Passed takes back the Blocked of its time and session: the user approved
	// the call, or the agent went on in spite of a reminder.
	Passed ActivityKind = "passed"
	// SentBack is the end of a turn that guards refused.
	SentBack ActivityKind = "sent_back"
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
	// Cues is set when a tool call has Recalled the lessons: the kind of cue that brought each.
	Cues []string `json:"cues,omitempty"`
	// Mode is set when Kind is Blocked, except in old lines, of which a call
	// has one for each guard.
	Mode GuardMode `json:"mode,omitempty"`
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
	// Recalled counts sessions, Blocked calls that did not run, and SentBack turns.
	Recalled Occurrences `json:"recalled,omitzero"`
	Blocked  Occurrences `json:"blocked,omitzero"`
	SentBack Occurrences `json:"sent_back,omitzero"`
}

// Effect is a lesson before and after it was put to use.
type Effect struct {
	// InUseFrom is when it was first recalled or enforced, if it has been.
	InUseFrom time.Time `json:"in_use_from,omitzero"`
	// GuardedFrom is since when its guard has been on as it is now, if it is on.
	GuardedFrom time.Time `json:"guarded_from,omitzero"`
	// SaidBefore counts the user's statements until InUseFrom.
	SaidBefore int         `json:"said_before"`
	Recalled   Occurrences `json:"recalled"`
	Blocked    Occurrences `json:"blocked"`
	SentBack   Occurrences `json:"sent_back"`
	// Repeated counts all that the user said again, and RepeatedSince the part
	// that came after InUseFrom.
	Repeated      Occurrences `json:"repeated"`
	RepeatedSince Occurrences `json:"repeated_since"`
	// Unhelpful counts its marks.
	Unhelpful Occurrences `json:"unhelpful"`
}

// Effect sets the lesson's history against its usage.
func (l Lesson) Effect(usage Usage, history []Event) Effect {
	e := Effect{Recalled: usage.Recalled, Blocked: usage.Blocked, SentBack: usage.SentBack}
	e.InUseFrom, e.GuardedFrom = enforcement(history)
	for _, used := range []Occurrences{usage.Recalled, usage.Blocked, usage.SentBack} {
		e.InUseFrom = earlier(e.InUseFrom, used.First)
	}
	for _, m := range l.Marks {
		e.Unhelpful.Add(1, m.At)
	}
	e.SaidBefore = l.Evidence - l.firstSaidByAgent(history)
	for _, again := range restatements(history) {
		if again.Source == FromAgent {
			e.SaidBefore -= again.Count
		}
		if again.Source != FromUser {
			continue
		}
		if e.Repeated.Add(again.Count, again.At); !e.InUseFrom.IsZero() && again.At.After(e.InUseFrom) {
			// Of several statements that were merged at once, only the last is dated.
			e.RepeatedSince.Add(1, again.At)
		}
	}
	e.SaidBefore = max(0, e.SaidBefore-e.RepeatedSince.Count)
	return e
}

// firstSaidByAgent is the evidence that the lesson was created with, if that was an agent's.
func (l Lesson) firstSaidByAgent(history []Event) int {
	if len(history) > 0 && history[0].Lesson != nil {
		l = *history[0].Lesson
	}
	if l.Source == FromAgent {
		return l.Evidence
	}
	return 0
}

// Lapses counts the user's repeats, from a time on, that tell against the lesson
// as it is now. Those from before its guard do not, nor any if it has proven itself since.
func (l Lesson) Lapses(e Effect, history []Event, from time.Time) (lapses Occurrences) {
	if e.InUseFrom.IsZero() || l.QuietSessions > 0 {
		return lapses
	}
	for _, again := range restatements(history) {
		if again.Source == FromUser && again.At.After(later(e.InUseFrom, e.GuardedFrom)) && !again.At.Before(from) {
			lapses.Add(1, again.At)
		}
	}
	return lapses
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

// enforcement returns when a guard was first on, and since when the present one has been.
func enforcement(history []Event) (first, present time.Time) {
	var l Lesson
	for _, ev := range history {
		was := l.Guard
		// Apply changes citations in place, and they belong to the history.
		l.Feedback, ev.Feedback = nil, nil
		switch l.Apply(ev); {
		case !l.Enforced():
			present = time.Time{}
		case present.IsZero() || was == nil || was.Mode != l.Guard.Mode || !reflect.DeepEqual(was.Checks, l.Guard.Checks):
			first, present = earlier(first, ev.At), ev.At
		}
	}
	return first, present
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
