// Package relate tells whether a new rule repeats an older one, reverses it, or
// is about something else.
//
// Same and Opposite each retire one of the two texts, so in doubt the answer is
// Different, which costs only a near-duplicate. See docs/reference/plain-forms.md.
package relate

import (
	"math/bits"
	"slices"
	"strings"
)

// Relation is how a newer rule stands to an older one.
type Relation int

// The relations.
const (
	Different Relation = iota
	Same
	Opposite
)

// String returns the relation's name in lower case.
func (r Relation) String() string { return [...]string{"different", "same", "opposite"}[r] }

// maxAlternative is the most terms that one half of "X, not Y" can have and
// still be an alternative, not a rule of its own.
const maxAlternative = 3

// Compare relates a newer statement to an older one where every term can be
// accounted for. Anything less takes a model to judge.
func Compare(older, newer Statement) Relation {
	switch {
	case older.text == newer.text:
		return Same
	case older.signature&newer.signature == 0 && (len(older.all) != 1 || len(newer.all) != 1),
		bits.OnesCount64(older.signature^newer.signature) > 2*maxAlternative,
		older.hasOwnPath(&newer) && newer.hasOwnPath(&older):
		return Different
	case slices.Equal(older.all, newer.all):
		return compareRoles(&older, &newer)
	case isHalfOf(&older, &newer), isHalfOf(&newer, &older):
		return Same
	case rejects(&older, &newer), rejects(&newer, &older), changesValue(&older, &newer):
		return Opposite
	}
	return Different
}

// compareRoles relates statements that are made of the same terms.
func compareRoles(a, b *Statement) Relation {
	aMixed, bMixed := a.forbids && len(a.asked) > 0, b.forbids && len(b.asked) > 0
	switch {
	case aMixed && bMixed && !a.banned.meets(b.banned) && len(a.banned) > 0 && len(b.banned) > 0:
		return Opposite
	case isRearranged(a, b):
		return Different
	case a.forbids != b.forbids:
		return Opposite
	case !aMixed && !bMixed, slices.Equal(a.banned, b.banned):
		return Same
	}
	return Different
}

// isRearranged tells "lint before tests" from "tests before lint".
func isRearranged(a, b *Statement) bool {
	if !a.setting.within(b.setting) && !b.setting.within(a.setting) {
		return true
	}
	return swapsTerms(a, b) || (a.ordered || b.ordered) && !slices.EqualFunc(a.terms, b.terms, func(x, y term) bool { return x.text == y.text })
}

// swapsTerms tells "replace X with Y" from "replace Y with X", in any language:
// two terms that play one part in both statements come in opposite orders.
func swapsTerms(a, b *Statement) bool {
	type part struct {
		role   role
		banned bool
	}
	last := map[[2]part]int{}
	for i, t := range a.terms {
		at := b.index(t.text)
		if at < 0 || a.index(t.text) < i || t.text == "before" {
			continue
		}
		parts := [2]part{{t.role, t.banned}, {b.terms[at].role, b.terms[at].banned}}
		if at < last[parts] {
			return true
		}
		last[parts] = at
	}
	return false
}

// hasOwnPath reports whether s names a file or folder that other does not.
func (s *Statement) hasOwnPath(other *Statement) bool {
	return slices.ContainsFunc(s.all, func(text string) bool { return strings.Contains(text, "/") && !other.all.has(text) })
}

// isHalfOf reports whether part is "X" or "not Y" where whole is "X, not Y".
func isHalfOf(part, whole *Statement) bool {
	if !whole.contrast || part.contrast || !part.all.within(whole.all) || !whole.setting.within(part.all) {
		return false
	}
	rest := whole.all.minus(part.all)
	if len(rest) > maxAlternative || isRearranged(part, whole) {
		return false
	}
	if part.forbids {
		return len(part.asked) == 0 && whole.banned.within(part.all) && rest.within(whole.asked)
	}
	return slices.Equal(rest, whole.banned)
}

// rejects reports whether a, which is "X, not Y", rules out just what b asks
// for, or asks for just what b rules out.
func rejects(a, b *Statement) bool {
	if !a.contrast || !a.setting.within(b.all) || !b.setting.within(a.all) || len(a.all.minus(b.all)) > maxAlternative {
		return false
	}
	if a.banned.within(b.all) && !a.banned.meets(b.banned) {
		return b.all.minus(b.banned).within(a.all) && (b.contrast || !b.forbids)
	}
	return b.forbids && len(b.asked) == 0 && slices.Equal(a.asked, b.banned)
}

// changesValue reports whether the statements differ only in one value that
// cannot be both, such as a number of spaces.
func changesValue(older, newer *Statement) bool {
	was, now := older.all.minus(newer.all), newer.all.minus(older.all)
	if len(was) != 1 || len(now) != 1 || older.forbids != newer.forbids || !slices.Equal(older.banned, newer.banned) {
		return false
	}
	a, b := older.terms[older.index(was[0])], newer.terms[newer.index(now[0])]
	if a.banned || b.banned || a.role == scope || b.role == scope {
		return false
	}
	if a.family != "" && a.family == b.family {
		// "Update pnpm" does not undo "update npm": a tool must be the one chosen.
		return !isTool(a.family) || a.chosen && b.chosen
	}
	return a.chosen && b.chosen && len(older.all) > 1 && (newer.change || older.contrast && newer.contrast)
}

func (s *Statement) index(text string) int {
	return slices.IndexFunc(s.terms, func(t term) bool { return t.text == text })
}
