package lifecycle_test

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	_ "rlhf/internal/testenv/seeded"
)

// A wording comes with the programs that it asks for or permits, so that the
// properties do not rest on the compiler's own reading.
type wording struct{ text, permits string }

var wordings = []wording{
	{"Use uv, not pip", "uv"},
	{"Use pip, not uv", "pip"},
	{"Never use pip", ""},
	{"Never use yarn", ""},
	{"Never use yarn.", ""},
	{"Avoid yarn", ""},
	{"Ask before running yarn", ""},
	{"Yarn breaks our lockfile, so stay away from it", ""},
	{"Yarn is fine", "yarn"},
	{"Always use yarn", "yarn"},
	{"Use pnpm, not yarn", "pnpm"},
	{"Use pnpm, not npm", "pnpm"},
	{"Never use npm, use pnpm", "pnpm"},
	{"Never use pnpm, use npm", "npm"},
	{"Always use npm for installing packages", "npm"},
	{"Indent YAML with two spaces", ""},
	{"Indent YAML with four spaces", ""},
}

var programs = []string{"uv", "pip", "yarn", "npm", "pnpm", "bower"}

// run is one random sequence, with what the user has decided in it.
type run struct {
	*world
	before []placed
	told   []lifecycle.GuardChange
	// switched is the lesson whose guard the user set in this step.
	switched string
	// forced are the guards that the user put on, having seen their words.
	forced map[string]string
}

func TestRandomSequences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &run{world: newWorld(), forced: map[string]string{}}
		actions := map[string]func(*rapid.T){"": r.check, "learn": r.learnAny, "learn more": r.learnAny, "learn and undo": r.learnAndUndo, "merge and undo": r.mergeAndUndo}
		for name, act := range r.commands() {
			actions[name] = func(t *rapid.T) {
				l := r.pick(t)
				// A command that is refused must leave the properties standing too.
				if result, err := act(t, l); err == nil {
					r.told = result.Guards
				}
			}
		}
		t.Repeat(actions)
	})
}

func (r *run) commands() map[string]func(*rapid.T, placed) (lifecycle.Result, error) {
	return map[string]func(*rapid.T, placed) (lifecycle.Result, error){
		"edit": func(t *rapid.T, l placed) (lifecycle.Result, error) {
			return r.step().Edit(l.in, l.ID, lesson.Edit{Text: new(anyText(t))})
		},
		"merge":   func(t *rapid.T, l placed) (lifecycle.Result, error) { return r.step().Merge(l.in, l.ID, r.pick(t).ID) },
		"forget":  func(_ *rapid.T, l placed) (lifecycle.Result, error) { return r.step().Forget(l.in, l.ID) },
		"restore": func(_ *rapid.T, l placed) (lifecycle.Result, error) { return r.step().Restore(l.in, l.ID) },
		"undo": func(_ *rapid.T, l placed) (lifecycle.Result, error) {
			undone, err := r.step().Undo(l.in, l.ID)
			return undone.Result, err
		},
		"supersede": func(t *rapid.T, l placed) (lifecycle.Result, error) {
			step, p := r.step(), lifecycle.Proposal{Lesson: lesson.Lesson{Source: lesson.FromUser, Status: lesson.Active, Evidence: 1}, Replaces: []string{l.ID}}
			p.Text, p.Standing, p.FirstSeen, p.LastSeen = anyText(t), true, r.now, r.now
			p.Guard = lifecycle.Compile(&r.reader, p)
			outcome, err := step.Apply(&r.project, p)
			return lifecycle.Result{Guards: outcome.Guards}, err
		},
		"promote": func(t *rapid.T, l placed) (lifecycle.Result, error) {
			result, err := r.step().Promote(l.in, l.ID)
			// What an agent repeats of the user's lessons is no evidence.
			if err == nil && l.Source == lesson.FromUser && result.Lesson.Evidence < l.Evidence {
				t.Fatalf("promotion left %d of %d pieces of evidence", result.Lesson.Evidence, l.Evidence)
			}
			return result, err
		},
		"guard add": func(t *rapid.T, l placed) (lifecycle.Result, error) {
			check := lesson.Check{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: rapid.SampledFrom(programs).Draw(t, "program")}}
			r.forced[l.ID] = l.Text
			if l.Guard != nil && l.Guard.State == lesson.GuardOff {
				r.switched = l.ID
			}
			return r.step().AddGuard(l.in, l.ID, lesson.Guard{State: lesson.GuardOn, Mode: lesson.Deny, ByHand: true, Checks: []lesson.Check{check}})
		},
		"guard enable": func(t *rapid.T, l placed) (lifecycle.Result, error) {
			r.switched, r.forced[l.ID] = l.ID, l.Text
			return r.step().SwitchGuard(l.in, l.ID, lesson.GuardOn, rapid.SampledFrom(append([]lesson.GuardMode{""}, lesson.GuardModes...)).Draw(t, "mode"))
		},
		"guard disable": func(_ *rapid.T, l placed) (lifecycle.Result, error) {
			return r.step().SwitchGuard(l.in, l.ID, lesson.GuardOff, "")
		},
	}
}

