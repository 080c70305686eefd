package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// spellOutCommands gives each command of the checks the one form in which it
// can match. A check that lists alternatives becomes a check for each.
func spellOutCommands(checks []lesson.Check) (all []lesson.Check, err error) {
	for _, check := range checks {
		if check.Mode != "" && !slices.Contains(lesson.GuardModes, check.Mode) {
			return nil, fmt.Errorf("unknown mode %q for a check: use deny, ask or remind", check.Mode)
		}
		check.Instead = words.Clip(words.OneLine(check.Instead), lesson.MaxItemChars)
		if check.Needs != nil && check.Needs.Command != nil {
			need := *check.Needs
			need.Command = new(tidy(*need.Command))
			if check.Needs = &need; len(alternatives(*need.Command)) > 1 {
				return nil, fmt.Errorf("%s lists several commands: name the one that must run first, or a task", describeNeed(need))
			}
		}
		if check.Command == nil {
			all = append(all, check)
			continue
		}
		for _, c := range alternatives(tidy(*check.Command)) {
			check.Command = &c
			all = append(all, check)
		}
	}
	return all, nil
}

// tidy puts each word where it belongs, with * for each placeholder.
func tidy(c lesson.Command) lesson.Command {
	sub := mapped(strings.Fields(withoutPlaceholders(strings.Join(c.Sub, " "))), withoutPlaceholders)
	args := mapped(c.Args, withoutPlaceholders)
	c.Program, c.Sub, c.Args = strings.TrimSpace(c.Program), nil, nil
	c.Flags, c.Leading, c.Unless = mapped(c.Flags, tidyFlag), mapped(c.Leading, tidyFlag), mapped(c.Unless, tidyFlag)
	c.Branches, c.Sets = mapped(c.Branches, withoutPlaceholders), mapped(c.Sets, withoutPlaceholders)
	c.PipedTo, c.UnlessVia = mapped(c.PipedTo, programs.Canonical), mapped(c.UnlessVia, strings.TrimSpace)
	end := slices.IndexFunc(sub, func(word string) bool { return word == "*" || word[0] == '-' || isEllipsis(word) })
	if end < 0 {
		end = len(sub)
	}
	c.Sub = append(c.Sub, sub[:end]...)
	for _, word := range slices.Concat(sub[end:], args) {
		switch {
		case isEllipsis(word):
		case strings.HasPrefix(word, "-") && strings.Trim(word, "-") != "":
			c.Flags = append(c.Flags, tidyFlag(word))
		default:
			c.Args = append(c.Args, strings.Replace(word, "$HOME", "~", 1))
		}
	}
	return c
}

func mapped(list []string, change func(string) string) (changed []string) {
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}

func isEllipsis(word string) bool { return word == "..." || word == "…" }

func tidyFlag(flag string) string {
	name, value, spaced := strings.Cut(withoutPlaceholders(strings.TrimSpace(flag)), " ")
	switch {
	case !spaced:
		return name
	case strings.Contains(name, "=") || strings.HasPrefix(value, "-"):
		return name + " " + value
	}
	return name + "=" + value
}

// withoutPlaceholders writes * for each <name>, and for a whole {name} or [name].
func withoutPlaceholders(text string) string {
	isName := func(name string) bool {
		return name != "" && name == strings.TrimSpace(name) && sh.ValidName(strings.NewReplacer("-", "_", " ", "_", ".", "_").Replace(name))
	}
	if n := len(text); n > 2 && words.Among(text[:1]+text[n-1:], "{} []") && isName(strings.Trim(text, "{}[]")) {
		return "*"
	}
	before, rest, _ := strings.Cut(text, "<")
	if name, after, closed := strings.Cut(rest, ">"); closed && isName(name) {
		return before + "*" + withoutPlaceholders(strings.TrimPrefix(after, "..."))
	}
	return text
}

// alternatives returns a command for each choice in a list such as
// apply/destroy. It stops early on more than a guard may hold.
func alternatives(c lesson.Command) (all []lesson.Command) {
	choices := firstChoice(c)
	if len(choices) == 0 {
		c.Program = cmp.Or(programs.Canonical(c.Program), c.Program)
		return []lesson.Command{c}
	}
	for _, choice := range choices {
		if len(all) <= lesson.MaxListed {
			all = append(all, alternatives(tidy(choice))...)
		}
	}
	return all
}

func firstChoice(c lesson.Command) (choices []lesson.Command) {
	for _, program := range listed(c.Program, programs.Known) {
		choices = append(choices, c)
		choices[len(choices)-1].Program = program
	}
	isSubcommand := func(word string) bool { return programs.HasSubcommand(c.Program, word) }
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	for _, field := range []struct {
		words  *[]string
		isItem func(string) bool
	}{{&c.Sub, isSubcommand}, {&c.Args, isSubcommand}, {&c.Flags, isFlag}, {&c.Leading, isFlag}} {
		for i, word := range *field.words {
			if len(choices) > 0 {
				return choices
			}
			for _, item := range listed(word, field.isItem) {
				*field.words = slices.Clone(*field.words)
				(*field.words)[i] = item
				choices = append(choices, c)
			}
		}
	}
	return choices
}

// listed splits a|b, and also a/b or a,b if each is an item, since those may be a path or a value.
func listed(word string, isItem func(string) bool) []string {
	items := strings.FieldsFunc(strings.Trim(word, "{}"), func(r rune) bool { return strings.ContainsRune("|/,", r) })
	if len(items) > 1 && word[0] != '/' && !slices.ContainsFunc(items, func(item string) bool { return !isItem(item) }) {
		return items
	}
	if items = strings.Split(word, "|"); len(items) > 1 && !strings.ContainsAny(word, " =") && !slices.Contains(items, "") {
		return items
	}
	return nil
}

