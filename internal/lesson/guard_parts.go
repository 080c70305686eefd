package lesson

import (
	"cmp"
	"slices"
)

// ModeOf returns what a check does when it trips. A mode that the user chose
// for the guard holds for all of its checks.
func (g Guard) ModeOf(check Check) GuardMode {
	if g.ModeChosen {
		return g.Mode
	}
	return cmp.Or(check.Mode, g.Mode)
}

// InsteadOf returns what to do in place of what a check forbids.
func (g Guard) InsteadOf(check Check) string { return cmp.Or(check.Instead, g.Instead) }

// Parts splits the guard into guards whose Mode and Instead hold for all their
// checks, strictest first.
func (g Guard) Parts() (parts []Guard) {
	if !slices.ContainsFunc(g.Checks, func(check Check) bool { return check.Mode != "" || check.Instead != "" }) {
		return []Guard{g}
	}
	for _, check := range g.Checks {
		part := g
		part.Mode, part.Instead, part.Checks = g.ModeOf(check), g.InsteadOf(check), nil
		i := slices.IndexFunc(parts, func(other Guard) bool { return other.Mode == part.Mode && other.Instead == part.Instead })
		if i < 0 {
			i, parts = len(parts), append(parts, part)
		}
		check.Mode, check.Instead = "", ""
		parts[i].Checks = append(parts[i].Checks, check)
	}
	slices.SortStableFunc(parts, func(a, b Guard) int { return slices.Index(GuardModes, a.Mode) - slices.Index(GuardModes, b.Mode) })
	return parts
}

// Denials returns the guard with only the checks that deny.
func (g Guard) Denials() Guard {
	g.Checks = slices.DeleteFunc(slices.Clone(g.Checks), func(check Check) bool { return g.ModeOf(check) != Deny })
	return g
}
