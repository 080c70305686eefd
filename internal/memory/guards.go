package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/redact"
)

// GuardRequest asks for a guard.
type GuardRequest struct {
	// Lesson is the id of the lesson to guard. Without one, Text becomes a lesson.
	Lesson string
	Text   string
	// Guard, if nil, is compiled from Text, or else from the lesson.
	Guard  *lesson.Guard
	Mode   lesson.GuardMode
	Source lesson.Source
	// Within limits a new lesson to some folders.
	Within []string
}

// AddGuard gives a lesson a guard. An agent's is only proposed, and never
// takes the place of one that is enforced.
func (m *Memory) AddGuard(ctx context.Context, request GuardRequest) (Entry, error) {
	// A guard that is compiled from its lesson's own words goes on following them.
	byHand := request.Guard != nil
	folders := lesson.Edit{Within: &request.Within}
	if err := cleanParticulars(&folders); err != nil {
		return Entry{}, err
	}
	request.Within = slices.Concat(*folders.Within)
	if request.Lesson != "" {
		_, l, err := m.Find(request.Lesson)
		if err != nil {
			return Entry{}, err
		}
		if len(request.Within) > 0 && !slices.Equal(request.Within, l.Within) {
			return Entry{}, fmt.Errorf("a guard has its lesson's folders; change them with `rlhf edit %s --within FOLDER`", l.ID)
		}
		request.Lesson, request.Text = l.ID, cmp.Or(request.Text, l.Text)
		byHand = byHand || lesson.Canonical(request.Text) != lesson.Canonical(l.Text)
	}
	g, err := m.build(request, byHand)
	if err != nil {
		return Entry{}, err
	}
	if request.Lesson == "" {
		said := Proposal{Lesson: lesson.Lesson{Source: request.Source, Guard: &g, Within: g.Within}, KeepsGuard: true}
		said.Text, said.Standing = cmp.Or(request.Text, "Rule: "+guard.Describe(g)), true
		outcomes, err := m.Learn(ctx, said)
		if err != nil {
			return Entry{}, err
		}
		l := outcomes[0].Lesson
		if request.Lesson = l.ID; l.Evidence == 1 && outcomes[0].Action != Merged || !l.InForce() {
			return m.Own.Entry(l), nil
		}
	}
	return m.change(ctx, request.Lesson, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		return step.AddGuard(in, id, g)
	})
}

func (m *Memory) build(r GuardRequest, byHand bool) (lesson.Guard, error) {
	given := cmp.Or(r.Guard, m.reader.Compile(redact.Text(r.Text), "", lesson.Action{}))
	if given == nil {
		return lesson.Guard{}, errors.New("those words name nothing that can be checked; give the command or path outright (see `rlhf guard add --help`), or keep them as a lesson with `rlhf learn`")
	}
	g, err := redact.Guard(*given)
	if err != nil {
		return g, err
	}
	lifecycle.Limit(&g, r.Within)
	// Words that were understood only in part make a guard that waits.
	if r.Guard != nil {
		g.State = lesson.GuardOn
	}
	g.Mode = cmp.Or(r.Mode, g.Mode, lesson.Deny)
	if g.ByHand, g.ModeChosen = byHand, r.Mode != ""; r.Source == lesson.FromAgent {
		g.State, g.ModeChosen = lesson.GuardProposed, false
	}
	return guard.Normalise(g)
}

// SetGuard switches a lesson's guard on or off. An empty mode stays as it is.
func (m *Memory) SetGuard(ctx context.Context, prefix string, state lesson.GuardState, mode lesson.GuardMode) (Entry, error) {
	return m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		result, err := step.SwitchGuard(in, id, state, mode)
		// The answer itself shows the guard that was asked about.
		result.Guards = slices.DeleteFunc(result.Guards, func(c lifecycle.GuardChange) bool { return c.ID == id && c.Why == "" })
		return result, err
	})
}