// Choices reads a word such as delete/drain or merge|close, given the command
// line before it. It returns nil for a word that is no list of subcommands, and
// an error if that cannot be told from a path or a pipe.
func Choices(before, word string) ([]string, error) {
	separator := "/"
	if strings.Contains(word, "|") {
		separator = "|"
	}
	items, earlier := strings.Split(word, separator), strings.Fields(before)
	if len(items) < 2 || len(earlier) == 0 || slices.ContainsFunc(items, func(item string) bool { return !isPlainWord(item) }) {
		return nil, nil
	}
	c, err := ParseCommand(before)
	if err != nil {
		return nil, nil //nolint:nilerr // The whole line's error is reported when it is parsed.
	}
	known := 0
	for _, item := range items {
		if longer, err := ParseCommand(before + " " + item); err == nil && len(longer.Sub) > len(c.Sub) {
			known++
		}
	}
	list := "{" + strings.Join(items, ",") + "}"
	switch {
	case 2*known > len(items), known > 0 && len(c.Sub) == 0 && separator == "/":
		return items, nil
	case separator == "|" && (len(items) > 2 || !programs.Known(items[1])):
		return nil, fmt.Errorf("%q could be a list or a pipe: write %s for a list, or put spaces around the | of a pipe", word, list)
	case separator == "/" && mayTakeSubcommand(c) && items[0] != "origin" && (len(c.Sub) == 0 || earlier[len(earlier)-1][0] != '-'):
		return nil, fmt.Errorf("%q could be a list or a path: write %s for a list, ./%s for a path, or put it in quotes for one word", word, list, word)
	}
	return nil, nil
}

func isPlainWord(word string) bool {
	return word != "" && word[0] >= 'a' && word[0] <= 'z' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
}

// mayTakeSubcommand is false where the next word is known to be an operand.
func mayTakeSubcommand(c lesson.Command) bool {
	scope := strings.Join(append([]string{c.Program}, c.Sub...), " ")
	return !slices.ContainsFunc(c.Args, func(arg string) bool { return !isPlainWord(arg) }) &&
		(!programs.Known(scope) || len(programs.Subcommands(scope)) > 0 || words.Among(c.Program, "make just task redis-cli"))
}

func validateCommand(c *lesson.Command) error {
	switch {
	case c == nil || c.Program == "" && c.Task == "" && len(c.Sets)+len(c.PipedTo) == 0:
		return errors.New("the check needs a program, such as git")
	case c.Program == "" && len(c.Sub) > 0:
		return fmt.Errorf("the subcommand %q needs its program", strings.Join(c.Sub, " "))
	case strings.ContainsAny(c.Program, " \t\r\n"):
		return fmt.Errorf("the program %q must be one word: give the rest as its subcommand or flags", c.Program)
	case c.Program != "" && !isProgramName(c.Program):
		return fmt.Errorf("%q is not a program's name: write one such as git", c.Program)
	case c.Task != "" && !slices.Contains(programs.Tasks, c.Task):
		return fmt.Errorf("unknown task %q: use one of %s", c.Task, strings.Join(programs.Tasks, ", "))
	}
	isList := func(word string) bool { return strings.ContainsAny(word, "/,") && !strings.ContainsAny(word, ".*") }
	isVariable := func(word string) bool {
		return len(word) > 1 && word[0] == '$' && sh.ValidName(strings.Trim(word, "${}"))
	}
	return cmp.Or(
		refuse(slices.Concat(c.Flags, c.Leading, c.Unless), "is not a flag: write it with its dashes, such as --force", func(flag string) bool {
			name, _, _ := strings.Cut(flag, "=")
			return !strings.HasPrefix(flag, "-") || strings.Trim(flag, "-") == "" || strings.ContainsAny(name, " |")
		}),
		refuse(c.Flags, "is both required and excepted, so the check could never trip; drop one", func(flag string) bool { return slices.Contains(c.Unless, flag) }),
		refuse(c.Flags, "only asks for help, which no guard stops; drop it", func(flag string) bool { return flag == "--help" }),
		refuse(c.Sub, "is not one subcommand: write a check for each, or give a path as an argument", isList),
		refuse(slices.Concat(c.Sub, c.Args), "would never match: write the value itself, or * for any", func(word string) bool { return word == "" || isVariable(word) }),
		refuse(c.Branches, "is not a branch: write one such as main or release/*", func(name string) bool { return name == "" || strings.ContainsAny(name, " |,~^:?[") }),
		refuse(c.Sets, "is not a variable: write NAME or NAME=value", func(setting string) bool {
			name, _, _ := strings.Cut(setting, "=")
			return !sh.ValidName(name)
		}),
		refuse(c.PipedTo, "is not a program's name: write one such as sh", func(name string) bool { return !isProgramName(name) }),
		refuse(c.UnlessVia, `is not a wrapper: write one such as "uv run"`, func(via string) bool { return via == "" || via == c.Program }),
	)
}

func isProgramName(name string) bool {
	return programs.Canonical(name) != "" && name[0] != '-' && !strings.ContainsAny(name, " \t\r\n<>{}()|&;*$=,`'\"…")
}

func refuse(list []string, why string, isWrong func(string) bool) error {
	if i := slices.IndexFunc(list, isWrong); i >= 0 {
		return fmt.Errorf("%q %s", list[i], why)
	}
	return nil
}
