package compile

import (
	"cmp"
	"slices"
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

// nowhere is the project in which calls are tried. None is ever run.
const nowhere = "/project"

var taskCommands = []phrase.Entry{{"test", "pytest"}, {"lint", "eslint ."}, {"format", "prettier --write ."}, {"typecheck", "mypy ."}, {"build", "go build"}}

// fires reports whether the matcher stops a call that is built from the check.
func fires(check lesson.Check, within []string, instead string) bool {
	folder := ""
	if i := slices.IndexFunc(within, func(f string) bool { return f[0] != '!' }); i >= 0 {
		folder = fileLike(within[i])
		folder = folder[:strings.LastIndex(folder, "/")+1]
	}
	g, err := guard.Normalise(lesson.Guard{Checks: []lesson.Check{check}, Within: within, Instead: instead})
	if err != nil {
		return false
	}
	return check.Kind == lesson.StopCheck || slices.ContainsFunc(instances(g.Checks[0], folder), func(e lesson.Example) bool {
		if e.Command != "" && folder != "" {
			e.Command = "cd " + folder + " && " + e.Command
		}
		_, stopped := guard.Try(g, e, nowhere)
		return stopped
	})
}

// instances returns calls that do what the check forbids.
func instances(check lesson.Check, folder string) (all []lesson.Example) {
	switch {
	case check.In == lesson.InPullRequest:
		return []lesson.Example{{Command: "gh pr create --body " + quoted(textOf(check))}}
	case check.Kind == lesson.MessageCheck:
		return []lesson.Example{{Command: "git commit -m " + quoted(textOf(check))}}
	case check.Command != nil:
		return []lesson.Example{invocation(*check.Command)}
	}
	patterns := check.Paths
	if patterns == nil {
		patterns = []string{"x.c"}
	}
	for _, pattern := range patterns {
		name := folder + fileLike(pattern)
		switch {
		case check.Kind == lesson.ChangeCheck:
			all = append(all, lesson.Example{Changed: []string{name}})
		case check.Kind == lesson.ContentCheck || slices.Contains(check.Access, lesson.Modify):
			all = append(all, lesson.Example{Edit: name, Content: textOf(check)})
		case slices.Contains(check.Access, lesson.Read):
			all = append(all, lesson.Example{Read: name})
		case slices.Contains(check.Access, lesson.Create):
			all = append(all, lesson.Example{Create: name})
		default:
			all = append(all, lesson.Example{Delete: name})
		}
	}
	return all
}

func fileLike(pattern string) string {
	if strings.HasSuffix(pattern, "/") {
		pattern += "x"
	}
	if before, rest, found := strings.Cut(pattern, "{"); found {
		choices, after, _ := strings.Cut(rest, "}")
		first, _, _ := strings.Cut(choices, ",")
		pattern = before + first + after
	}
	return strings.NewReplacer("**", "x", "*", "x", "?", "x").Replace(strings.TrimPrefix(pattern, "/"))
}

// invocation returns a call that the command describes.
func invocation(c lesson.Command) lesson.Example {
	line := slices.Concat(c.Sets, []string{cmp.Or(c.Program, string(phrase.Meaning(c.Task, taskCommands)), "make")})
	for _, flag := range c.Leading {
		if line = append(line, flag); !strings.Contains(flag, "=") && len(c.Sub) == 0 {
			line = append(line, "x")
		}
	}
	for _, word := range slices.Concat(c.Sub, c.Args, c.Flags) {
		if name, value, ok := strings.Cut(word, "="); ok && isFlag(name) && len(name) == 2 {
			line, word = append(line, name), value
		}
		line = append(line, quoted(strings.ReplaceAll(word, "*", "x")))
	}
	var e lesson.Example
	if len(c.Branches) > 0 {
		e.Branch = strings.ReplaceAll(c.Branches[0], "*", "x")
	}
	if len(c.PipedTo) > 0 {
		line = append(line, "|", c.PipedTo[0])
	}
	if c.Chained {
		line = append(line, "x && ls")
	}
	e.Command = strings.Join(line, " ")
	return e
}

func quoted(word string) string {
	if !strings.ContainsAny(word, " '\"<>|&;$()`#\\") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// stops reports whether a check trips on a call.
func stops(check lesson.Check, call lesson.Example, instead string) bool {
	_, tripped := guard.Try(lesson.Guard{Checks: []lesson.Check{check}, Instead: instead}, call, nowhere)
	return tripped
}
