package guard

import (
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Describe says in one short line what a guard forbids.
func Describe(g lesson.Guard) string {
	parts := make([]string, len(g.Checks))
	for i, check := range g.Checks {
		parts[i] = describeCheck(check)
		if mode := g.ModeOf(check); mode != g.Mode {
			parts[i] += " (" + string(mode) + ")"
		}
	}
	text := strings.Join(parts, "; ")
	if len(g.Within) > 0 {
		text += " (" + lesson.DescribeFolders("within", g.Within) + ")"
	}
	return words.OneLine(text)
}

func describeCheck(check lesson.Check) string {
	var command, need string
	if check.Command != nil {
		command = describeCommand(*check.Command)
	}
	if check.Needs != nil {
		need = describeNeed(*check.Needs)
	}
	switch check.Kind {
	case lesson.CommandCheck:
		return "no " + command
	case lesson.PathCheck:
		return "no " + describeAccess(check.Access) + " " + describePaths(check)
	case lesson.ContentCheck:
		return "no " + describeContent(check)
	case lesson.MessageCheck:
		return "no " + describeSought(check) + " in " + describeMessages(check.In)
	case lesson.OrderCheck:
		return "run " + need + " before " + command
	case lesson.ChangeCheck:
		return describeChange(check)
	case lesson.ForeignCheck:
		return fmt.Sprintf("skipped until rlhf is updated: %v", check.Skipped())
	case lesson.StopCheck:
		return "run " + need + " before finishing"
	}
	return "a check of the unknown kind " + string(check.Kind)
}

func describeCommand(c lesson.Command) string {
	text := "`" + strings.TrimSpace(strings.Join(slices.Concat(c.Sets, []string{c.Program}, c.Leading, c.Sub, c.Flags, c.Args), " ")) + "`"
	switch task := describeNeed(lesson.Need{Task: c.Task}); {
	case c.Task != "" && text == "``":
		text = "run of " + task
	case c.Task != "":
		text = "run of " + task + " with " + text
	case text == "``":
		text = "command"
	}
	condition := func(lead string, choices []string) {
		if len(choices) > 0 {
			text += lead + strings.Join(choices, " or ")
		}
	}
	condition(" piped to ", c.PipedTo)
	if c.Chained {
		text += " followed by another command"
	}
	condition(" on branch ", c.Branches)
	condition(" without ", slices.Concat(c.Unless, c.UnlessArgs))
	condition(" except through ", c.UnlessVia)
	return text
}

func describeNeed(need lesson.Need) string {
	if need.Command != nil {
		return describeCommand(*need.Command)
	}
	switch need.Task {
	case "test":
		return "the tests"
	case "lint":
		return "the linter"
	case "format":
		return "the formatter"
	case "typecheck":
		return "the type check"
	}
	return "the " + need.Task
}

func describeAccess(access []lesson.Access) string {
	reads, edits := slices.Contains(access, lesson.Read), slices.Contains(access, lesson.Modify)
	switch {
	case reads && edits:
		return "access to"
	case edits || len(access) == 0:
		return "edits to"
	}
	verbs := make([]string, len(access))
	for i, kind := range access {
		verbs[i] = strings.TrimSuffix(string(kind), "e") + "ing"
	}
	return strings.Join(verbs, " or ")
}

func describePaths(check lesson.Check) string {
	text := strings.Join(check.Paths, ", ")
	switch text {
	case "":
		text = "source files"
	case "**":
		text = "any file of the project"
	}
	if len(check.Except) > 0 {
		text += " except " + strings.Join(check.Except, ", ")
	}
	return text
}

func describeContent(check lesson.Check) string {
	where := " in "
	if check.CodeOnly {
		where = " in the code of "
	}
	return describeSought(check) + where + describePaths(check)
}

func describeSought(check lesson.Check) string {
	switch {
	case check.UnlessPattern != "":
		return "match of `" + check.Pattern + "` without `" + check.UnlessPattern + "`"
	case check.Pattern != "":
		return "match of `" + check.Pattern + "`"
	}
	return "`" + check.Text + "`"
}

func describeMessages(kind lesson.MessageKind) string {
	switch kind {
	case lesson.InCommit:
		return "commit messages"
	case lesson.InPullRequest:
		return "pull requests"
	}
	return "commit messages and pull requests"
}
