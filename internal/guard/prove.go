package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// Failure is an example that a guard gets wrong, in words.
type Failure string

// Prove runs a guard against its own examples and its own alternative.
func Prove(g lesson.Guard, worktree string) (failures []Failure) {
	for _, example := range g.Stops {
		if _, stopped := Try(g, example, worktree); !stopped {
			failures = append(failures, Failure("it does not stop "+DescribeExample(example)))
		}
	}
	for _, example := range g.Passes {
		if why, stopped := Try(g, example, worktree); stopped {
			failures = append(failures, Failure("it stops "+DescribeExample(example)+", which should pass: "+why))
		}
	}
	// An alternative in words, such as "git push after the tests", is no call.
	outright := g
	outright.Within = nil
	outright.Checks = slices.DeleteFunc(slices.Clone(g.Checks), func(check lesson.Check) bool { return check.Needs != nil })
	for _, part := range g.Parts() {
		// Another check may ask or remind before this one's alternative.
		rivals := outright
		rivals.Checks = slices.DeleteFunc(slices.Clone(outright.Checks), func(check lesson.Check) bool {
			return g.ModeOf(check) != lesson.Deny && g.ModeOf(check) != part.Mode
		})
		for _, command := range CommandsIn(part.Instead, true) {
			if _, stopped := Try(rivals, lesson.Example{Command: command}, worktree); stopped {
				failures = append(failures, Failure("it stops its own alternative, `"+display(command)+"`"))
			}
		}
	}
	return failures
}

// Try reports whether a guard stops an example, in a session that has run nothing yet.
func Try(g lesson.Guard, e lesson.Example, worktree string) (why string, stopped bool) {
	if len(e.Changed) > 0 {
		return tryChanged(g, e)
	}
	call := tool.Call{Command: e.Command, Files: []tool.File{
		{Path: e.Read, Access: lesson.Read},
		{Path: e.Create, Access: lesson.Create, Added: e.Content},
		// With text removed, it is an edit whether or not the file exists.
		{Path: e.Edit, Access: lesson.Modify, Added: e.Content, Removed: " "},
		{Path: e.Delete, Access: lesson.Delete},
	}}
	return Trips(g, Analyse(call, worktree).OnBranch(e.Branch), nil)
}

// DescribeExample names an example in a few words.
func DescribeExample(e lesson.Example) string {
	var content string
	if e.Content != "" {
		content = " with `" + display(e.Content) + "`"
	}
	switch {
	case len(e.Changed) > 0:
		return "changing " + display(strings.Join(e.Changed, ", "))
	case e.Command != "" && e.Branch != "":
		return "`" + display(e.Command) + "` on branch " + display(e.Branch)
	case e.Command != "":
		return "`" + display(e.Command) + "`"
	case e.Read != "":
		return "reading " + display(e.Read)
	case e.Create != "":
		return "creating " + display(e.Create) + content
	case e.Edit != "":
		return "editing " + display(e.Edit) + content
	}
	return "deleting " + display(e.Delete)
}

// ValidateExamples checks the number and the shape of a guard's examples.
func ValidateExamples(g lesson.Guard) error {
	if len(g.Checks) > lesson.MaxListed || len(g.Stops) > lesson.MaxListed || len(g.Passes) > lesson.MaxListed {
		return fmt.Errorf("a guard has at most %d checks, and as many examples of each kind; split the lesson", lesson.MaxListed)
	}
	for _, e := range slices.Concat(g.Stops, g.Passes) {
		if cmp.Or(e.Command, e.Read, e.Create, e.Edit, e.Delete) == "" && len(e.Changed) == 0 {
			return errors.New(`an example needs one of "command", "read", "create", "edit", "delete" or "changed"`)
		}
	}
	return nil
}

// CommandsIn returns the commands that a text spells out: in backticks or,
// if whole is set and it has none, as the text itself.
func CommandsIn(text string, whole bool) (commands []string) {
	spans := strings.Split(text, "`")
	for i, span := range spans {
		if (i%2 == 1 || whole && len(spans) == 1) && LooksLikeCommand(span) {
			commands = append(commands, strings.TrimSpace(span))
		}
	}
	return commands
}

// LooksLikeCommand tells a command line from a name or a piece of advice.
func LooksLikeCommand(text string) bool {
	fields := strings.Fields(text)
	if len(fields) == 0 {
		return false
	}
	isSyntax := func(word string) bool {
		return word == "|" || word == "&&" || strings.HasPrefix(word, "$(") || len(word) > 1 && word[0] == '-'
	}
	isScript := strings.HasSuffix(fields[0], ".sh") || strings.HasPrefix(fields[0], "./") && !strings.HasSuffix(fields[0], "/")
	// A path such as src/go or a word such as "Make" is no program.
	isProgram := fields[0] == programs.Canonical(fields[0]) && programs.Known(fields[0]) || len(fields) > 1 && strings.Contains(fields[0], "/") && programs.Known(fields[0])
	return isScript || isProgram || slices.ContainsFunc(fields[1:], isSyntax)
}
