// Package spec builds a guard from parts that are given outright, as flags or
// as a tool's arguments.
package spec

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// Parts say what to forbid. Each kind that they name becomes a check.
type Parts struct {
	Commands []string `json:"commands,omitempty" jsonschema:"Commands to forbid, each a program with any subcommand and flags, such as: git push --force"`
	Task     string   `json:"task,omitempty" jsonschema:"Work to forbid, whichever program does it: test, lint, format, typecheck or build."`
	Conditions
	Paths          []string           `json:"paths,omitempty" jsonschema:"Files to protect, as .gitignore patterns. With content, the files to keep that text out of."`
	Except         []string           `json:"except,omitempty" jsonschema:"Patterns to leave out of paths."`
	Access         []lesson.Access    `json:"access,omitempty" jsonschema:"What not to do to the paths. Any change, if left out."`
	Content        string             `json:"content,omitempty" jsonschema:"Literal text that must not be added."`
	Pattern        string             `json:"pattern,omitempty" jsonschema:"An RE2 expression, in place of content."`
	UnlessPattern  string             `json:"unless_pattern,omitempty" jsonschema:"An RE2 expression that excuses a match of pattern or message_pattern."`
	CodeOnly       bool               `json:"code_only,omitempty" jsonschema:"Leave out comments and strings."`
	IgnoreCase     bool               `json:"ignore_case,omitempty"`
	Message        string             `json:"message,omitempty" jsonschema:"Text to keep out of commit messages and pull requests."`
	MessagePattern string             `json:"message_pattern,omitempty" jsonschema:"An RE2 expression, in place of message."`
	MessageIn      lesson.MessageKind `json:"message_in,omitempty" jsonschema:"commit or pull_request, to check only those messages."`
	Needs          string             `json:"needs,omitempty" jsonschema:"What must have succeeded since the last edit: test, lint, format, typecheck, build, or a command. Goes with before or stop."`
	Before         string             `json:"before,omitempty" jsonschema:"The command that waits for needs, such as: git commit"`
	Stop           bool               `json:"stop,omitempty" jsonschema:"The end of a turn waits for needs."`
	Changed        []string           `json:"changed,omitempty" jsonschema:"Files whose change must come with one to needs_change."`
	NeedsChange    []string           `json:"needs_change,omitempty"`
	NeedsNew       bool               `json:"needs_new,omitempty" jsonschema:"The file in needs_change must be new."`
	Instead        string             `json:"instead,omitempty" jsonschema:"What to do in place of what is forbidden."`
	CheckMode      lesson.GuardMode   `json:"check_mode,omitempty" jsonschema:"A mode for these checks alone."`
	CheckInstead   string             `json:"check_instead,omitempty" jsonschema:"An alternative for these checks alone."`
}

// Conditions narrow each command that is forbidden or held back.
type Conditions struct {
	Leading    []string `json:"leading,omitempty" jsonschema:"Flags that must stand before the subcommand, as in git -C."`
	Unless     []string `json:"unless,omitempty" jsonschema:"Flags that make the command acceptable."`
	UnlessArgs []string `json:"unless_args,omitempty" jsonschema:"Operands that make the command acceptable."`
	UnlessVia  []string `json:"unless_via,omitempty" jsonschema:"Wrappers through which it is acceptable, such as: uv run"`
	Branches   []string `json:"branches,omitempty" jsonschema:"It counts only on, or when pushing to, these branches."`
	Sets       []string `json:"sets,omitempty" jsonschema:"Variables that are set for it, such as HUSKY=0."`
	PipedTo    []string `json:"piped_to,omitempty" jsonschema:"Programs, one of which it is piped into."`
	Chained    bool     `json:"chained,omitempty" jsonschema:"It counts only with another command after it."`
}

func (n Conditions) on(c lesson.Command) *lesson.Command {
	c.Leading, c.Unless, c.UnlessVia = slices.Concat(c.Leading, n.Leading), slices.Concat(c.Unless, n.Unless), slices.Concat(c.UnlessVia, n.UnlessVia)
	c.Branches, c.Sets, c.PipedTo = slices.Concat(c.Branches, n.Branches), slices.Concat(c.Sets, n.Sets), slices.Concat(c.PipedTo, n.PipedTo)
	c.UnlessArgs, c.Chained = slices.Concat(c.UnlessArgs, n.UnlessArgs), c.Chained || n.Chained
	return &c
}

// Accesses are the choices for Parts.Access.
var Accesses = []lesson.Access{lesson.Read, lesson.Create, lesson.Modify, lesson.Delete}

// Guard returns the guard, or nil if no part was given.
func (p Parts) Guard() (*lesson.Guard, error) {
	if err := p.fit(); err != nil {
		return nil, err
	}
	waits, waitsErr := p.waits()
	commands, commandsErr := p.commands()
	checks := slices.Concat(waits, commands, p.files(), p.results())
	switch {
	case waitsErr != nil || commandsErr != nil:
		return nil, cmp.Or(waitsErr, commandsErr)
	case len(checks) > 0:
	case p.Instead != "":
		return nil, errors.New("`instead` goes with a command, a path, `content` or `needs`; otherwise say it in the words")
	case p.CheckMode != "" || p.CheckInstead != "":
		return nil, errors.New("a check's own mode or alternative goes with a command, a path, `content` or `needs`")
	default:
		return nil, nil
	}
	for i := range checks {
		checks[i].Mode, checks[i].Instead = p.CheckMode, p.CheckInstead
	}
	return &lesson.Guard{Checks: checks, Instead: p.Instead}, nil
}

