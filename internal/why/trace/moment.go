// Package trace keeps what the hooks did and nearly did, for `rlhf why`.
package trace

import (
	"slices"
	"strings"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/words"
)

// Kind says when a moment was.
type Kind string

// The kinds of moment.
const (
	Start  Kind = "start"
	Prompt Kind = "prompt"
	Call   Kind = "call"
	Stop   Kind = "stop"
)

// Moment is one hook call.
type Moment struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	// Session is a SessionHash.
	Session string `json:"session"`
	Host    string `json:"host,omitempty"`
	// Text is the start of the prompt or the call.
	Text string `json:"text,omitempty"`
	// Message is a prompt's id as feedback, by which a lesson may cite it later.
	Message string `json:"message,omitempty"`
	// Call is the same before and after one tool call.
	Call string `json:"call,omitempty"`
	// Asking marks a call that runs `rlhf why`.
	Asking bool   `json:"asking,omitempty"`
	Steps  []Step `json:"steps,omitempty"`
}

// What is a thing that happened, or nearly did.
type What string

// What happens.
const (
	Learned   What = "learned"
	Fixed     What = "learned_fix"
	Repeated  What = "repeated"
	Replaced  What = "replaced"
	Retracted What = "retracted"
	Paused    What = "paused"
	Announced What = "announced"
	Recalled  What = "recalled"
	Denied    What = "denied"
	Asked     What = "asked"
	Reminded  What = "reminded"
	SentBack  What = "sent_back"
	Protected What = "protected"
)

// What nearly does.
const (
	WeakMatch       = What(recall.UnderBar)
	MarkedHere      = What(recall.MarkedHere)
	MarkedElsewhere = What(recall.MarkedElsewhere)
	Outnumbered     = What(recall.Outnumbered)

	Waits         What = "waits"
	NoRule        What = "no_rule"
	FixNoted      What = "fix_noted"
	Deferred      What = "deferred"
	OverBudget    What = "over_budget"
	AlreadyGiven  What = "already_given"
	InRulesFile   What = "in_rules_file"
	Lifted        What = "lifted"
	Requested     What = "requested"
	RemindedOnce  What = "reminded_before"
	GuardProposed What = "guard_proposed"
	GuardOff      What = "guard_off"
	Unparsed      What = "unparsed"
)

// Happened tells what was done from what nearly was.
func (w What) Happened() bool {
	return slices.Contains([]What{Learned, Fixed, Repeated, Replaced, Retracted, Paused, Announced, Recalled, Denied, Asked, Reminded, SentBack, Protected}, w)
}

// Step is what became of one lesson, or of the moment as a whole.
type Step struct {
	What   What   `json:"what"`
	Lesson string `json:"lesson,omitempty"`
	// Occasion is what brought the lesson up, if anything did.
	Occasion lesson.Occasion `json:"occasion,omitzero"`
	// Detail is what a guard saw, or the lesson that was replaced.
	Detail string `json:"detail,omitempty"`
	// Words are those that a prompt shares with the lesson, and Like its nearest sample request.
	Words []string `json:"words,omitempty"`
	Like  string   `json:"like,omitempty"`
}

// Add notes a step.
func (m *Moment) Add(what What, id, detail string) {
	m.Steps = append(m.Steps, Step{What: what, Lesson: id, Detail: detail})
}

// Happened reports whether anything was done.
func (m *Moment) Happened() bool {
	return slices.ContainsFunc(m.Steps, func(s Step) bool { return s.What.Happened() })
}

// Settle says what became of a lesson that was offered to the agent.
func (m *Moment) Settle(id string, what What) {
	if i := slices.IndexFunc(m.Steps, func(s Step) bool { return s.Lesson == id && s.What == Recalled }); i >= 0 {
		m.Steps[i].What = what
	}
}

// Fit notes the lessons for which there was no room.
func (m *Moment) Fit(offered, included []lesson.Lesson) {
	for _, l := range offered {
		if !slices.ContainsFunc(included, func(other lesson.Lesson) bool { return other.ID == l.ID }) {
			m.Settle(l.ID, OverBudget)
		}
	}
}

// Offer notes lessons as recalled, until Settle says otherwise.
func (m *Moment) Offer(occasion lesson.Occasion, lessons ...lesson.Lesson) {
	for _, l := range lessons {
		m.Steps = append(m.Steps, Step{What: Recalled, Lesson: l.ID, Occasion: occasion})
	}
}

// Search notes what a prompt brought up, and nearly did.
func (m *Moment) Search(request string, hits []recall.Hit, misses []recall.Miss) {
	if len(hits)+len(misses) == 0 {
		return
	}
	occasion := lesson.RequestOccasion(request)
	add := func(what What, hit recall.Hit) {
		m.Steps = append(m.Steps, Step{What: what, Lesson: hit.ID, Occasion: occasion, Like: hit.Request, Words: sharedWords(request, hit.Lesson)})
	}
	for _, hit := range hits {
		add(Recalled, hit)
	}
	for _, miss := range misses {
		add(What(miss.Shortfall), miss.Hit)
	}
}

// sharedWords returns the first few words of a request's start that a lesson has too.
func sharedWords(request string, l lesson.Lesson) (shared []string) {
	const most = 4
	terms := words.Terms(l.Wording() + " " + strings.Join(l.Requests(), " "))
	for _, word := range words.Split(words.Clip(request, textChars)) {
		if len(shared) < most && !words.IsStop(word) && slices.Contains(terms, words.Stem(word)) && !slices.Contains(shared, word) {
			shared = append(shared, word)
		}
	}
	return shared
}
