package compile

import (
	"slices"
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

const (
	shells phrase.List = "sh|bash|zsh"
	// gitOptions mean something else, or nothing, after a subcommand.
	gitOptions phrase.List = "-C|-c|-p|-P|--git-dir|--work-tree|--no-pager"
	through    phrase.List = "through|via|with|using|under|inside"
)

// written reads a command line as a rule writes it: with placeholders, with
// alternatives, or as a pipe or a chain. It is not whole if a part is left out.
func written(line string) (commands []lesson.Command, whole bool) {
	fields := withoutPlaceholders(strings.Fields(strings.TrimPrefix(line, "$ ")))
	if len(fields) == 0 {
		return nil, false
	}
	plain := true
	for i, field := range fields {
		choices, err := choicesIn(fields[:i], field)
		plain = plain && err == nil && (i == 0 || !mayBePlaceholder(field))
		if len(choices) > 1 && len(fields) <= 8 && !slices.ContainsFunc(fields[i+1:], func(f string) bool { return strings.ContainsAny(f, "/|{") }) {
			whole = true
			for _, choice := range choices {
				some, ok := written(strings.Join(slices.Concat(fields[:i], []string{choice}, fields[i+1:]), " "))
				commands, whole = append(commands, some...), whole && ok
			}
			return commands, whole
		}
	}
	commands, whole = shaped(fields)
	return commands, whole && plain
}

// mayBePlaceholder recognises RELEASE_NAME and --name=RELEASE, which could also
// be meant as written. Git's HEAD and HTTP's methods are real words.
func mayBePlaceholder(word string) bool {
	if _, value, found := strings.Cut(word, "="); isFlag(word) || found {
		word = value
	}
	return slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(`/:@"'$[]~^`, r) }), func(part string) bool {
		part = strings.TrimRight(part, ".…")
		return part == strings.ToUpper(part) && part != strings.ToLower(part) && isName(strings.ToLower(part)) &&
			!strings.HasSuffix(part, "HEAD") && !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, part)
	})
}

// shaped reads one command, with its variables, its pipe or its chain.
func shaped(fields []string) (commands []lesson.Command, whole bool) {
	line := strings.Join(fields, " ")
	var sets []string
	for fields = slices.DeleteFunc(fields, func(f string) bool { return f == "export" && len(fields) > 1 }); len(fields) > 0 && isAssignment(fields[0]); {
		sets, fields = append(sets, strings.TrimSuffix(fields[0], "=*")), fields[1:]
	}
	source, reader, piped := strings.Cut(line, "|")
	switch {
	case sets != nil && strings.Trim(strings.Join(fields, ""), "*") == "":
		return []lesson.Command{{Sets: sets}}, true
	case fields[0] == "cd" && strings.Trim(line[2:], " *") == "&&":
		return []lesson.Command{{Program: "cd", Chained: true}}, true
	case strings.ContainsAny(line, "&;") || strings.Contains(reader, "|"):
		parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("&|;", r) })
		parts = slices.DeleteFunc(parts, func(part string) bool {
			name, operand, _ := strings.Cut(strings.TrimSpace(part), " ")
			return incidental.Holds(name) && operand != "*"
		})
		return essence(line), len(parts) == 1 && strings.Contains(line, "&&")
	case piped:
		to := strings.Fields(strings.TrimPrefix(strings.TrimSpace(reader), "sudo "))
		if len(to) == 0 {
			return nil, false
		}
		return pipedTo(parsed([]string{strings.TrimRight(source, " *")}), to[0]), len(to) == 1
	}
	commands = parsed([]string{strings.Join(fields, " ")})
	for i := range commands {
		c := &commands[i]
		c.Sets = append(c.Sets, sets...)
		if c.Program == "git" && len(c.Flags) > 0 && len(fields) > 1 && gitOptions.Holds(fields[1]) {
			c.Leading, c.Flags = []string{c.Flags[0]}, c.Flags[1:]
		}
		c.Sub = slices.DeleteFunc(c.Sub, func(word string) bool { return word == "*" })
	}
	return commands, !strings.ContainsAny(line, "<>")
}