func anyText(t *rapid.T) string { return rapid.SampledFrom(wordings).Draw(t, "wording").text }

func (r *run) pick(t *rapid.T) placed {
	if len(r.before) == 0 {
		t.Skip()
	}
	l := r.before[rapid.IntRange(0, len(r.before)-1).Draw(t, "lesson")]
	t.Logf("%s is %q, %s", l.ID, l.Text, l.Status)
	return l
}

func (r *run) learnOne(t *rapid.T) (lifecycle.Outcome, *ledger) {
	in := &r.project
	if rapid.IntRange(0, 3).Draw(t, "store") == 3 {
		in = &r.user
	}
	outcome, err := r.learn(in, anyText(t), rapid.SampledFrom([]lesson.Source{lesson.FromUser, lesson.FromUser, lesson.FromAgent}).Draw(t, "source"))
	if err != nil {
		t.Fatal(err)
	}
	if r.told = outcome.Guards; outcome.Everywhere {
		in = &r.user
	}
	return outcome, in
}

func (r *run) learnAny(t *rapid.T) { r.learnOne(t) }

func (r *run) learnAndUndo(t *rapid.T) {
	earlier := r.before
	outcome, in := r.learnOne(t)
	was, known := lookup(earlier, in, outcome.Lesson.ID)
	switch {
	case outcome.Action == lifecycle.Superseded && !outcome.Everywhere && len(outcome.Replaced) == 1:
		r.undoRestores(t, earlier, in, outcome.Replaced[0].ID)
	case outcome.Action == lifecycle.Merged && known && outcome.Lesson.Evidence > was.Evidence && outcome.Lesson.Status == lesson.Active:
		r.undoRestores(t, earlier, in, outcome.Lesson.ID)
	}
}

func (r *run) mergeAndUndo(t *rapid.T) {
	earlier, l, into := r.before, r.pick(t), r.pick(t)
	if result, err := r.step().Merge(l.in, l.ID, into.ID); err == nil {
		r.told = result.Guards
		r.undoRestores(t, earlier, l.in, l.ID, into.ID)
	}
}

// undoRestores undoes the first of the lessons, and finds all as they were.
func (r *run) undoRestores(t *rapid.T, earlier []placed, in *ledger, ids ...string) {
	r.check(t)
	undone, err := r.step().Undo(in, ids[0])
	if err != nil {
		t.Fatal(err)
	}
	r.told = undone.Guards
	for _, id := range ids {
		was, _ := lookup(earlier, in, id)
		is, _ := in.Lesson(id)
		// The words that an undo frees may in turn pause the guard, which it then says.
		paused := slices.ContainsFunc(r.told, func(c lifecycle.GuardChange) bool { return c.ID == id && c.Paused && c.Why != "" })
		if was.Draft != is.Draft || was.Source != is.Source || was.Evidence != is.Evidence || was.Status != is.Status || !was.LastSeen.Equal(is.LastSeen) ||
			!paused && !reflect.DeepEqual(was.Guard, is.Guard) {
			t.Fatalf("undo left\n%+v %+v\nin place of\n%+v %+v", is, is.Guard, was.Lesson, was.Guard)
		}
	}
}

