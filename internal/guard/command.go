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
)

func (a *Analysis) forbiddenCommand(check lesson.Check, instead string) string {
	for _, run := range a.runs {
		if performs(run, check.Command) && !isAlternative(run, *check.Command, instead) && a.concerns(run) {
			return "it runs " + quoteRun(run)
		}
	}
	return ""
}

// performs reports whether the run really does what the command describes.
func performs(run shell.Run, c *lesson.Command) bool {
	if c == nil || !run.Matches(*c) {
		return false
	}
	// A dry run of a subcommand is harmless, but still a use of the program.
	return !run.DryRun() || len(c.Sub) == 0 || slices.Contains(c.Flags, "--dry-run")
}

// isAlternative reports whether the run uses the runner or the spelling that the
// guard itself recommends: `uv run pytest` for pytest, or ./gradlew for gradle.
func isAlternative(run shell.Run, c lesson.Command, instead string) bool {
	advice := strings.Fields(strings.ReplaceAll(instead, "`", " "))
	spelling, wholeProgram := path.Base(run.Spelling), len(c.Sub)+len(c.Flags)+len(c.Args) == 0
	for i, word := range advice {
		if spelling != run.Program && spelling == path.Base(word) && wholeProgram {
			return true
		}
		if !slices.Contains(run.Via, programs.Canonical(word)) {
			continue
		}
		if len(advice) == 1 || i+1 < len(advice) && slices.Contains([]string{"run", "exec", "-m", run.Program}, advice[i+1]) {
			return true
		}
	}
	return false
}

// ParseCommand reads one command line, such as "git push --force origin main".
func ParseCommand(text string) (lesson.Command, error) {
	script, err := shell.Parse(text, "/")
	if err != nil {
		return lesson.Command{}, fmt.Errorf("%w; check its quotes and brackets", err)
	}
	direct := slices.DeleteFunc(script.Runs, func(run shell.Run) bool { return len(run.Via) > 0 })
	if len(direct) != 1 || strings.Contains(direct[0].String(), shell.Unknown) {
		return lesson.Command{}, errors.New(`give one command with no variables, such as "git push --force"`)
	}
	run := direct[0]
	c := lesson.Command{Program: run.Program}
	if len(run.Args) == 0 {
		return c, nil
	}
	c.Sub = append(c.Sub, run.Operands[:run.Depth]...)
	c.Args = append(c.Args, run.Operands[run.Depth:]...)
	for _, flag := range run.Flags {
		if flag.Value != "" {
			flag.Name += "=" + flag.Value
		}
		c.Flags = append(c.Flags, flag.Name)
	}
	return c, nil
}
