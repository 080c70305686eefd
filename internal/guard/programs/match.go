package programs

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Matches reports whether the invocation is one of those that c describes.
func (inv *Invocation) Matches(c lesson.Command) bool {
	// With no subcommand, a rule on docker-compose is about that spelling.
	if c.Program == "docker-compose" && len(c.Sub) > 0 && inv.IsCompose() {
		c.Program, c.Sub = "docker", append([]string{"compose"}, c.Sub...)
	}
	if c.Program != "" && inv.Program != Canonical(c.Program) || c.Task != "" && !inv.surelyDoes(c.Task) {
		return false
	}
	operands, ok := inv.after(c.Sub)
	if !ok {
		return false
	}
	for _, flag := range c.Flags {
		if !inv.hasSpelling(flag) || inv.Program == "git" && len(c.Sub) == 0 && IsGlobalGitFlag(flag) && !inv.leadsWith(flag) {
			return false
		}
	}
	if slices.ContainsFunc(c.Leading, func(flag string) bool { return !inv.leadsWith(flag) }) {
		return false
	}
	for _, pattern := range c.Args {
		if !slices.ContainsFunc(operands, func(operand string) bool { return inv.operandMatches(pattern, operand) }) && !inv.hasValue(pattern) {
			return false
		}
	}
	return !slices.ContainsFunc(c.Unless, inv.hasSpelling)
}

func (inv *Invocation) leadsWith(flag string) bool {
	start := Invocation{Program: inv.Program, scopes: inv.scopes[:1]}
	start.Flags = slices.DeleteFunc(slices.Clone(inv.Flags), func(f Flag) bool { return !f.Leading })
	return start.hasSpelling(flag)
}

// hasValue reports whether a flag's value matches, as the host of psql -h does.
// Prose and exclusions only mention a thing, and a lone * asks for an operand.
func (inv *Invocation) hasValue(pattern string) bool {
	if strings.HasPrefix(pattern, "-") && slices.Contains(inv.Args, pattern) {
		return true
	}
	return pattern != "*" && slices.ContainsFunc(inv.Flags, func(f Flag) bool {
		mentions := Among(f.Name, "--message --title --body --description --trailer --push-option") || strings.HasPrefix(f.Name, "--exclude") || strings.HasPrefix(f.Name, "--ignore")
		return f.Value != "" && !mentions && Wildcard(tidyPath(pattern), tidyPath(f.Value))
	})
}

// after returns the operands that follow the subcommand, if it is the one given.
func (inv *Invocation) after(sub []string) ([]string, bool) {
	if len(sub) == 0 {
		return inv.Operands, true
	}
	wanted := Parse(append([]string{inv.Program}, sub...)).Operands
	if inv.Program == "git" && slices.Equal(wanted, []string{"stash"}) && Among(inv.Operand(1), "list show") {
		return nil, false
	}
	for i, operand := range inv.Operands {
		if len(wanted) == 0 {
			return inv.Operands[i:], true
		}
		if Wildcard(wanted[0], operand) {
			wanted = wanted[1:]
		} else if !slices.Contains(inv.doubtful, i) && !Among(inv.Program, "make mvn gradle rake") {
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
			return f.Name == want.Name && (Wildcard(want.Value, f.Value) || Wildcard(want.Value, f.next))
		}
		if !slices.ContainsFunc(inv.Flags, given) {
			return false
		}
	}
	return true
}

func (inv *Invocation) operandMatches(pattern, operand string) bool {
	if Wildcard(pattern, operand) || Wildcard(tidyPath(pattern), tidyPath(operand)) {
		return true
	}
	// A package is the same package at any version.
	if end := strings.LastIndexAny(operand, "@=<>~["); end > 0 && Among(inv.Operand(0), "install add get require pip") {
		name, _, _ := strings.Cut(operand[:end], "=")
		return Wildcard(pattern, strings.TrimRight(name, "<>~!"))
	}
	return false
}

func tidyPath(word string) string {
	if len(word) > 1 {
		word = strings.TrimSuffix(word, "/")
	}
	return strings.TrimPrefix(word, "./")
}

// Wildcard matches text against a pattern in which * stands for any text.
func Wildcard(pattern, text string) bool {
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
