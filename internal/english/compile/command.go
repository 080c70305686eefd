package compile

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && strings.Trim(word, "->") != ""
}

func isProgramAt(s phrase.Span) bool {
	if len(s) == 0 {
		return false
	}
	name, _, _ := strings.Cut(strings.ToLower(s[0].Raw), " ")
	return programs.Known(name) || jobOf(name) != "" || otherPrograms.Holds(name) || strings.HasPrefix(name, "./")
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
func (p *parser) commandRule(s phrase.Span) rule {
	object, hasVerb := s.After(runVerbs)
	if object.Opens(pronouns) && isIdle(object.Skip(pronouns)) && hasVerb {
		return p.pointedCommand(object)
	}
	if r := p.flagRule(s.Skip(runVerbs + "|add|adding").Skip(determiners)); r.checks != nil {
		return r
	}
	if means, _ := s.Lookup(deeds); means != nil {
		object = s
	}
	certain := s.Opens("run|running|execute|executing|invoke")
	commands, tail := p.readCommands(object, certain)
	if commands == nil {
		// "Don't update snapshots with jest -u", "never install with pip".
		if purpose, means, found := s.Cut("with|using|via"); found && len(purpose) <= 4 {
			commands, tail = p.readCommands(means, false)
			r := commandChecks(commands).withTail(tail)
			r.unsure = r.unsure || r.checks != nil && r.coversProgram() && !purpose.Has(jobOf(commands[0].Program))
			return r
		}
		return rule{}
	}
	if wrapper, ok := tail.Skip(harmless).After("without|outside|outside of|except through|except via|except with"); ok {
		if r := p.unlessVia(commands, wrapper); r.checks != nil {
			return r
		}
	}
	r := commandChecks(commands)
	if !namesJob(r.checks, tail) && (r.coversProgram() || !explainsUse(tail)) {
		r = r.placed(tail)
	}
	return r
}

// explainsUse recognises a tail such as "to get around the hooks", which gives
// the motive for a particular command and not a condition on it.
func explainsUse(tail phrase.Span) bool {
	return tail.Opens("to get|to skip|to bypass|to fix|to make|to silence|to work around|to clean|to undo|to discard|to stage|to install|to force") && !tail.Has(limits+"|in|on")
}

func (p *parser) readCommands(s phrase.Span, certain bool) (all []lesson.Command, tail phrase.Span) {
	for {
		commands, rest := p.readCommand(s, certain || all != nil)
		if commands == nil && all != nil {
			commands, rest = sibling(all[len(all)-1], s)
		}
		if commands == nil {
			return all, tail
		}
		// In "git reset --hard or push" the verb's own meaning applies; in "docker rm or push" it does not.
		if n := len(all); n > 0 && all[n-1].Program != "git" && s.Is(operations) {
			if same, _ := sibling(all[n-1], s); same != nil {
				commands = same
			}
		}
		// In "commit or push to main" the branch is that of both.
		for i := range all {
			if all[i].Program == "git" && all[i].Branches == nil && len(all[i].Flags) == 0 && commands[0].Branches != nil {
				all[i].Branches = commands[0].Branches
			}
		}
		all, tail = append(all, commands...), rest
		next, more := rest.After(joiners)
		if !more {
			return all, tail
		}
		s = next.Skip(joiners).Skip(runVerbs)
	}
}

// sibling reads a flag, a branch or a subcommand that takes the place of the
// last one in the command before it: "terraform apply or destroy".
func sibling(previous lesson.Command, s phrase.Span) ([]lesson.Command, phrase.Span) {
	if len(s) == 0 {
		return nil, s
	}
	swapped := func(list []string) []string { return append(slices.Clone(list[:len(list)-1]), s[0].Raw) }
	switch word := s[0].Raw; {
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
func (p *parser) readCommand(s phrase.Span, certain bool) ([]lesson.Command, phrase.Span) {
	lines, rest := s.Lookup(deeds)
	if lines == nil {
		s = s.Skip(determiners)
		lines, rest = s.Lookup(deeds)
	}
	if lines != nil {
		if _, means, found := rest.Cut("with|using"); found && isProgramAt(means) && len(rest)-len(means) == 1 {
			return nil, s
		}
		rest = rest.Skip("my changes|your changes|changes|commits|code|the code|my work|anything|the package|packages|to git|to the remote|to remote|to github|to npm|to pypi")
		commands, tail := modified(parsed(lines), rest)
		// An object of its own narrows the verb: "commit comments" is not every commit.
		if !isIdle(tail) && !tail.Opens(conditions+"|"+joiners) || tail.Opens(objects) {
			return nil, s
		}
		return commands, tail
	}
	line, rest := p.readLine(s, certain)
	if line == "" {
		return nil, s
	}
	if p.Action.Command != "" && line == words.OneLine(p.Action.Command) {
		return essence(line), rest
	}
	commands, whole := written(line)
	p.clipped = p.clipped || !whole
	return modified(commands, rest)
}

// readBranches reads "main or the `next` branch".
func readBranches(s phrase.Span) (names []string, rest phrase.Span) {
	rest = s
	for len(s) > 0 {
		switch {
		case branches.Holds(s[0].Word):
			names = append(names, s[0].Word)
		case s[0].IsCode() && !strings.ContainsAny(s[0].Raw, " <") && !isFlag(s[0].Raw) && !remotes.Holds(s[0].Raw) && !isProgramAt(s):
			names = append(names, strings.TrimPrefix(s[0].Raw, "origin/"))
		default:
			return names, rest
		}
		rest = s[1:].Skip("branch")
		if len(names) > 1 {
			rest = rest.Skip("branches")
		}
		if !rest.Opens(joiners) {
			break
		}
		s = rest.Skip(joiners + "|to|the")
	}
	return names, rest
}

// modified applies "with F", "without F" and "to main" to commands.
func modified(commands []lesson.Command, s phrase.Span) ([]lesson.Command, phrase.Span) {
	for len(commands) > 0 {
		rest := s.Skip("directly|straight|direct").Skip("with|using|without|to|on|onto|into|while on|when on").Skip(determiners + "|" + remotes)
		if len(rest) == 0 {
			break
		}
		// "Merge main" names what is merged, and "push main" where to.
		if names, after := readBranches(rest); names != nil && worksOnBranch(commands[0]) && (s[:len(s)-len(rest)].Has("to|on|onto|into") || commands[0].Sub[0] == "push" && !rest[0].IsCode()) {
			commands = slices.DeleteFunc(commands, func(c lesson.Command) bool { return c.Program != "git" })
			for i := range commands {
				commands[i].Branches = names
			}
			if s = after; len(s) == 0 || !s.Opens("with|using|without") {
				break
			}
			continue
		}
		word := rest[0].Raw
		for i := range commands {
			c := &commands[i]
			switch {
			case isFlag(word) && s.Opens("without"):
				c.Unless = append(c.Unless, word)
			case slices.Contains(c.Flags, word):
			case isFlag(word):
				c.Flags = append(c.Flags, strings.Fields(word)...)
			default:
				return commands, s
			}
		}
		s = rest[1:].Skip("branch|flag")
	}
	return commands, s
}

// worksOnBranch leaves out a rebase "on main", which names its base.
func worksOnBranch(c lesson.Command) bool {
	return c.Program == "git" && len(c.Sub) == 1 && phrase.List("push|commit|merge").Holds(c.Sub[0])
}

// flagRule reads flags that come before their program: "-k or --insecure to curl".
func (p *parser) flagRule(s phrase.Span) rule {
	var flags []string
	for len(s) > 0 && isFlag(s[0].Raw) {
		flags, s = append(flags, s[0].Raw), s[1:].Skip("flag|flags|option").Skip(joiners)
	}
	if flags == nil {
		return rule{}
	}
	target, found := s.After("to|with|on|in|for|when|when running|when you|when you run")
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
	lines := phrase.Meaning(strings.ToLower(flag), deeds).Items()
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
func (p *parser) pointedCommand(s phrase.Span) rule {
	if named := p.mentioned(s, p.standsOutAsProgram); named != nil {
		commands, rest := p.readCommand(named, false)
		isRival := func(other phrase.Span) bool {
			return p.standsOutAsProgram(other) && !slices.ContainsFunc(named[:len(named)-len(rest)], func(t phrase.Token) bool { return t.Raw == other[0].Raw })
		}
		if p.mentioned(s, isRival) != nil {
			return rule{}
		}
		r := commandChecks(commands)
		r.unsure = r.checks != nil && r.coversProgram() && !s.Is("it")
		return r
	}
	r := commandChecks(essence(p.Action.Command))
	r.unsure = true
	return r
}

// standsOutAsProgram reports whether s begins with a program that a pronoun may
// stand for. Many programs are named by ordinary words, so a bare name counts
// only if it is that of a well-known tool, or is what the agent has just run.
func (p *parser) standsOutAsProgram(s phrase.Span) bool {
	name := s[0].Word
	return isProgramAt(s) && (s[0].IsCode() || !isName(name) || english.Tools.Holds(name) || otherPrograms.Holds(name) || jobOf(name) != "" ||
		p.wasRun(name) || len(s) > 1 && (isFlag(s[1].Raw) || isOperand(s[1].Raw) || isSubcommand(name, s[1].Word)))
}

func (p *parser) wasRun(program string) bool {
	return slices.ContainsFunc(essence(p.Action.Command), func(c lesson.Command) bool { return c.Program == program })
}
