package compile

import (
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && strings.Trim(word, "->") != ""
}

func isProgramAt(s span) bool {
	if len(s) == 0 {
		return false
	}
	name, _, _ := strings.Cut(strings.ToLower(s[0].raw), " ")
	return programs.Known(name) || family(name) != nil || otherPrograms.Holds(name) || strings.HasPrefix(name, "./")
}

func commandChecks(commands []lesson.Command) rule {
	var r rule
	for _, c := range commands {
		r.checks = append(r.checks, lesson.Check{Kind: lesson.CommandCheck, Command: &c})
	}
	return r
}

func parsed(lines []string) []lesson.Command {
	var commands []lesson.Command
	for _, line := range lines {
		if c, err := guard.ParseCommand(line); err == nil {
			commands = append(commands, c)
		}
	}
	return commands
}

// commandRule reads a list of commands, with the flags that are spoken of apart.
func (p *parser) commandRule(s span) rule {
	object, hasVerb := s.after(runVerbs)
	if object.opens(pronouns) && isIdle(object.skip(pronouns)) && hasVerb {
		return p.pointedCommand(object)
	}
	if r := p.flagRule(s.skip(runVerbs + "|add|adding").skip(determiners)); r.checks != nil {
		return r
	}
	if means, _ := s.lookup(deeds); means != nil {
		object = s
	}
	certain := s.opens("run|running|execute|executing|invoke")
	commands, tail := p.readCommands(object, certain)
	if commands == nil {
		// "Don't update snapshots with jest -u", "never install with pip".
		if purpose, means, found := s.cut("with|using|via"); found && len(purpose) <= 4 {
			commands, tail = p.readCommands(means, false)
			r := commandChecks(commands).withTail(tail)
			r.unsure = r.unsure || r.checks != nil && r.coversProgram() && !servesJob(commands[0].Program, purpose)
			return r
		}
		return rule{}
	}
	r := commandChecks(commands)
	if !namesJob(r.checks, tail) && (r.coversProgram() || !explainsUse(tail)) {
		r = r.withTail(tail)
	}
	return r
}

func servesJob(program string, purpose span) bool {
	f := family(program)
	return f != nil && purpose.has(f.means)
}

// explainsUse recognises a tail such as "to get around the hooks", which gives
// the motive for a particular command and not a condition on it.
func explainsUse(tail span) bool {
	return tail.opens("to get|to skip|to bypass|to fix|to make|to silence|to work around|to clean|to undo|to discard|to stage|to install|to force")
}

func (p *parser) readCommands(s span, certain bool) (all []lesson.Command, tail span) {
	for {
		commands, rest := p.readCommand(s, certain || all != nil)
		if commands == nil && all != nil {
			commands, rest = sibling(all[len(all)-1], s)
		}
		if commands == nil {
			return all, tail
		}
		// In "git reset --hard or push" the verb's own meaning applies; in "docker rm or push" it does not.
		if n := len(all); n > 0 && all[n-1].Program != "git" && s.is(operations) {
			if same, _ := sibling(all[n-1], s); same != nil {
				commands = same
			}
		}
		all, tail = append(all, commands...), rest
		next, more := rest.after(joiners)
		if !more {
			return all, tail
		}
		s = next.skip(joiners).skip(runVerbs)
	}
}

// sibling reads a flag, a branch or a subcommand that takes the place of the
// last one in the command before it: "terraform apply or destroy".
func sibling(previous lesson.Command, s span) ([]lesson.Command, span) {
	if len(s) == 0 {
		return nil, s
	}
	swapped := func(list []string) []string { return append(slices.Clone(list[:len(list)-1]), s[0].raw) }
	switch word := s[0].raw; {
	case isFlag(word) && len(previous.Flags) > 0:
		previous.Flags = swapped(previous.Flags)
	case len(previous.Args) > 0 && (branches.Holds(word) || isOperand(word)):
		previous.Args = swapped(previous.Args)
	case len(previous.Sub) > 0 && isSubcommand(previous.Program, word):
		previous = lesson.Command{Program: previous.Program, Sub: swapped(previous.Sub)}
	default:
		return nil, s
	}
	return []lesson.Command{previous}, s[1:]
}

