package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// Normalise checks a guard and returns a copy with canonical program names.
// With no mode it denies; with no state it is only proposed.
func Normalise(g lesson.Guard) (lesson.Guard, error) {
	g.Mode, g.State = cmp.Or(g.Mode, lesson.Deny), cmp.Or(g.State, lesson.GuardProposed)
	switch {
	case !slices.Contains(lesson.GuardModes, g.Mode):
		return g, fmt.Errorf("unknown guard mode %q: use deny, ask or remind", g.Mode)
	case g.State != lesson.GuardOn && g.State != lesson.GuardProposed && g.State != lesson.GuardOff:
		return g, fmt.Errorf("unknown guard state %q: use on, proposed or off", g.State)
	case len(g.Checks) == 0:
		return g, errors.New("the guard checks nothing: give it a command, a path or some text")
	}
	var err error
	if g.Within, err = Folders(g.Within); err != nil {
		return g, err
	}
	if g.Checks, err = spellOutCommands(g.Checks); err != nil {
		return g, err
	}
	if err := ValidateExamples(g); err != nil {
		return g, err
	}
	for i, check := range g.Checks {
		if check.Foreign != "" {
			continue
		}
		if err := validate(check); err != nil {
			return g, err
		}
		if check.Kind == lesson.PathCheck && len(check.Access) == 0 {
			check.Access = slices.Clone(lesson.Writes)
		}
		g.Checks[i] = check
	}
	return g, nil
}

func validate(check lesson.Check) error {
	switch check.Kind {
	case lesson.CommandCheck:
		return validateCommand(check.Command)
	case lesson.PathCheck:
		if len(check.Paths) == 0 {
			return errors.New("a path check needs a path, such as .github/workflows")
		}
		return validatePaths(check)
	case lesson.ContentCheck:
		return cmp.Or(validateSought(check), validatePaths(check))
	case lesson.MessageCheck:
		return validateMessage(check)
	case lesson.OrderCheck:
		return cmp.Or(validateCommand(check.Command), validateNeed(check.Needs))
	case lesson.ChangeCheck:
		return validateChange(check)
	case lesson.StopCheck:
		return validateNeed(check.Needs)
	}
	return fmt.Errorf("unknown kind of check %q: use command, path, content, message, order, stop or change", check.Kind)
}

func validateNeed(need *lesson.Need) error {
	tasks := strings.Join(programs.Tasks, ", ")
	switch {
	case need == nil || need.Task == "" && need.Command == nil:
		return fmt.Errorf("say what must run first: a command, or one of %s", tasks)
	case len(need.Paths) > 0 || need.New:
		return errors.New("only a change check can need other files to change")
	case need.Task != "" && !slices.Contains(programs.Tasks, need.Task):
		return fmt.Errorf("unknown task %q: give a command, or one of %s", need.Task, tasks)
	case need.Command != nil:
		return validateCommand(need.Command)
	}
	return nil
}

func validatePaths(check lesson.Check) error {
	for _, pattern := range slices.Concat(check.Paths, check.Except) {
		if strings.Trim(pattern, " ./") == "" || pattern[0] == '!' || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a path pattern: write one such as docs/ or *.lock", pattern)
		}
	}
	for _, access := range check.Access {
		if access != lesson.Read && !slices.Contains(lesson.Writes, access) {
			return fmt.Errorf("unknown access %q: use read, create, edit or delete", access)
		}
	}
	return nil
}
