package mcp

import (
	"math"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
)

// notesChars keeps an answer well under the size at which hosts cut one.
const notesChars = 16_000

// answer is every tool's result. Some hosts show the model this and others the
// text, so in both, stored wording appears only inside the frame of Notes.
type answer struct {
	Summary    string   `json:"summary" jsonschema:"What happened, in a sentence."`
	Notes      string   `json:"notes,omitempty" jsonschema:"The wording of the lessons by id, framed as remembered notes."`
	Lessons    []card   `json:"lessons" jsonschema:"The lessons that were found or changed, best first."`
	Related    []string `json:"related,omitempty" jsonschema:"The ids of lessons that may repeat or contradict the one learned."`
	Failures   []string `json:"guard_failures,omitempty" jsonschema:"The examples that the guard got wrong."`
	FeedbackID string   `json:"feedback_id,omitempty" jsonschema:"The feedback that was recorded."`
}

// card is a lesson without its wording.
type card struct {
	ID       string            `json:"id"`
	Action   memory.Change     `json:"action,omitempty" jsonschema:"What the call did: created, merged, superseded, updated, retracted or pending."`
	Type     lesson.Type       `json:"type"`
	Scene    string            `json:"scene"`
	Tags     []string          `json:"tags,omitempty"`
	Source   lesson.Source     `json:"source" jsonschema:"Whose words it is: user, agent, import or team."`
	Status   lesson.Status     `json:"status" jsonschema:"Only an active lesson is in use."`
	Evidence int               `json:"evidence" jsonschema:"How often it was stated."`
	Salience float64           `json:"salience" jsonschema:"How much it matters now, from 0 to 1."`
	Guard    lesson.GuardState `json:"guard,omitempty" jsonschema:"The state of its guard, if it has one: on, proposed or off."`
}

func newCard(mem *app.App, l lesson.Lesson) card {
	c := card{
		ID: l.ID, Type: l.Type, Scene: recall.Inert(l.Scene), Source: l.Source, Status: l.Status,
		Evidence: l.Evidence, Salience: math.Round(100*l.Salience(mem.Now())) / 100,
	}
	if l.Guard != nil {
		c.Guard = l.Guard.State
	}
	for _, tag := range l.Tags {
		c.Tags = append(c.Tags, recall.Inert(tag))
	}
	return c
}

func (a answer) text() string { return strings.TrimSpace(a.Summary + "\n" + a.Notes) }

func notes(lessons []lesson.Lesson) (text string, included []lesson.Lesson) {
	return recall.Notes(lessons, recall.Budget{Chars: notesChars})
}