// withoutPlaceholders puts * for an operand such as <name>, and drops what is optional.
func withoutPlaceholders(fields []string) (kept []string) {
	for _, field := range fields {
		bare := strings.Trim(field, `"'`)
		from, to := strings.IndexAny(bare, "<{"), strings.LastIndexAny(bare, ">}")
		marked := from >= 0 && to > from+1 && !strings.ContainsAny(bare, ",|")
		afterFlag := len(kept) > 0 && isFlag(kept[len(kept)-1])
		switch {
		case bare == "..." || bare == "…" || strings.HasPrefix(bare, "[") && strings.HasSuffix(bare, "]"):
		case marked && isFlag(bare):
			kept = append(kept, strings.TrimSuffix(bare[:from], "="))
		case marked && (from > 0 || to < len(bare)-1):
			kept = append(kept, strings.TrimSuffix(bare[:from], "$")+"*"+strings.TrimSuffix(bare[to+1:], "..."))
		case marked || strings.HasPrefix(bare, "path/to/") || len(kept) > 0 && phrase.List("NAME|FILE|URL|PATH|DIR|BRANCH|PACKAGE|ID|X").Holds(strings.TrimPrefix(bare, "$")):
			if !afterFlag {
				kept = append(kept, "*")
			}
		default:
			kept = append(kept, field)
		}
	}
	return kept
}

// choicesIn splits "apply/destroy" and "{up,down}", unlike a path or a pipe.
func choicesIn(before []string, word string) ([]string, error) {
	if len(before) == 0 {
		return nil, nil
	}
	if inner, ok := strings.CutPrefix(word, "{"); ok {
		return strings.FieldsFunc(inner, func(r rune) bool { return r == ',' || r == '|' || r == '}' }), nil
	}
	choices := strings.Split(strings.ReplaceAll(word, "|", "/"), "/")
	every := func(holds func(string) bool) bool {
		return !slices.ContainsFunc(choices, func(choice string) bool { return !holds(choice) })
	}
	isSub := func(choice string) bool { return isSubcommand(before[0], choice) }
	takesSub := len(programs.Subcommands(before[0])) > 0 || otherPrograms.Holds(before[0]) || before[0] == "make"
	if every(isFlag) || takesSub && every(isName) && (len(before) == 1 && !strings.Contains(word, "|") && slices.ContainsFunc(choices, isSub) || every(isSub) || every(branches.Holds)) {
		return choices, nil
	}
	return guard.Choices(strings.Join(before, " "), word)
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name == strings.ToUpper(name) && name != strings.ToLower(name) && isName(strings.ToLower(name))
}

func pipedTo(commands []lesson.Command, reader string) []lesson.Command {
	for i := range commands {
		if commands[i].PipedTo = []string{reader}; shells.Holds(reader) || reader == "shell" {
			commands[i].PipedTo = shells.Items()
		}
	}
	return commands
}

// shapeRule reads what a command line must not look like, whatever it runs.
func (p *parser) shapeRule(s phrase.Span) rule {
	const everyCommand = determiners + "|each|shell|bash|terminal|command|commands"
	if rest, ok := s.After("pipe|piping"); ok {
		source, reader, _ := rest.Cut("into|to|through")
		commands, unread := p.readCommands(source.Skip("the output of|output from"), true)
		if reader = reader.Skip(determiners); len(reader) == 0 || !isProgramAt(reader) && !reader.Opens(shells+"|shell") {
			return rule{}
		}
		to := reader[0].Raw
		for reader = reader[1:]; len(reader) > 1 && reader.Opens("or") && shells.Holds(to) && shells.Holds(reader[1].Raw); {
			reader = reader[2:]
		}
		return commandChecks(pipedTo(commands, to)).withTail(unread.Skip("output|straight")).placed(reader)
	}
	if rest, ok := s.After("prefix|prefixing|prepend|prepending|start|starting|begin|chain|chaining"); ok {
		rest = rest.Skip(everyCommand + "|with")
		if len(rest) > 0 && s.Has("command|commands") && strings.Trim(strings.Join(withoutPlaceholders(strings.Fields(rest[0].Raw)), ""), "*&") == "cd" {
			return commandChecks([]lesson.Command{{Program: "cd", Chained: true}}).placed(rest[1:].Skip(everyCommand + "|to|with|before|in front of"))
		}
	}
	if rest := s.Skip(runVerbs + "|set|setting|export|exporting|with|" + everyCommand); len(rest) > 0 && isAssignment(strings.TrimPrefix(rest[0].Raw, "export ")) {
		if tail := rest[1:]; isIdle(tail) || explainsUse(tail) {
			commands, whole := written(rest[0].Raw)
			r := commandChecks(commands)
			r.unsure = !whole
			return r
		}
	}
	return rule{}
}

