package cli

import (
	"os/exec"
	"path/filepath"
	"slices"

	"rlhf/internal/install"
	"rlhf/internal/words"
)

// initEnding is what init has come to, told last so that it stays on the screen.
type initEnding struct {
	scope install.Scope
	// held are the agents with a problem that keeps rlhf from working in them.
	ready, held []install.Installer
}

func (e *initEnding) add(in install.Installer, checks []install.Check) {
	if slices.ContainsFunc(checks, func(c install.Check) bool { return c.Status == install.Problem }) {
		e.held = append(e.held, in)
	} else {
		e.ready = append(e.ready, in)
	}
}

func (a *runner) sayEnding(e initEnding, checks []install.Check) {
	a.say("")
	printChecks(a.Err, checks)
	if len(e.held) > 0 {
		a.say("not yet working in %s: follow the fix above, then run `rlhf doctor`%s", titles(e.held), a.where())
	}
	if len(e.ready) == 0 {
		return
	}
	first := e.ready[0]
	if _, err := exec.LookPath("rlhf"); err != nil {
		a.say("note: rlhf is not on your PATH. The hooks work, but to type its commands, add %s", words.OneLine(filepath.Dir(first.Binary)))
	}
	if e.scope == install.ProjectScope && first.AtHome() {
		a.say("note: this is your home folder; to set up all your projects, run `rlhf init --user`")
	}
	where, search := "this project", "meaning"
	if e.scope == install.UserScope {
		where = "all your projects"
	}
	if install.CheckModel().Status != install.OK {
		search = "keyword"
	}
	a.say(`ready: rlhf learns and recalls in %s, for %s, with search by %s
Start a new session, and try:
  tell your agent   “never use yarn here”, or any rule of your own
  ask it to         remember or forget a rule, review the lessons, or say why it was stopped
  run               rlhf%s, to see what has been learned and what waits`, titles(e.ready), where, search, a.where())
}