func lookup(all []placed, in *ledger, id string) (placed, bool) {
	if i := slices.IndexFunc(all, func(l placed) bool { return l.in == in && l.ID == id }); i >= 0 {
		return all[i], true
	}
	return placed{}, false
}

// check holds the properties after every step.
func (r *run) check(t *rapid.T) {
	now := r.all()
	for _, l := range now {
		r.agreesWithWords(t, l)
		if was, ok := lookup(r.before, l.in, l.ID); ok && l.ID != r.switched {
			keepsChoices(t, was, l)
		}
		for _, other := range now {
			r.leavesAWay(t, l, other)
			r.servesNoOverridden(t, l, other)
		}
	}
	for _, program := range programs {
		if was, is := r.verdict(r.before, program), r.verdict(now, program); was != is && !r.wasTold(program) {
			t.Fatalf("%s went from %q to %q, and the user was told only %+v", program, was, is, r.told)
		}
	}
	r.before, r.told, r.switched = now, nil, ""
}

func (r *run) agreesWithWords(t *rapid.T, l placed) {
	for _, w := range wordings {
		if w.text == l.Text && w.permits != "" && l.Enforced() && r.reader.Stops(*l.Guard, w.permits) && r.forced[l.ID] == "" {
			t.Fatalf("%q stops %s", l.Text, w.permits)
		}
	}
	if l.Enforced() && l.Guard.Instead != "" && r.reader.Stops(*l.Guard, l.Guard.Instead) {
		t.Fatalf("%q stops its own alternative, %s", l.Text, l.Guard.Instead)
	}
}

func keepsChoices(t *rapid.T, was, is placed) {
	switch {
	case was.Guard == nil || is.Guard == nil:
	case was.Guard.State == lesson.GuardOff && is.Guard.State == lesson.GuardOn:
		t.Fatalf("the guard of %q was switched off, and is on", is.Text)
	case was.Guard.ModeChosen && is.Guard.ModeChosen && is.Guard.Mode != was.Guard.Mode, was.Guard.ModeChosen && !is.Guard.ModeChosen && is.Evidence >= was.Evidence:
		t.Fatalf("the guard of %q was set to %s, and is %+v", is.Text, was.Guard.Mode, is.Guard)
	}
}

func (r *run) leavesAWay(t *rapid.T, l, other placed) {
	if g, h := l.acting(), other.acting(); g != nil && h != nil && h.Instead != "" && r.reader.Stops(*g, h.Instead) &&
		(g.Mode == lesson.Deny || g.Instead != "" && r.reader.Stops(*h, g.Instead)) {
		t.Fatalf("%q stops %s, the alternative of %q", l.Text, h.Instead, other.Text)
	}
}

func (r *run) servesNoOverridden(t *rapid.T, l, other placed) {
	if l.in != &r.project || other.in != &r.user || !l.served || !other.served || l.Source == lesson.FromAgent || slices.Contains(l.Apart, other.ID) || slices.Contains(other.Apart, l.ID) {
		return
	}
	if _, opposite := r.reader.Compare(other.Text, l.Text); opposite {
		t.Fatalf("the user's %q is served beside the project's %q", other.Text, l.Text)
	}
}

// verdict is the strictest mode among the guards that stop a program.
func (r *run) verdict(all []placed, program string) lesson.GuardMode {
	for _, mode := range lesson.GuardModes {
		if slices.ContainsFunc(all, func(l placed) bool {
			return l.acting() != nil && l.Guard.Mode == mode && r.reader.Stops(*l.Guard, program)
		}) {
			return mode
		}
	}
	return ""
}

func (r *run) wasTold(program string) bool {
	stops := func(g *lesson.Guard) bool { return g != nil && r.reader.Stops(*g, program) }
	return slices.ContainsFunc(r.told, func(c lifecycle.GuardChange) bool { return stops(c.Before) || stops(c.After) })
}
