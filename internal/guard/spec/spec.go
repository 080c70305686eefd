// Package spec builds a guard from parts that are given outright, as flags or
// as a tool's arguments.
package spec

import (
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// Parts say what to forbid. Each kind that they name becomes a check.
type Parts struct {
	Commands []string        `json:"commands,omitempty" jsonschema:"Commands to forbid, each a program with any subcommand and flags, such as: git push --force"`
	Paths    []string        `json:"paths,omitempty" jsonschema:"Files to protect, as .gitignore patterns. With content, the files to keep that text out of."`
	Except   []string        `json:"except,omitempty" jsonschema:"Patterns to leave out of paths."`
	Access   []lesson.Access `json:"access,omitempty" jsonschema:"What not to do to the paths. Any change, if left out."`
	Content  string          `json:"content,omitempty" jsonschema:"Literal text that must not be added."`
	Needs    string          `json:"needs,omitempty" jsonschema:"What must have succeeded since the last edit: test, lint, format, typecheck, build, or a command. Goes with before or stop."`
	Before   string          `json:"before,omitempty" jsonschema:"The command that waits for needs, such as: git commit"`
	Stop     bool            `json:"stop,omitempty" jsonschema:"The end of a turn waits for needs."`
	Instead  string          `json:"instead,omitempty" jsonschema:"What to do in place of what is forbidden."`
}

// Accesses are the choices for Parts.Access.
var Accesses = []lesson.Access{lesson.Read, lesson.Create, lesson.Modify, lesson.Delete}

// Guard returns the guard, or nil if no part was given.
func (p Parts) Guard() (*lesson.Guard, error) {
	if err := p.fit(); err != nil {
		return nil, err
	}
	checks, err := p.waits()
	if err != nil {
		return nil, err
	}
	for _, text := range p.Commands {
		command, err := parse(text)
		if err != nil {
			return nil, err
		}
		checks = append(checks, lesson.Check{Kind: lesson.CommandCheck, Command: command})
	}
	if checks = append(checks, p.files()...); len(checks) == 0 {
		return nil, nil
	}
	return &lesson.Guard{Checks: checks, Instead: p.Instead}, nil
}

// fit refuses a part that would be ignored.
func (p Parts) fit() error {
	waits, onFiles := p.Before != "" || p.Stop, len(p.Paths) > 0 || p.Content != ""
	switch {
	case waits && p.Needs == "":
		return errors.New("`before` and `stop` go with `needs`, which says what must run first")
	case !waits && p.Needs != "":
		return errors.New("`needs` goes with `before` or `stop`, which say what has to wait")
	case len(p.Access) > 0 && (len(p.Paths) == 0 || p.Content != ""):
		return errors.New("`access` goes with a path, and not with `content`")
	case len(p.Except) > 0 && !onFiles:
		return errors.New("`except` goes with a path or `content`")
	case p.Instead != "" && !waits && !onFiles && len(p.Commands) == 0:
		return errors.New("`instead` goes with a command, a path, `content` or `needs`; otherwise say it in the words")
	}
	for _, access := range p.Access {
		if !slices.Contains(Accesses, access) {
			return fmt.Errorf("unknown access %q; choose from read, create, edit and delete", access)
		}
	}
	return nil
}

func (p Parts) files() []lesson.Check {
	switch {
	case p.Content != "":
		return []lesson.Check{{Kind: lesson.ContentCheck, Text: p.Content, Paths: p.Paths, Except: p.Except}}
	case len(p.Paths) == 0:
		return nil
	case len(p.Access) == 0:
		p.Access = slices.Clone(lesson.Writes)
	}
	return []lesson.Check{{Kind: lesson.PathCheck, Paths: p.Paths, Except: p.Except, Access: p.Access}}
}

func (p Parts) waits() (checks []lesson.Check, err error) {
	need := &lesson.Need{}
	if slices.Contains(programs.Tasks, p.Needs) {
		need.Task = p.Needs
	} else if p.Needs != "" {
		if need.Command, err = parse(p.Needs); err != nil {
			return nil, err
		}
	}
	if p.Before != "" {
		command, err := parse(p.Before)
		if err != nil {
			return nil, err
		}
		checks = append(checks, lesson.Check{Kind: lesson.OrderCheck, Command: command, Needs: need})
	}
	if p.Stop {
		checks = append(checks, lesson.Check{Kind: lesson.StopCheck, Needs: need})
	}
	return checks, nil
}

func parse(text string) (*lesson.Command, error) {
	command, err := guard.ParseCommand(text)
	return &command, err
}
