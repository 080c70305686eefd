package guard

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

func (a *Analysis) forbiddenCommand(check lesson.Check, instead string) string {
	for i, run := range a.runs {
		if a.performs(i, check.Command) && !isAlternative(run, *check.Command, instead) && a.concerns(run) {
			return "it runs " + quoteRun(run)
		}
	}
	return ""
}

// performs reports whether the run at index i really does what the command describes.
func (a *Analysis) performs(i int, c *lesson.Command) bool {
	if c == nil || !a.matches(i, *c) {
		return false
	}
	run := &a.runs[i]
	switch {
	// A dry run of a subcommand is harmless, but still a use of the program.
	case run.DryRun() && len(c.Sub) > 0 && !slices.Contains(c.Flags, "--dry-run"),
		c.Chained && !run.Chained,
		len(c.PipedTo) > 0 && !slices.ContainsFunc(c.PipedTo, run.Feeds),
		slices.ContainsFunc(c.Sets, func(setting string) bool { return !run.Sees(setting) }),
		slices.ContainsFunc(c.UnlessArgs, func(arg string) bool { return run.Matches(lesson.Command{Program: run.Program, Args: []string{arg}}) }),
		slices.ContainsFunc(c.UnlessVia, run.GoesThrough):
		return false
	}
	return len(c.Branches) == 0 || a.worksOn(i, c.Branches)
}

// matches holds the run's words against the command, with those that a push leaves unsaid.
func (a *Analysis) matches(i int, c lesson.Command) bool {
	run := &a.runs[i]
	if run.Matches(c) {
		return true
	}
	bare := c
	if bare.Args = nil; len(c.Args) == 0 || len(c.Sub) == 0 || !run.IsPush() || !run.Matches(bare) {
		return false
	}
	spelled := run.Invocation
	spelled.Operands = slices.Concat(run.Operands, a.branches(i))
	if len(run.Operands) == 1 && len(c.Args) > 1 {
		spelled.Operands = append(spelled.Operands, "origin")
	}
	return spelled.Matches(c)
}

// isAlternative reports whether the run uses the runner or the spelling that the
// guard itself recommends: `uv run pytest` for pytest, or ./gradlew for gradle.
func isAlternative(run shell.Run, c lesson.Command, instead string) bool {
	advice := strings.Fields(strings.ReplaceAll(instead, "`", " "))
	if isOtherComposeSpelling(run, c, instead) {
		return true
	}
	spelling, wholeProgram := path.Base(run.Spelling), len(c.Sub)+len(c.Flags)+len(c.Args) == 0
	for i, word := range advice {
		if spelling != run.Program && spelling == path.Base(word) && wholeProgram {
			return true
		}
		// The project's own copy, such as .venv/bin/python.
		if strings.Contains(word, "/") && strings.HasSuffix("/"+path.Clean(run.Spelling), "/"+path.Clean(word)) && strings.Contains(run.Spelling, "/") && wholeProgram {
			return true
		}
		wrapper := programs.Canonical(strings.ToLower(strings.TrimRight(word, ".,")))
		if !slices.Contains(run.Via, wrapper) {
			continue
		}
		if run.Remote && !run.IsCompose() && words.Among(wrapper, "docker docker-compose podman kubectl ssh") {
			return true
		}
		if len(advice) == 1 || i+1 < len(advice) && slices.Contains([]string{"run", "exec", "-m", run.Program}, advice[i+1]) {
			return true
		}
	}
	return false
}

// isOtherComposeSpelling reports whether the rule only prefers the spelling of
// docker compose that the run has.
func isOtherComposeSpelling(run shell.Run, c lesson.Command, instead string) bool {
	switch {
	case !run.IsCompose() || len(c.Flags) > 0:
		return false
	case slices.Contains(run.Via, "docker-compose"):
		return c.Program == "docker" && strings.Contains(instead, "docker-compose")
	}
	return c.Program == "docker-compose" && strings.Contains(instead, "docker compose")
}

// ParseCommand reads one command line, such as "git push --force origin main".
func ParseCommand(text string) (lesson.Command, error) {
	script, err := shell.Parse(withoutPlaceholders(text), "/")
	if err != nil {
		return lesson.Command{}, fmt.Errorf("%w; check its quotes and brackets", err)
	}
	direct := slices.DeleteFunc(script.Runs, func(run shell.Run) bool { return len(run.Via) > 0 })
	var pipedTo []string
	if len(direct) == 2 && len(direct[0].PipedTo) > 0 && len(direct[1].Args) == 0 {
		direct, pipedTo = direct[:1], []string{direct[1].Program}
	}
	if len(direct) != 1 || strings.Contains(direct[0].String(), shell.Unknown) {
		return lesson.Command{}, errors.New(`give one command with no variables, such as "git push --force"`)
	}
	run := direct[0]
	c := lesson.Command{Program: run.Program, Sets: run.Settings, PipedTo: pipedTo}
	if len(run.Args) == 0 {
		return c, nil
	}
	c.Sub = append(c.Sub, run.Operands[:run.Depth]...)
	c.Args = append(c.Args, run.Operands[run.Depth:]...)
	for _, flag := range run.Flags {
		if flag.Value != "" {
			flag.Name += "=" + flag.Value
		}
		if run.Program == "git" && flag.Leading && programs.IsGlobalGitFlag(flag.Name) {
			c.Leading = append(c.Leading, flag.Name)
		} else {
			c.Flags = append(c.Flags, flag.Name)
		}
	}
	return c, nil
}
