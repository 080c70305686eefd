// Package programs knows how common command-line programs read their
// arguments: their other names, subcommands and flags, what they run in turn,
// and which tasks they do. The knowledge is searched as text, so it costs
// nothing at start-up.
package programs

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed table.txt
var table string

// Known reports whether the table describes the program, or it does a task.
func Known(program string) bool {
	program = Canonical(program)
	return len(lookup(program)) > 0 || taskOfProgram(program) != ""
}

// Canonical returns the usual name of a program, given any name or path for it.
func Canonical(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		if stem, ok := strings.CutSuffix(strings.ToLower(name), extension); ok {
			name = stem
		}
	}
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if stem := strings.TrimRight(name, "0123456789."); Among(stem, "python pip php ruby perl") {
		return stem
	}
	switch name {
	case "py":
		return "python"
	case "py.test":
		return "pytest"
	case "nodejs":
		return "node"
	case "yarnpkg":
		return "yarn"
	case "gradlew", "mvnw":
		return strings.TrimSuffix(name, "w")
	case "gmake", "gsed", "gawk", "gtimeout", "egrep", "fgrep":
		return name[1:]
	case "flyctl":
		return "fly"
	}
	return name
}

// Subcommands lists the program's known subcommands, in all their spellings.
func Subcommands(program string) []string {
	var names []string
	for _, item := range lookup(Canonical(program)) {
		if item[0] != '-' && item[0] != '%' {
			names = append(names, strings.Split(item, ",")...)
		}
	}
	return names
}

// HasSubcommand reports whether the word is one of the program's subcommands, at any depth.
func HasSubcommand(program, word string) bool {
	var holds func(key string) bool
	holds = func(key string) bool {
		return slices.ContainsFunc(lookup(key), func(item string) bool {
			spellings := strings.Split(item, ",")
			return item[0] != '-' && item[0] != '%' && (slices.Contains(spellings, word) || holds(key+" "+spellings[0]))
		})
	}
	return holds(Canonical(program))
}

// entry holds the items of one line of the table.
type entry []string

func lookup(key string) entry {
	_, rest, found := strings.Cut(table, "\n"+key+": ")
	if !found {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	items := strings.Fields(line)
	if other, ok := strings.CutPrefix(items[0], "@"); ok {
		return append(items[1:], lookup(strings.ReplaceAll(other, "_", " "))...)
	}
	return items
}

// find returns the first spelling of a subcommand or flag, or "" if it is unknown.
func (e entry) find(word string) (name string, takesValue bool) {
	for _, item := range e {
		spellings, takesValue := strings.CutSuffix(item, "=")
		for spelling := range strings.SplitSeq(spellings, ",") {
			if spelling == word && word[0] != '%' {
				name, _, _ = strings.Cut(spellings, ",")
				return name, takesValue
			}
		}
	}
	return "", false
}

func (e entry) marked(mark string) bool { return slices.Contains(e, mark) }

// Among reports whether a word is in a list that single spaces divide.
func Among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}
