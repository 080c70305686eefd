// Package why says in plain words what was learned, recalled or stopped, what
// nearly was, and which command changes it. It changes nothing.
package why

import (
	"slices"
	"time"

	"rlhf/internal/config"
	"rlhf/internal/enforce"
	"rlhf/internal/learn/capture"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/why/trace"
)

// Explainer answers for one project.
type Explainer struct {
	Memory   *memory.Reader
	Recaller *recall.Recaller
	Enforcer enforce.Enforcer
	Capturer *capture.Capturer
	Config   config.Config
}

// Explanation is the account of one moment, trial or lesson.
type Explanation struct {
	// About is start, prompt, call, stop or lesson.
	About string `json:"about"`
	// Subject is the start of the prompt or the call, or the lesson's words.
	Subject string `json:"subject"`
	Lesson  string `json:"lesson,omitempty"`
	// Tried is set where nothing has happened: the findings say what would.
	Tried bool `json:"tried,omitempty"`
	// Earlier is set on a moment that a later one of its kind, or of another session, has followed.
	Earlier  bool      `json:"earlier,omitempty"`
	At       time.Time `json:"at,omitzero"`
	Session  string    `json:"session,omitempty"`
	Host     string    `json:"host,omitempty"`
	Findings []Finding `json:"findings"`
}

// Finding is one thing that happened, nearly did, or holds.
type Finding struct {
	What trace.What `json:"what"`
	// Label is What in a word or two.
	Label  string `json:"label"`
	Lesson string `json:"lesson,omitempty"`
	Text   string `json:"text,omitempty"`
	Reason string `json:"reason"`
	// Changes are the ways to have it otherwise.
	Changes []Change `json:"changes,omitempty"`
}

// Change is a command, and what it is for.
type Change struct {
	To      string `json:"to"`
	Command string `json:"command"`
}

// Question picks moments from the trace.
type Question struct {
	// Prompts and Calls limit the answer to those. With neither, it has both.
	Prompts, Calls bool
	// Session is an agent's id of a session, or the start of the name that an explanation gives it.
	Session string
	// Count is how many of each kind are wanted.
	Count int
	// ByAgent is set if the latest prompt may be the question itself.
	ByAgent bool
}

// Recent explains the latest moments at which something happened or nearly did, oldest first.
func (e Explainer) Recent(q Question) ([]Explanation, error) {
	moments, err := trace.Read(e.Memory.Project, e.Memory.Now())
	if err == nil {
		err = e.addQuoted(moments)
	}
	if err != nil {
		return nil, err
	}
	explained := []Explanation{}
	picked := q.pick(moments)
	for i, m := range slices.Backward(picked) {
		x := e.explain(m, false)
		x.Earlier = slices.ContainsFunc(picked[:i], func(later trace.Moment) bool { return later.Kind == m.Kind || later.Session != m.Session })
		explained = append(explained, x)
	}
	return explained, nil
}

func (e Explainer) explain(m trace.Moment, tried bool) Explanation {
	x := Explanation{About: string(m.Kind), Subject: m.Text, Tried: tried, At: m.At, Session: m.Session, Host: m.Host}
	for _, happened := range []bool{true, false} {
		for _, step := range m.Steps {
			if step.What.Happened() == happened && !needless(m, step) {
				x.Findings = append(x.Findings, e.word(m, step, tried))
			}
		}
	}
	if len(x.Findings) == 0 {
		x.Findings = []Finding{e.silence(m.Kind, tried)}
	}
	return x
}

func (e Explainer) silence(kind trace.Kind, tried bool) Finding {
	f := Finding{What: "nothing", Label: "nothing", Reason: "No lesson comes near it, and it holds no correction or plain rule."}
	switch {
	case e.Memory.ActiveLessons() == 0:
		f.Reason = "No lessons are in use yet."
	case kind == trace.Call:
		f.Reason = "No guard objects to it, and it is the cue of no lesson."
	case !tried:
		f.Reason = "It brought no lesson and taught none, so its words were not kept."
		f.Changes = []Change{{"see which lesson comes closest", "rlhf why WORDS"}}
		return f
	}
	f.Changes = []Change{{"teach a lesson", `rlhf learn "TEXT"`}}
	return f
}

// lesson returns only the id of one that is gone.
func (e Explainer) lesson(id string) lesson.Lesson {
	_, l, err := e.Memory.Find(id)
	if err != nil {
		return lesson.Lesson{ID: id}
	}
	return l
}