// fit refuses a part that would be ignored.
func (p Parts) fit() error {
	waits, onContent := p.Before != "" || p.Stop, p.Content != "" || p.Pattern != ""
	hasCommand := len(p.Commands)+len(p.Sets)+len(p.PipedTo) > 0 || p.Task != "" || p.Before != ""
	for _, rule := range []struct {
		broken bool
		advice string
	}{
		{waits && p.Needs == "", "`before` and `stop` go with `needs`, which says what must run first"},
		{!waits && p.Needs != "", "`needs` goes with `before` or `stop`, which say what has to wait"},
		{len(p.Access) > 0 && (len(p.Paths) == 0 || onContent), "`access` goes with a path, and not with `content`"},
		{len(p.Except) > 0 && len(p.Paths)+len(p.Changed) == 0 && !onContent, "`except` goes with a path or `content`"},
		{p.CodeOnly && !onContent, "leaving out comments and strings goes with `content` or `pattern`"},
		{p.IgnoreCase && !onContent && p.Message+p.MessagePattern == "", "ignoring case goes with `content`, `pattern` or `message`"},
		{p.UnlessPattern != "" && p.Pattern+p.MessagePattern == "", "an excusing pattern goes with `pattern` or a message's pattern"},
		{p.MessageIn != "" && p.Message+p.MessagePattern == "", "a kind of message goes with `message` or its pattern"},
		{!hasCommand && !reflect.DeepEqual(*p.on(lesson.Command{}), lesson.Command{}), "a branch, a wrapper, a flag or a chain narrows a command: give the command, a `task` or `before` too"},
		{len(p.Changed) > 0 != (len(p.NeedsChange) > 0) || p.NeedsNew && len(p.Changed) == 0, "`changed` goes with the files that must change too: give both"},
	} {
		if rule.broken {
			return errors.New(rule.advice)
		}
	}
	for _, access := range p.Access {
		if !slices.Contains(Accesses, access) {
			return fmt.Errorf("unknown access %q; choose from read, create, edit and delete", access)
		}
	}
	return nil
}

func (p Parts) commands() (checks []lesson.Check, _ error) {
	var all []lesson.Command
	for _, text := range p.Commands {
		commands, err := commandsIn(text)
		if err != nil {
			return nil, err
		}
		all = append(all, commands...)
	}
	if p.Task != "" || len(all) == 0 && p.Before == "" && len(p.Sets)+len(p.PipedTo) > 0 {
		all = append(all, lesson.Command{Task: p.Task})
	}
	for _, c := range all {
		checks = append(checks, lesson.Check{Kind: lesson.CommandCheck, Command: p.on(c)})
	}
	return checks, nil
}

func (p Parts) files() []lesson.Check {
	switch {
	case p.Content != "" || p.Pattern != "":
		return []lesson.Check{{
			Kind: lesson.ContentCheck, Text: p.Content, Pattern: p.Pattern, UnlessPattern: p.UnlessPattern,
			CodeOnly: p.CodeOnly, IgnoreCase: p.IgnoreCase, Paths: p.Paths, Except: p.Except,
		}}
	case len(p.Paths) == 0:
		return nil
	case len(p.Access) == 0:
		p.Access = slices.Clone(lesson.Writes)
	}
	return []lesson.Check{{Kind: lesson.PathCheck, Paths: p.Paths, Except: p.Except, Access: p.Access}}
}

// results are the checks on what a turn leaves behind: messages, and files that change together.
func (p Parts) results() (checks []lesson.Check) {
	if p.Message != "" || p.MessagePattern != "" {
		checks = append(checks, lesson.Check{Kind: lesson.MessageCheck, Text: p.Message, Pattern: p.MessagePattern, UnlessPattern: p.UnlessPattern, In: p.MessageIn, IgnoreCase: p.IgnoreCase})
	}
	if len(p.Changed) > 0 {
		checks = append(checks, lesson.Check{Kind: lesson.ChangeCheck, Paths: p.Changed, Except: p.Except, Needs: &lesson.Need{Paths: p.NeedsChange, New: p.NeedsNew}})
	}
	return checks
}

func (p Parts) waits() (checks []lesson.Check, _ error) {
	need := &lesson.Need{}
	if slices.Contains(programs.Tasks, p.Needs) {
		need.Task = p.Needs
	} else if p.Needs != "" {
		commands, err := commandsIn(p.Needs)
		if err != nil || len(commands) != 1 {
			return nil, cmp.Or(err, errors.New("`needs` is one command, and not a list; add a guard for each"))
		}
		need.Command = &commands[0]
	}
	if p.Before != "" {
		commands, err := commandsIn(p.Before)
		if err != nil {
			return nil, err
		}
		for _, c := range commands {
			checks = append(checks, lesson.Check{Kind: lesson.OrderCheck, Command: p.on(c), Needs: need})
		}
	}
	if p.Stop {
		checks = append(checks, lesson.Check{Kind: lesson.StopCheck, Needs: need})
	}
	return checks, nil
}
