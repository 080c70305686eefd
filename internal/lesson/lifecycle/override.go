package lifecycle

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Overrider returns the id of a lesson that sets this one aside here, or "".
// It is worked out on reading, since the user's lessons change from any project.
func (s *Step) Overrider(in Ledger, l lesson.Lesson) (string, error) {
	return s.overrider(stored{l, in}), s.err
}

func (s *Step) overrider(l stored) string {
	for _, in := range s.ledgers()[:slices.Index(s.ledgers(), l.in)+1] {
		candidates := s.from(in)(in.Overriding(l.ID))
		if in == l.in {
			candidates = append(candidates, s.from(in)(in.Guarded(lesson.ForOneSession))...)
		} else {
			candidates = slices.Concat(candidates, s.rivals(in, l.Guard), s.from(in)(in.Near(l.Text)))
		}
		if i := slices.IndexFunc(candidates, func(nearer stored) bool { return s.overrides(nearer, l) }); i >= 0 {
			return candidates[i].ID
		}
	}
	return ""
}

// overriddenBy returns the lessons that this one sets aside.
func (s *Step) overriddenBy(l stored) (all []stored) {
	if !l.InForce() {
		return nil
	}
	for _, in := range s.ledgers() {
		if !s.isNearer(l, stored{in: in}) {
			continue
		}
		for _, id := range l.Overrides {
			if named, ok := s.get(in, id); ok {
				all = append(all, named)
			}
		}
		all = slices.Concat(all, s.rivals(in, l.Guard), s.from(in)(in.Near(l.Text)))
	}
	return slices.DeleteFunc(all, func(other stored) bool { return !s.overrides(l, other) })
}

// isNearer orders a session's lessons, the project's, the team's and the user's.
func (s *Step) isNearer(a, b stored) bool {
	if a.in == b.in {
		return a.Session != "" && b.Session == ""
	}
	return slices.Index(s.ledgers(), a.in) < slices.Index(s.ledgers(), b.in)
}

// overrides reports whether one lesson sets another aside. The other holds
// elsewhere, or after the session, so it is not superseded.
func (s *Step) overrides(l, other stored) bool {
	switch {
	case !l.InForce() || !s.isNearer(l, other) || l.Session != "" && l.Session != s.Session:
		return false
	case slices.Contains(l.Overrides, other.ID) && !s.rewordedSince(other, l), s.clash(l.Lesson, other.Lesson):
		return true
	case l.Source == lesson.FromAgent || l.Session != "" || areApart(l.Lesson, other.Lesson):
		return false
	}
	_, opposite := s.Compare(other.Text, l.Text)
	return opposite
}

// rewordedSince reports whether a lesson says something else than when it was overridden.
func (s *Step) rewordedSince(l, overrider stored) bool {
	return slices.ContainsFunc(s.history(l), func(ev lesson.Event) bool {
		return ev.Edit != nil && ev.Edit.Anew && !ev.At.Before(overrider.FirstSeen)
	})
}

// rivals returns the lessons of a ledger whose guards may clash with this one.
func (s *Step) rivals(in Ledger, g *lesson.Guard) []stored {
	if g == nil || g.State != lesson.GuardOn {
		return nil
	}
	return s.from(in)(in.Guarded(g.RivalKeys()...))
}

// clash reports whether an agent that heeds one guard runs into the other. A
// guard that only asks or reminds leaves a way through, unless both point at each other.
func (s *Step) clash(a, b lesson.Lesson) bool {
	first, second := s.blocks(a, b), s.blocks(b, a)
	return first && (second || s.stopsAlternative(a.Guard.Denials(), *b.Guard)) || second && s.stopsAlternative(b.Guard.Denials(), *a.Guard)
}

// blocks reports whether one lesson's guard stops the alternative of another's.
func (s *Step) blocks(l, other lesson.Lesson) bool {
	return l.Enforced() && other.Enforced() && sameFolders(l.Within, other.Within) && s.stopsAlternative(*l.Guard, *other.Guard)
}

func (s *Step) stopsAlternative(g, of lesson.Guard) bool {
	// One rule may forbid a command and ask before its alternative.
	if len(of.Parts()) > 1 && covers(of, g) {
		g = g.Denials()
	}
	return slices.ContainsFunc(of.Alternatives(), func(command string) bool { return s.Stops(g, command) })
}

// Permits reports whether a lesson recommends or allows what a guard stops.
func (s *Step) Permits(l lesson.Lesson, g lesson.Guard) bool {
	g.Within = nil
	if l.Enforced() && s.stopsAlternative(g, *l.Guard) {
		return true
	}
	// Reading is slow, and words that do not name a thing do not allow it.
	mentions := func(name string) bool {
		return strings.Contains(strings.ToLower(l.Text), strings.ToLower(strings.Trim(name, "*/()")))
	}
	named := func(check lesson.Check) bool {
		if check.Command != nil {
			return mentions(check.Command.Program)
		}
		return check.Text != "" && mentions(check.Text) || slices.ContainsFunc(check.Paths, mentions)
	}
	return slices.ContainsFunc(g.Checks, named) && s.Allows(l.Text, g)
}
