package lifecycle

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"rlhf/internal/lesson"
)

// Compile returns the guard in a proposal's words. Only a lasting rule in the
// user's own words is enforced at once.
func Compile(r Reader, p Proposal) *lesson.Guard {
	g := r.Compile(p.Text, p.Message, p.Action)
	if g == nil {
		return nil
	}
	if Limit(g, p.Within); p.Source != lesson.FromUser || !p.Standing && p.Session == "" {
		g.State = lesson.GuardProposed
	}
	return g
}

// Limit adds a lesson's folders to those that its guard's words name. Where
// both name folders to keep to, it is unclear which hold.
func Limit(g *lesson.Guard, folders []string) {
	if len(folders) == 0 {
		return
	}
	all := slices.Clone(folders)
	for _, named := range g.Within {
		switch {
		case slices.Contains(folders, named):
		case named[0] == '!':
			all = append(all, named)
		default:
			g.State = lesson.GuardProposed
		}
	}
	g.Within = all
}

func (s *Step) guardIn(text string) *lesson.Guard { return s.Compile(text, "", lesson.Action{}) }

// followWords brings a guard into line with its lesson's new wording, in use or
// not. An edit never starts enforcing, and never overwrites a written guard.
func (s *Step) followWords(l stored, oldText string) stored {
	old, next := s.withInferredChoice(l.Guard, oldText), s.guardIn(l.Text)
	on := isOn(old)
	same, opposite := s.Compare(oldText, l.Text)
	switch {
	case old != nil && old.ByHand:
		if on && (opposite || s.Allows(l.Text, *old) && !s.Allows(oldText, *old) || s.contradicts(l.Text, *old)) {
			return s.pause(l, "its new words contradict it")
		}
		return l
	case old != nil && !isOn(next) && (same || s.Forbids(l.Text, *old)):
		return l
	case on && !isOn(next):
		return s.pause(l, "its new words do not clearly ask for it")
	case next == nil && old != nil && old.State == lesson.GuardOff:
		return l
	case next != nil:
		if Limit(next, l.Within); !on {
			next.State = lesson.GuardProposed
		}
		if old != nil {
			next = withChoices(*next, *old)
		}
	}
	return s.setGuard(l, lesson.Event{Guard: next})
}

// withInferredChoice marks a mode as chosen where it is milder than the words
// ask for, as in journals that did not record the choice.
func (s *Step) withInferredChoice(g *lesson.Guard, text string) *lesson.Guard {
	if g == nil || g.ModeChosen || len(g.Parts()) > 1 {
		return g
	}
	if worded := s.guardIn(text); worded != nil && stricter(worded.Mode, g.Mode) {
		g = new(*g)
		g.ModeChosen = true
	}
	return g
}

// withChoices gives a guard what the user has chosen for an earlier one.
func withChoices(g, earlier lesson.Guard) *lesson.Guard {
	if earlier.ModeChosen {
		g.Mode, g.ModeChosen = earlier.Mode, true
	}
	if earlier.State == lesson.GuardOff {
		g.State = lesson.GuardOff
	}
	return &g
}

// guardAfterRepeat returns the guard that a lesson has once it is said again.
func (s *Step) guardAfterRepeat(l lesson.Lesson, p Proposal) *lesson.Guard {
	next := p.Guard
	switch {
	case p.Counted && !p.ByModel() || p.KeepsGuard || !l.InForce():
		return l.Guard
	case p.Source == lesson.FromAgent:
		// An agent may mend a guard that waits, on a lesson of its own.
		if VouchedFor(l) || next == nil || !next.ByHand {
			return l.Guard
		}
	case p.Rewords && (l.Guard == nil || l.Guard.State != lesson.GuardOff):
	case l.Guard != nil:
		return s.combined(*s.withInferredChoice(l.Guard, l.Text), next)
	case next == nil && !p.ByModel():
		// The first wording may be checkable given what the agent has now done.
		return Compile(s.Reader, Proposal{Lesson: lesson.Lesson{Draft: l.Draft, Within: l.Within}, Action: p.Action})
	}
	return next
}

