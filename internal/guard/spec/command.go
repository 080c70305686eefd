package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// anything takes the place of a placeholder while a command is parsed.
const anything = "rlhfplaceholder"

// commandsIn reads a command as a rule would write it: with placeholders such as
// <name>, lists such as apply/destroy, variables before it or a pipe after it.
func commandsIn(text string) (commands []lesson.Command, err error) {
	text = regexp.MustCompile(`<\w([\w -]*\w)?>(\.\.\.|…)?|…`).ReplaceAllString(text, anything)
	text = regexp.MustCompile(`(^|\s)\.\.\.(\s|$)`).ReplaceAllString(text, " "+anything+" ")
	var shape lesson.Command
	if parts := regexp.MustCompile(`^((?:[A-Z_][A-Z0-9_]*=[^\s'"]*\s*)+)(.*)$`).FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		shape.Sets, text = strings.Fields(strings.ReplaceAll(parts[1], "="+anything, "")), parts[2]
	}
	if parts := regexp.MustCompile(`^(.*)\s\|\s*([\w/]+)\s*$`).FindStringSubmatch(text); parts != nil {
		text, shape.PipedTo = parts[1], strings.Split(strings.TrimPrefix(parts[2], "/bin/"), "/")
	}
	if before, after, found := strings.Cut(text, "&&"); found && isBlank(after) {
		text, shape.Chained = before, true
	}
	if isBlank(text) {
		if len(shape.Sets)+len(shape.PipedTo) == 0 {
			return nil, errors.New(`name the program, as in "git push --force"`)
		}
		return []lesson.Command{shape}, nil
	}
	lines, err := spellOut(text)
	for _, line := range lines {
		c, err := guard.ParseCommand(line)
		if err != nil {
			return nil, err
		}
		if strings.Contains(c.Program, anything) {
			return nil, errors.New(`a placeholder cannot stand for the program: name it, as in "git push --force"`)
		}
		c.Sets, c.PipedTo, c.Chained = slices.Concat(c.Sets, shape.Sets), slices.Concat(c.PipedTo, shape.PipedTo), c.Chained || shape.Chained
		if i := slices.IndexFunc(c.Sub, func(word string) bool { return strings.Contains(word, anything) }); i >= 0 {
			c.Sub, c.Args = c.Sub[:i], slices.Concat(c.Sub[i:], c.Args)
		}
		c.Flags, c.Leading, c.Args = loosened(c.Flags), loosened(c.Leading), loosened(c.Args)
		commands = append(commands, c)
	}
	return commands, err
}

func isBlank(text string) bool {
	return strings.TrimSpace(strings.ReplaceAll(text, anything, "")) == ""
}

// loosened lets any text stand where a placeholder did.
func loosened(given []string) (kept []string) {
	for _, word := range given {
		if strings.HasPrefix(word, "-") && strings.Contains(word, anything) {
			word, _, _ = strings.Cut(word, "=")
		}
		if word != anything {
			kept = append(kept, strings.ReplaceAll(word, anything, "*"))
		}
	}
	return kept
}

// spellOut returns a command line for each choice that its lists offer.
func spellOut(text string) (lines []string, _ error) {
	lines = []string{""}
	for _, word := range strings.Split(strings.TrimSpace(text), " ") {
		var longer []string
		for _, line := range lines {
			offered, err := choices(line, word)
			if err != nil {
				return nil, err
			}
			for _, choice := range offered {
				longer = append(longer, line+choice+" ")
			}
		}
		if lines = longer; len(lines) > lesson.MaxListed {
			return nil, fmt.Errorf("its lists make more than %d commands; split the rule", lesson.MaxListed)
		}
	}
	return lines, nil
}

// choices splits a/b where no path can stand: as a program, a flag or a subcommand.
func choices(before, word string) ([]string, error) {
	if list, found := strings.CutPrefix(word, "{"); found && strings.HasSuffix(list, "}") && strings.Contains(list, ",") {
		return strings.Split(strings.TrimSuffix(list, "}"), ","), nil
	}
	parts := strings.Split(word, "/")
	all := func(is func(string) bool) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return part == "" || strings.ContainsAny(part, `.'"*=`) || !is(part) })
	}
	isSubcommand := func(part string) bool {
		c, err := guard.ParseCommand(before + part)
		return err == nil && len(c.Sub) > 0 && len(c.Args) == 0
	}
	isFlag := func(part string) bool { return part[0] == '-' }
	isTrunk := func(part string) bool { return part == "main" || part == "master" }
	if len(parts) > 1 && (before == "" && all(programs.Known) || before != "" && (all(isFlag) || all(isTrunk) || all(isSubcommand))) {
		return parts, nil
	}
	if listed, err := guard.Choices(before, word); listed != nil || err != nil && strings.Contains(word, "|") {
		return listed, err
	}
	return []string{word}, nil
}

// Doubts explains each word that is taken as it stands, but could have meant a list.
func (p Parts) Doubts() (doubts []error) {
	for _, text := range append(slices.Clone(p.Commands), p.Before) {
		fields := strings.Fields(text)
		for i, word := range fields {
			before := strings.Join(fields[:i], " ") + " "
			if offered, _ := choices(before, word); len(offered) != 1 {
				continue
			}
			if _, err := guard.Choices(before, word); err != nil {
				doubts = append(doubts, err)
			}
		}
	}
	return doubts
}
