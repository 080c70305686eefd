package programs

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Matches reports whether the invocation is one of those that c describes.
func (inv *Invocation) Matches(c lesson.Command) bool {
	if inv.Program != Canonical(c.Program) {
		return false
	}
	operands, ok := inv.after(c.Sub)
	if !ok {
		return false
	}
	for _, flag := range c.Flags {
		if !inv.hasSpelling(flag) {
			return false
		}
	}
	for _, pattern := range c.Args {
		if !slices.ContainsFunc(operands, func(operand string) bool { return inv.operandMatches(pattern, operand) }) {
			return false
		}
	}
	return !slices.ContainsFunc(c.Unless, inv.hasSpelling)
}

// after returns the operands that follow the subcommand, if it is the one given.
func (inv *Invocation) after(sub []string) ([]string, bool) {
	if len(sub) == 0 {
		return inv.Operands, true
	}
	wanted := Parse(append([]string{inv.Program}, sub...)).Operands
	if inv.Program == "git" && slices.Equal(wanted, []string{"stash"}) && among(inv.Operand(1), "list show") {
		return nil, false
	}
	for i, operand := range inv.Operands {
		if len(wanted) == 0 {
			return inv.Operands[i:], true
		}
		if wildcard(wanted[0], operand) {
			wanted = wanted[1:]
		} else if !slices.Contains(inv.doubtful, i) && !among(inv.Program, "make mvn gradle rake") {
			return nil, false
		}
	}
	return nil, len(wanted) == 0
}

// Operand returns the operand at an index, or "" if there are too few.
func (inv *Invocation) Operand(i int) string {
	if i < len(inv.Operands) {
		return inv.Operands[i]
	}
	return ""
}

// hasSpelling reports whether all the flags that a word such as -rf or
// --context=prod stands for were given.
func (inv *Invocation) hasSpelling(word string) bool {
	if len(word) < 2 {
		return false
	}
	wanted := Invocation{Program: inv.Program, Operands: slices.Clone(inv.Operands[:inv.Depth]), Depth: inv.Depth, scopes: inv.scopes}
	wanted.readFlag(word, nil)
	wanted.spellOut()
	for _, want := range wanted.Flags {
		given := func(f Flag) bool {
			if want.Value == "" {
				return f.Name == want.Name && f.Value != "false"
			}
			return f.Name == want.Name && (wildcard(want.Value, f.Value) || wildcard(want.Value, f.next))
		}
		if !slices.ContainsFunc(inv.Flags, given) {
			return false
		}
	}
	return true
}

func (inv *Invocation) operandMatches(pattern, operand string) bool {
	if wildcard(pattern, operand) || wildcard(tidyPath(pattern), tidyPath(operand)) {
		return true
	}
	// A package is the same package at any version.
	if end := strings.LastIndexAny(operand, "@=<>~["); end > 0 && among(inv.Operand(0), "install add get require pip") {
		name, _, _ := strings.Cut(operand[:end], "=")
		return wildcard(pattern, strings.TrimRight(name, "<>~!"))
	}
	return false
}

func tidyPath(word string) string {
	if len(word) > 1 {
		word = strings.TrimSuffix(word, "/")
	}
	return strings.TrimPrefix(word, "./")
}

// wildcard matches text against a pattern in which * stands for any text.
func wildcard(pattern, text string) bool {
	head, tail, starred := strings.Cut(pattern, "*")
	if !starred || pattern == text {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	parts := strings.Split(tail, "*")
	for _, part := range parts[:len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