// combined is the guard of a lesson that has one, and is said again with another.
// What the user has switched off is proposed again, not forced on them.
func (s *Step) combined(kept lesson.Guard, next *lesson.Guard) *lesson.Guard {
	switch {
	case kept.State == lesson.GuardOff:
		kept.State = lesson.GuardProposed
	case kept.State == lesson.GuardProposed && next != nil && (next.ByHand || isOn(next) && !kept.ByHand):
		return withChoices(*next, kept)
	case !isOn(next):
	case kept.State == lesson.GuardProposed:
		if covers(*next, kept) {
			kept.State = lesson.GuardOn
		}
	case next.ByHand:
		// A written guard adds to the one in force, unless its examples rule that one out.
		both := withChoices(*next, kept)
		both.Checks, both.Instead = unionOfChecks(next.Checks, kept.Checks), cmp.Or(next.Instead, kept.Instead)
		if slices.Equal(kept.Within, next.Within) && s.Prove(*both) == nil && len(both.Checks) <= lesson.MaxListed {
			return both
		}
		return withChoices(*next, kept)
	case kept.ByHand || !sameFolders(kept.Within, next.Within) || s.stopsAlternative(kept, *next) || s.stopsAlternative(*next, kept):
	case kept.Mode == next.Mode || kept.ModeChosen:
		kept.Checks, kept.Instead = unionOfChecks(kept.Checks, next.Checks), cmp.Or(kept.Instead, next.Instead)
	case next.ModeChosen || stricter(next.Mode, kept.Mode):
		firmer := *next
		firmer.Checks, firmer.Instead = unionOfChecks(kept.Checks, next.Checks), cmp.Or(next.Instead, kept.Instead)
		return &firmer
	}
	return &kept
}

// contradicts reports whether a guard stops what some words ask for, or the reverse.
func (s *Step) contradicts(text string, g lesson.Guard) bool {
	worded := s.guardIn(text)
	if !isOn(worded) {
		return false
	}
	// Words that name no alternative leave room for the guard's: no pytest, but uv run pytest.
	ban := *worded
	ban.Instead = cmp.Or(ban.Instead, g.Instead)
	return s.stopsAlternative(g, *worded) || s.stopsAlternative(ban, g)
}

// reconcile ends each step that may leave a guard on. It pauses the guard if it
// contradicts its words; and where it clashes with another of its store, the
// one of the two that was not decided last.
func (s *Step) reconcile(l stored, decided time.Time) stored {
	if !l.Enforced() {
		return l
	}
	if s.contradicts(l.Text, *l.Guard) {
		return s.pause(l, "its words contradict it")
	}
	rivals := slices.DeleteFunc(s.rivals(l.in, l.Guard), func(other stored) bool {
		return other.ID == l.ID || other.Session != l.Session || !s.clash(l.Lesson, other.Lesson)
	})
	if i := slices.IndexFunc(rivals, func(other stored) bool { return s.saidLater(other.Lesson, decided) }); i >= 0 {
		return s.pause(l, "it clashes with that of lesson "+rivals[i].ID)
	}
	for _, other := range rivals {
		s.pause(other, "it clashes with that of lesson "+l.ID)
	}
	return l
}

func isOn(g *lesson.Guard) bool { return g != nil && g.State == lesson.GuardOn }

func stricter(mode, than lesson.GuardMode) bool {
	return slices.Index(lesson.GuardModes, mode) < slices.Index(lesson.GuardModes, than)
}

// covers reports whether a guard has every check of another, in the same folders.
func covers(g, other lesson.Guard) bool {
	return slices.Equal(g.Within, other.Within) && len(unionOfChecks(g.Checks, other.Checks)) == len(g.Checks)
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
