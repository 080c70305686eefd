// Package memory applies, edits, undoes and purges lessons, over three stores:
// the project's, the team's and the user's.
package memory

import (
	"errors"
	"fmt"
	"time"

	"rlhf/internal/english/reader"
	"rlhf/internal/english/vocab"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/project"
	"rlhf/internal/words"
)

// Options say where the stores are. Team and User may be empty.
type Options struct {
	Project         project.Project
	Own, Team, User string
	// Listed puts the project on the user's list of projects once it learns something.
	Listed  bool
	Labels  *vocab.Vocabulary
	Session string
	// Now defaults to the system clock, and Progress hears of long work.
	Now      func() time.Time
	Progress func(step string, done, total int64)
}

// Memory reads and changes the three stores. It is not safe for concurrent use.
type Memory struct {
	Reader
	warnings []string
	options  Options
	reader   *reader.Reader
	// guardChanges wait for TakeGuardChanges.
	guardChanges []lifecycle.GuardChange
	// precondition is set during Provided.
	precondition func(lesson.Lesson) error
}

// ErrNoUserFolder reports that there is nowhere to keep the user's and the team's store.
var ErrNoUserFolder = errors.New("there is no user data folder; set HOME or RLHF_HOME")

// Open touches nothing on disk.
func Open(options Options) (m *Memory, err error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	m = &Memory{Reader: Reader{Project: options.Project, Session: options.Session, Labels: options.Labels}, options: options}
	m.reader = &reader.Reader{Worktree: options.Project.Worktree}
	if options.User != "" {
		var teamErr error
		m.Team, teamErr = m.OpenStore(options.Team, InTeam)
		if m.User, err = m.OpenStore(options.User, InUser); errors.Join(teamErr, err) != nil {
			return nil, errors.Join(teamErr, err)
		}
	}
	m.Own, err = m.OpenStore(options.Own, InProject)
	return m, err
}

// UserOnly returns a memory whose own store is the user's.
func (m *Memory) UserOnly() (*Memory, error) {
	if m.User == nil {
		return nil, ErrNoUserFolder
	}
	user := *m
	user.Own, user.Team, user.User, user.options.Listed = m.User, nil, nil, false
	return &user, nil
}

// MakeKnown puts the project on the user's list of projects.
func (m *Memory) MakeKnown() {
	if m.options.Listed {
		m.options.Listed = false
		m.Project.MakeKnown()
	}
}

// Warn notes something that the user should hear of, though the work goes on.
func (m *Memory) Warn(format string, args ...any) {
	m.warnings = append(m.warnings, words.OneLine(fmt.Sprintf(format, args...)))
}

// TakeWarnings returns each warning once.
func (m *Memory) TakeWarnings() (warnings []string) {
	warnings, m.warnings = m.warnings, nil
	return warnings
}
