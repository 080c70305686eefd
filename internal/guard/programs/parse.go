package programs

import (
	"slices"
	"strings"
)

// Invocation is a command line, read as its program would read it.
type Invocation struct {
	// Program is the canonical name; Spelling is the name or path as given.
	Program, Spelling string
	// Args are the words after the program, as given.
	Args []string
	// Operands are the words that are neither flags nor their values. The
	// first Depth of them are known subcommands, in their canonical spelling.
	Operands []string
	Depth    int
	Flags    []Flag
	// rest is the command or script that follows the program's own options.
	rest []string
	// doubtful indexes the operands that may be the value of an unknown flag.
	doubtful []int
	// scopes are the table's entries for the program and its subcommands.
	scopes []entry
}

// Flag is an option in its canonical spelling.
type Flag struct {
	Name, Value string
	// Leading marks one that stands before every subcommand and operand.
	Leading bool
	// next is the word after an unknown flag, which may be its value.
	next string
}

// Parse reads a command line, which must not be empty.
func Parse(argv []string) Invocation {
	inv := parse(argv)
	inv.spellOut()
	return inv
}

func parse(argv []string) Invocation {
	inv := Invocation{Program: Canonical(argv[0]), Spelling: argv[0], Args: argv[1:]}
	inv.scopes = []entry{lookup(inv.Program)}
	afterUnknown, flagsEnded := false, false
	for args := inv.Args; len(args) > 0; {
		word := args[0]
		switch {
		case word == "--" && !flagsEnded:
			flagsEnded, afterUnknown = !inv.startsPackageScript(), false
		case inv.Program == "cargo" && strings.HasPrefix(word, "+"):
		case len(word) > 1 && word[0] == '-' && !flagsEnded:
			args, afterUnknown = inv.readFlag(word, args[1:])
			if inv.Program == "python" && inv.Has("-m") {
				inv.keepRest(append([]string{inv.Value("-m")}, args...))
				return inv
			}
			continue
		case inv.wraps() || inv.scope().marked("%script"):
			inv.keepRest(args)
			return inv
		default:
			inv.addOperand(word, afterUnknown)
			afterUnknown = false
		}
		args = args[1:]
	}
	return inv
}

func (inv *Invocation) scope() entry { return inv.scopes[len(inv.scopes)-1] }

// startsPackageScript reports whether the words after -- are a script's own flags.
func (inv *Invocation) startsPackageScript() bool {
	return Among(inv.Program, "npm pnpm yarn bun") && (Among(inv.Sub(), "run test start") || inv.Depth == 0 && len(inv.Operands) > 0)
}

func (inv *Invocation) wraps() bool {
	return inv.scope().marked("%runs") || inv.scope().marked("%runs1")
}

func (inv *Invocation) keepRest(rest []string) {
	inv.rest = rest
	for _, word := range rest {
		if !strings.HasPrefix(word, "-") {
			inv.Operands = append(inv.Operands, word)
		}
	}
}

func (inv *Invocation) addOperand(word string, afterUnknown bool) {
	if inv.Program == "chmod" && len(inv.Operands) == 0 && len(word) == len("0777") {
		word = strings.TrimPrefix(word, "0")
	}
	if name, _ := inv.scope().find(word); name != "" && name[0] != '-' && inv.Depth == len(inv.Operands) {
		inv.Operands = append(inv.Operands, name)
		inv.Depth++
		inv.scopes = append(inv.scopes, lookup(inv.Program+" "+inv.Sub()))
		return
	}
	if afterUnknown {
		inv.doubtful = append(inv.doubtful, len(inv.Operands))
		inv.Flags[len(inv.Flags)-1].next = word
	}
	inv.Operands = append(inv.Operands, word)
}

func (inv *Invocation) findFlag(spelling string) (name string, takesValue, known bool) {
	if inv.scopes[0].marked("%long") && Among(inv.Program, "go terraform tofu") && strings.HasPrefix(spelling, "--") {
		spelling = spelling[1:]
	}
	for _, scope := range slices.Backward(inv.scopes) {
		if name, takesValue := scope.find(spelling); name != "" {
			return name, takesValue, true
		}
	}
	return spelling, false, false
}

// readFlag records the flags in word, and returns the words left after them.
func (inv *Invocation) readFlag(word string, rest []string) (left []string, unknown bool) {
	whole := strings.HasPrefix(word, "--") || inv.scopes[0].marked("%long")
	for letters := word[1:]; letters != ""; {
		spelling, value, attached := "-"+letters[:1], letters[1:], len(letters) > 1
		letters = letters[1:]
		if whole {
			spelling, value, attached = strings.Cut(word, "=")
			letters = ""
		}
		name, takesValue, known := inv.findFlag(spelling)
		unknown = !known && !attached
		switch {
		case takesValue && !attached && len(rest) > 0:
			value, rest = rest[0], rest[1:]
		case whole:
		case takesValue, strings.HasPrefix(letters, "="), spelling == "-i" && Among(inv.Program, "sed perl"):
			value, letters = strings.TrimPrefix(value, "="), ""
		default:
			value = ""
		}
		inv.Flags = append(inv.Flags, Flag{Name: name, Value: value, Leading: len(inv.Operands) == 0})
	}
	return rest, unknown
}

// Sub returns the known subcommands, joined by spaces.
func (inv *Invocation) Sub() string { return strings.Join(inv.Operands[:inv.Depth], " ") }

// Has reports whether any of the flags, in canonical spelling, was given.
func (inv *Invocation) Has(names ...string) bool {
	return slices.ContainsFunc(inv.Flags, func(f Flag) bool { return slices.Contains(names, f.Name) })
}

// Values returns each value given for a flag.
func (inv *Invocation) Values(name string) []string {
	var values []string
	for _, flag := range inv.Flags {
		if flag.Name == name {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Value returns the last value given for a flag, or "".
func (inv *Invocation) Value(name string) string {
	if values := inv.Values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// OnlyAsks reports whether the program just prints its help or its version.
func (inv *Invocation) OnlyAsks() bool {
	if inv.Has("--help", "-help") {
		return true
	}
	if len(inv.Args) == 1 && Among(inv.Args[0], "--version -version -v -V -h") {
		return inv.Args[0] != "-v" || Among(inv.Program, "npm npx pnpm yarn bun node ruby php git docker")
	}
	return inv.Depth > 0 && inv.Depth == len(inv.Operands) && inv.Has("-h")
}

// DryRun reports whether the program was told to only show what it would do.
func (inv *Invocation) DryRun() bool {
	return inv.Has("--dry-run", "--dryrun") && !Among(inv.Value("--dry-run"), "none false")
}

// String returns the command line.
func (inv *Invocation) String() string {
	return strings.Join(append([]string{inv.Program}, inv.Args...), " ")
}
