package compile

import (
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/english/phrase"
	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// readLine returns the words at the start of s that make a command line.
func (p *parser) readLine(s phrase.Span, certain bool) (string, phrase.Span) {
	if len(s) == 0 || !p.isProgram(s, certain) {
		return "", s
	}
	if s[0].IsCode() {
		return s[0].Raw, s[1:]
	}
	line := []string{s[0].Word}
	if strings.Contains(s[0].Raw, "/") {
		line[0] = s[0].Raw
	}
	n := 1
	for ; n < len(s) && extends(line, s[n:]); n++ {
		word := s[n].Raw
		if word == strings.ToUpper(word) && !isFlag(word) && isSubcommand(line[0], s[n].Word) {
			word = s[n].Word
		}
		line = append(line, word)
	}
	return strings.Join(line, " "), s[n:]
}

// extends reports whether the next word belongs to the command line.
func extends(line []string, rest phrase.Span) bool {
	next := rest[0]
	switch {
	case next.Word == "or":
		return false
	case isFlag(next.Raw), isOperand(next.Raw), strings.ContainsAny(next.Raw, "<|…&") && !next.IsCode(), line[len(line)-1] == "|":
		return true
	case next.IsCode() || next.Word == ",":
		return false
	case isSubcommand(line[0], next.Word) && len(line) == 1 && !rest.Opens(conditions+"|"+reasons) || line[0] == "npm" && len(line) == 1 && next.Word == "i" && isIdle(rest[1:]):
		return true
	case rest.Opens(harmless + "|" + conditions + "|" + joiners + "|" + reasons + "|" + contrasts + "|" + determiners + "|" + permission):
		return false
	}
	last := line[len(line)-1]
	if operations.Holds(next.Word) || branches.Holds(next.Word) || remotes.Holds(next.Word) || last == "run" || last == "-m" || line[0] == "sudo" && isProgramAt(rest) {
		return true
	}
	// An unknown word is taken for a subcommand only where the line ends with it.
	ends := isIdle(rest[1:]) || rest[1:].Opens(joiners+"|"+conditions) || len(rest) > 1 && isFlag(rest[1].Raw)
	return ends && len(line) <= 3 && !words.IsStop(next.Word) && (!strings.HasSuffix(next.Word, "s") || len(line) > 1) && !isFlag(last) && isName(next.Word)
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
func (p *parser) isProgram(s phrase.Span, certain bool) bool {
	name, arguments, _ := strings.Cut(s[0].Raw, " ")
	if !s[0].IsCode() {
		name = s[0].Word
		if len(s) > 1 {
			arguments = s[1].Word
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
	seen := p.wasRun(name)
	if scoped := s[1:].Skip(harmless); len(scoped) > 0 && !operated && !certain && scoped.Opens(places) {
		if paths, _ := readPlace(scoped.Skip(places)); paths != nil && (!known || everydayWords.Holds(name)) {
			return false
		}
	}
	switch {
	case known && !everydayWords.Holds(name):
		return true
	case s[0].IsCode():
		construct := phrase.Meaning(name, constructs).Items()
		return certain || seen || construct == nil && (known || operated || isProgramAt(p.instead))
	case known:
		alone := isIdle(s[1:]) || s[1:].Opens(joiners)
		rival := isProgramAt(p.instead) && (alone || s[1:].Opens("for|to"))
		return isFlag(first) || operated && name != "test" || alone && (certain || seen) && name != "test" || rival || first == "manage.py" || first == "artisan" || first == "setup.py"
	}
	common := words.IsStop(name) || s[:1].Is(fileVerbs+"|"+addVerbs+"|"+runVerbs+"|"+operations+"|"+harmless)
	if class, _ := s.Lookup(fileClasses); class != nil || common {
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
