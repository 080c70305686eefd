package compile

import (
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// readLine returns the words at the start of s that make a command line.
func (p *parser) readLine(s span, certain bool) (string, span) {
	if len(s) == 0 || !p.isProgram(s, certain) {
		return "", s
	}
	if s[0].isCode() {
		return s[0].raw, s[1:]
	}
	line := []string{s[0].word}
	if strings.Contains(s[0].raw, "/") {
		line[0] = s[0].raw
	}
	n := 1
	for ; n < len(s) && extends(line, s[n:]); n++ {
		word := s[n].raw
		if word == strings.ToUpper(word) && !isFlag(word) && isSubcommand(line[0], s[n].word) {
			word = s[n].word
		}
		line = append(line, word)
	}
	return strings.Join(line, " "), s[n:]
}

// extends reports whether the next word belongs to the command line.
func extends(line []string, rest span) bool {
	next := rest[0]
	switch {
	case next.word == "or":
		return false
	case isFlag(next.raw), isOperand(next.raw):
		return true
	case next.isCode() || next.word == ",":
		return false
	case isSubcommand(line[0], next.word) && len(line) == 1 && !rest.opens(conditions+"|"+reasons) || line[0] == "npm" && len(line) == 1 && next.word == "i" && isIdle(rest[1:]):
		return true
	case rest.opens(harmless + "|" + conditions + "|" + joiners + "|" + reasons + "|" + contrasts + "|" + determiners + "|" + permission):
		return false
	}
	last := line[len(line)-1]
	if operations.Holds(next.word) || branches.Holds(next.word) || remotes.Holds(next.word) || last == "run" || last == "-m" || line[0] == "sudo" && isProgramAt(rest) {
		return true
	}
	// An unknown word is taken for a subcommand only where the line ends with it.
	ends := isIdle(rest[1:]) || rest[1:].opens(joiners+"|"+conditions) || len(rest) > 1 && isFlag(rest[1].raw)
	return ends && len(line) <= 3 && !words.IsStop(next.word) && (!strings.HasSuffix(next.word, "s") || len(line) > 1) && !isFlag(last) && isName(next.word)
}

func isSubcommand(program, word string) bool {
	return operations.Holds(word) || slices.Contains(programs.Subcommands(program), word)
}

func isOperand(word string) bool {
	return word == "." || word == "*" || word != "" && (strings.Trim(word, "0123456789") == "" || strings.ContainsAny(word, "/:=~") || strings.Contains(word[1:], ".")) && !strings.Contains(word, " ")
}

// isName reports whether word could be the name of a program.
func isName(word string) bool {
	return word != "" && word[0] != '-' && !strings.ContainsFunc(word, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLower(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
}

// isProgram weighs the evidence that s begins with the name of a program.
func (p *parser) isProgram(s span, certain bool) bool {
	name, arguments, _ := strings.Cut(s[0].raw, " ")
	if !s[0].isCode() {
		name = s[0].word
		if len(s) > 1 {
			arguments = s[1].word
		}
	}
	if certain && (strings.HasPrefix(name, "./") || strings.HasSuffix(name, ".sh") || strings.HasPrefix(name, "bin/")) || strings.HasPrefix(name, "./") && !strings.HasSuffix(name, "/") && !strings.Contains(name[2:], ".") {
		return true
	}
	first, _, _ := strings.Cut(arguments, " ")
	known := isProgramAt(s)
	if !known && !isName(name) {
		return false
	}
	operated := isFlag(first) || isSubcommand(name, first)
	seen := slices.ContainsFunc(essence(p.Action.Command), func(c lesson.Command) bool { return c.Program == name })
	if scoped := s[1:].skip(harmless); len(scoped) > 0 && !operated && !certain && scoped.opens(places) {
		if paths, _ := readPlace(scoped.skip(places)); paths != nil && (!known || everydayWords.Holds(name)) {
			return false
		}
	}
	switch {
	case known && !everydayWords.Holds(name):
		return true
	case s[0].isCode():
		construct := meaning(name, constructs)
		return certain || seen || construct == nil && (known || operated || isProgramAt(p.instead))
	case known:
		alone := isIdle(s[1:]) || s[1:].opens(joiners)
		rival := isProgramAt(p.instead) && (alone || s[1:].opens("for|to"))
		return isFlag(first) || operated && name != "test" || alone && (certain || seen) && name != "test" || rival || first == "manage.py" || first == "artisan" || first == "setup.py"
	}
	common := words.IsStop(name) || s[:1].is(fileVerbs+"|"+addVerbs+"|"+runVerbs+"|"+operations+"|"+harmless)
	if class, _ := s.lookup(fileClasses); class != nil || common {
		return false
	}
	return seen || isFlag(first) || certain && destructive.Holds(first)
}

// essence returns what is objectionable in a command line that was run: its
// program, its subcommand and its dangerous flags.
func essence(line string) []lesson.Command {
	var best []lesson.Command
	highest := 0
	for _, part := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("&|;\n", r) }) {
		for _, c := range parsed([]string{strings.TrimSpace(part)}) {
			whole := c
			c.Flags = slices.DeleteFunc(slices.Clone(c.Flags), func(flag string) bool { return !dangerousFlags.Holds(flag) })
			c.Args = slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return len(c.Flags) > 0 || !isTelling(c, arg) })
			weight := 1 + 2*len(c.Flags) + len(c.Args)
			switch {
			case incidental.Holds(c.Program) && len(c.Flags) == 0:
				continue
			case len(c.Sub) > 0 && destructive.Holds(c.Sub[len(c.Sub)-1]):
				weight++
			case len(c.Sub)+len(c.Flags)+len(c.Args) == 0:
				// Nothing says that the whole program was meant.
				c = whole
			}
			if weight >= highest {
				best, highest = []lesson.Command{c}, weight
			}
		}
	}
	return best
}

// isTelling reports whether an operand says what a command does, not what to.
func isTelling(c lesson.Command, arg string) bool {
	return arg == "." || arg == "777" || branches.Holds(arg) || operations.Holds(arg) || slices.Equal(c.Sub, []string{"run"}) && c.Args[0] == arg
}