// taskRule reads "run the tests", whichever program does it.
func (p *parser) taskRule(s phrase.Span) rule {
	object, ok := s.After("run|running|execute")
	var commands []lesson.Command
	tail := object
	for more := ok; more; object, more = tail.After(joiners) {
		task, rest := object.Skip(joiners + "|the|any|our|my").Lookup(tasks)
		if task == nil || object.Has("unit") {
			break
		}
		commands, tail = append(commands, lesson.Command{Task: task[0]}), rest
	}
	if !isIdle(tail) && !tail.Opens(conditions) {
		return rule{}
	}
	return commandChecks(commands).placed(tail)
}

// wrapperRule reads "only run X through W", and "X only through W".
func (p *parser) wrapperRule(c phrase.Span) rule {
	if !c.Has("only|always|must") {
		return rule{}
	}
	object, wrapper, _ := c.Skip(demands).Skip(runVerbs).Cut(through)
	object = object.Until("only|always|must|should")
	commands, tail := p.readCommands(object, c.Has("run"))
	return p.unlessVia(commands, wrapper).withTail(tail).as(lesson.Deny)
}

func (p *parser) unlessVia(commands []lesson.Command, wrapper phrase.Span) rule {
	line, rest := p.readLine(wrapper, true)
	if line == "" || !wrapper[0].IsCode() && !strings.Contains(line, " ") && jobOf(line) == "" {
		return rule{}
	}
	r := commandChecks(commands).each(func(c *lesson.Check) {
		c.Command.UnlessVia = []string{strings.TrimSuffix(line, " "+c.Command.Program)}
		c.Instead = c.Command.UnlessVia[0] + " " + commandLine(*c.Command)
	})
	r.unsure = !r.all(func(c lesson.Check) bool { return !stops(c, lesson.Example{Command: c.Instead}, "") })
	return r.placed(rest)
}

// illustrated reads "do not …: `cmd`", whose own words name nothing to check.
// The code could also be what to do, so the words or the command must tell.
func (p *parser) illustrated(s phrase.Span) (rule, bool) {
	at := slices.IndexFunc(s, func(t phrase.Token) bool { return t.Mark == ":" })
	if at < 0 || at+1 == len(s) || !s[at+1].IsCode() {
		return rule{}, false
	}
	head, ok := s[:at].After(forbids)
	if !ok || s.Opens("no|not|stop|dont forget|do not forget|never forget") || p.predicate(head, lesson.Deny).checks != nil {
		return rule{}, false
	}
	commands, tail := p.readCommands(s[at+1:], head.Opens("run|execute"))
	r := commandChecks(commands).as(lesson.Deny).withTail(tail)
	harmful := r.all(func(c lesson.Check) bool {
		return slices.ContainsFunc(slices.Concat(c.Command.Sub, c.Command.Flags, c.Command.Args), func(word string) bool { return destructive.Holds(word) || dangerousFlags.Holds(word) })
	})
	pointed := len(head.Skip(runVerbs+"|"+determiners+"|ever|following")) == 0 || head.Opens(runVerbs) && head[len(head)-1:].Is("command|commands")
	r.unsure = r.unsure || !pointed && !harmful || head.Has(conditions+"|directly|manually|by hand") || s.Opens(softens)
	return r, commands != nil
}
