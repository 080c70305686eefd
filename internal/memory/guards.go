package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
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
}

// AddGuard gives a lesson a guard. An agent's is only proposed, and never
// takes the place of one that is enforced.
func (m *Memory) AddGuard(ctx context.Context, request GuardRequest) (Entry, error) {
	if request.Lesson != "" {
		_, l, err := m.Find(request.Lesson)
		if err != nil {
			return Entry{}, err
		}
		request.Lesson, request.Text = l.ID, cmp.Or(request.Text, l.Text)
	}
	g, err := request.build()
	if err != nil {
		return Entry{}, err
	}
	if request.Lesson == "" {
		said := Proposal{Lesson: lesson.Lesson{Source: request.Source, Guard: &g}}
		said.Text, said.Standing = cmp.Or(request.Text, "Rule: "+guard.Describe(g)), true
		outcomes, err := m.Learn(ctx, said)
		if err != nil {
			return Entry{}, err
		}
		if outcomes[0].Action != Merged {
			return m.Own.Entry(outcomes[0].Lesson), nil
		}
		request.Lesson = outcomes[0].Lesson.ID
	}
	return m.change(ctx, request.Lesson, func(_ *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if l.Enforced() && g.State != lesson.GuardOn {
			return l, fmt.Errorf("lesson %s already has a guard (%s), which only the user can change", l.ID, guard.Describe(*l.Guard))
		}
		if g.Within = l.Within; l.Enforced() {
			g.Checks, g.Stops, g.Passes = unionOfChecks(l.Guard.Checks, g.Checks), l.Guard.Stops, l.Guard.Passes
		}
		return m.Own.setGuard(tx, l, &g)
	})
}

func (r GuardRequest) build() (lesson.Guard, error) {
	given := cmp.Or(r.Guard, compile.Guard(compile.Input{Text: redact.Text(r.Text)}))
	if given == nil {
		return lesson.Guard{}, errors.New("those words name nothing that can be checked; give the command or path outright (see `rlhf guard add --help`), or keep them as a lesson with `rlhf learn`")
	}
	g := *given
	g.State, g.Mode, g.ByHand, g.Instead = lesson.GuardOn, cmp.Or(r.Mode, g.Mode, lesson.Deny), true, redact.Text(g.Instead)
	if r.Source == lesson.FromAgent {
		g.State = lesson.GuardProposed
	}
	return guard.Normalise(g)
}

// SetGuard switches a lesson's guard on or off. An empty mode stays as it is.
func (m *Memory) SetGuard(ctx context.Context, prefix string, state lesson.GuardState, mode lesson.GuardMode) (Entry, error) {
	return m.change(ctx, prefix, func(_ *Store, tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
		if l.Guard == nil {
			return l, fmt.Errorf("lesson %s has no guard; `rlhf guard add --lesson %[1]s` gives it one", l.ID)
		}
		g := *l.Guard
		g.State, g.Mode = state, cmp.Or(mode, g.Mode)
		return m.Own.setGuard(tx, l, &g)
	})
}

func (s *Store) setGuard(tx *store.Tx, l lesson.Lesson, g *lesson.Guard) (lesson.Lesson, error) {
	if reflect.DeepEqual(l.Guard, g) {
		return l, nil
	}
	if g != nil && g.State == lesson.GuardOn {
		if !l.InForce() {
			return l, notInUse(l)
		}
		if failures := guard.Prove(*g, s.mem.Project.Worktree); len(failures) > 0 && len(g.Stops)+len(g.Passes) > 0 {
			return l, fmt.Errorf("the guard of lesson %s fails its own examples: %s; write another with `rlhf guard add --lesson %[1]s`", l.ID, failures[0])
		}
	}
	return tx.Record(lesson.Event{Op: lesson.OpGuarded, At: s.Now(), ID: l.ID, Guard: g})
}

func unionOfChecks(first, second []lesson.Check) []lesson.Check {
	all := slices.Clone(first)
	for _, check := range second {
		if !slices.ContainsFunc(all, func(other lesson.Check) bool { return reflect.DeepEqual(check, other) }) {
			all = append(all, check)
		}
	}
	return all
}

// recompile makes a guard follow its lesson's new wording. An edit never
// starts enforcing: that takes `guard enable`.
func (s *Store) recompile(tx *store.Tx, l lesson.Lesson) (lesson.Lesson, error) {
	if l.Guard != nil && l.Guard.ByHand || l.Status != lesson.Active {
		return l, nil
	}
	g := compile.Guard(compile.Input{Text: l.Text})
	if g != nil {
		if g.Within = l.Within; !l.Enforced() {
			g.State = lesson.GuardProposed
		}
	}
	return s.setGuard(tx, l, g)
}

// notInUse says how to put a lesson to use.
func notInUse(l lesson.Lesson) error {
	if l.Status == lesson.Pending {
		return fmt.Errorf("lesson %s waits for your review; run `rlhf review keep %[1]s` first", l.ID)
	}
	return fmt.Errorf("lesson %s is %s; run `rlhf restore %[1]s` first", l.ID, l.Status)
}