// readCommand reads a command as typed, or a verb that stands for some. Certain
// says that the words before it call for a program.
func (p *parser) readCommand(s span, certain bool) ([]lesson.Command, span) {
	lines, rest := s.lookup(deeds)
	if lines == nil {
		s = s.skip(determiners)
		lines, rest = s.lookup(deeds)
	}
	if lines != nil {
		if _, means, found := rest.cut("with|using"); found && isProgramAt(means) && len(rest)-len(means) == 1 {
			return nil, s
		}
		rest = rest.skip("my changes|your changes|changes|commits|code|the code|my work|anything|the package|packages|to git|to the remote|to remote|to github|to npm|to pypi")
		commands, tail := modified(parsed(lines), rest)
		// An object of its own narrows the verb: "commit comments" is not every commit.
		if !isIdle(tail) && !tail.opens(conditions+"|"+joiners) || tail.opens(objects) {
			return nil, s
		}
		return commands, tail
	}
	line, rest := p.readLine(s, certain)
	if line == "" {
		return nil, s
	}
	if p.Action.Command != "" && line == words.OneLine(p.Action.Command) || p.Action.Command == "" && strings.ContainsAny(line, "&|;") {
		return essence(line), rest
	}
	return modified(parsed([]string{line}), rest)
}

// modified applies "with F", "without F" and "to main" to commands.
func modified(commands []lesson.Command, s span) ([]lesson.Command, span) {
	for len(commands) > 0 {
		rest := s.skip("directly|straight|direct").skip("with|using|without|to|on|onto|into").skip(determiners + "|" + remotes)
		if len(rest) == 0 {
			break
		}
		word := rest[0].raw
		for i := range commands {
			c := &commands[i]
			switch {
			case isFlag(word) && s.opens("without"):
				c.Unless = append(c.Unless, word)
			case slices.Contains(c.Flags, word):
			case isFlag(word):
				c.Flags = append(c.Flags, strings.Fields(word)...)
			case branches.Holds(strings.ToLower(word)) && slices.Equal(c.Sub, []string{"push"}) && c.Program == "git":
				c.Args = append(c.Args, strings.ToLower(word))
			default:
				return commands, s
			}
		}
		s = rest[1:].skip("branch|flag")
	}
	return commands, s
}

// flagRule reads flags that come before their program: "-k or --insecure to curl".
func (p *parser) flagRule(s span) rule {
	var flags []string
	for len(s) > 0 && isFlag(s[0].raw) {
		flags, s = append(flags, s[0].raw), s[1:].skip("flag|flags|option").skip(joiners)
	}
	if flags == nil {
		return rule{}
	}
	target, found := s.after("to|with|on|in|for|when|when running|when you|when you run")
	owners, tail := p.readCommands(target, true)
	if !found || owners == nil {
		owners, tail = p.ownersOf(flags[0]), s
	}
	var commands []lesson.Command
	for _, owner := range owners {
		for _, flag := range flags {
			c := owner
			c.Flags = append(slices.Clone(owner.Flags), strings.Fields(flag)...)
			commands = append(commands, c)
		}
	}
	if explainsUse(tail) {
		tail = nil
	}
	return commandChecks(commands).withTail(tail)
}

// ownersOf returns the commands that a flag named alone belongs to.
func (p *parser) ownersOf(flag string) []lesson.Command {
	lines := meaning(strings.ToLower(flag), deeds)
	owners := parsed(lines)
	if owners == nil && slices.Contains(strings.Fields(p.Action.Command), flag) {
		owners = essence(p.Action.Command)
	}
	for i := range owners {
		owners[i].Flags, owners[i].Args = nil, nil
	}
	return owners
}

// pointedCommand reads "never do that" by what the text or the action names.
func (p *parser) pointedCommand(s span) rule {
	if named := p.mentioned(s, isProgramAt); named != nil {
		commands, _ := p.readCommand(named, false)
		r := commandChecks(commands)
		r.unsure = r.checks != nil && r.coversProgram() && !s.is("it")
		return r
	}
	r := commandChecks(essence(p.Action.Command))
	r.unsure = true
	return r
}
