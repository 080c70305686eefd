package install

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Status is the outcome of a check.
type Status string

// The statuses. Only a Problem makes doctor fail.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "problem"
)

// Check is one finding of doctor.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func passed(name, detail string) Check { return Check{Name: name, Status: OK, Detail: detail} }

// Check examines the host's settings as they apply to the project.
func (in Installer) Check() []Check {
	files, faults := in.loadAll()
	checks := in.checkEvents(files)
	for _, fault := range faults {
		checks = append(checks, Check{"hooks", Problem, fault.Error(), "correct the file, then run `rlhf init`"})
	}
	for _, s := range files {
		checks = slices.Concat(checks, in.checkSyntax(s), in.checkPrograms(s), in.checkOutdated(s), in.checkHookFile(s), in.checkLegacy(s))
	}
	checks = slices.Concat(checks, in.checkSwitches(files), in.checkApprovals(files), in.checkTrust(files))
	if checks[0].Status == OK && HasProblem(checks) {
		checks = checks[1:] // it says that the host calls rlhf
	}
	return slices.Concat(checks, in.checkCommitted(), in.checkSkills(), []Check{in.checkServer(files)}, in.checkPermission())
}

func (in Installer) checkEvents(files []*settings) []Check {
	setup := in.Host.Setup()
	var missing, doubled, places []string
	read := slices.DeleteFunc(slices.Clone(files), in.ignores)
	for _, r := range setup.Events {
		if len(in.serving(r, files...)) == 0 {
			missing = append(missing, r.Event)
		} else if len(in.serving(r, read...)) > 1 {
			doubled = append(doubled, r.Event)
		}
	}
	for _, held := range in.keptHooks(files) {
		places = append(places, held.Path)
	}
	where := strings.Join(places, " and ")
	switch {
	case len(places) == 0:
		return []Check{in.unregistered(Problem)}
	case in.lacksFolder():
		return []Check{{"hooks", Problem, fmt.Sprintf("%s runs no project hooks in a worktree without a %s folder", setup.Title, setup.Folder), "run `rlhf init` here"}}
	case len(missing) > 0:
		return []Check{{"hooks", Problem, "no hook for " + strings.Join(missing, ", "), "run " + in.initCommand(places[0])}}
	case len(doubled) > 0:
		detail := fmt.Sprintf("more than one hook for %s, in %s", strings.Join(doubled, ", "), where)
		return []Check{{"hooks", Problem, detail, "run `rlhf init`, and remove any extra entry that it leaves"}}
	}
	if setup.Caveat != "" {
		where += "; " + setup.Caveat
	}
	return []Check{passed("hooks", fmt.Sprintf("%s calls rlhf on %d events, from %s", setup.Title, len(setup.Events), where))}
}

func (in Installer) initCommand(settingsPath string) string {
	if settingsPath == in.settingsPaths(UserScope)[0] {
		return "`rlhf init --user`"
	}
	return "`rlhf init`"
}

// checkPrograms looks for each binary that a file names. It runs none of them,
// since the file may have come with a clone.
func (in Installer) checkPrograms(s *settings) []Check {
	managed := in.writes(s.path)
	var checks []Check
	for _, h := range in.handlers(s) {
		if h.program == "" {
			continue
		}
		program, fix := h.program, "put "+in.Binary+" in its place"
		if filepath.IsLocal(program) && strings.Contains(program, "/") {
			program = filepath.Join(in.Project.Worktree, program)
		}
		if managed && h.plain {
			fix = "run " + in.initCommand(s.path)
		}
		if status, fault := in.judgeProgram(program); status != OK {
			checks = append(checks, Check{"binary", status, fmt.Sprintf("%s calls %s, which %s", s.path, h.program, fault), fix})
		}
	}
	return slices.Compact(checks)
}

// judgeProgram says what is wrong with a program that should be this rlhf.
func (in Installer) judgeProgram(program string) (status Status, fault string) {
	found, err := exec.LookPath(program)
	switch {
	case err != nil:
		return Problem, "is missing or cannot be run"
	case !sameFile(found, in.Binary):
		return Warning, "is another copy of rlhf than this one"
	}
	return OK, ""
}

func (in Installer) checkCommitted() []Check {
	file := in.personalFiles()[0]
	if !in.trackedByGit(file) {
		return nil
	}
	if in.belongsToTeam(ProjectScope, file) {
		if !slices.ContainsFunc(in.ownHandlers(ProjectScope), func(h handler) bool { return h.plain }) {
			return nil
		}
		return []Check{{"git", Warning, file + " is committed, but names a path on your machine", "run `rlhf init --user`"}}
	}
	return []Check{{"git", Warning, file + " is committed, but holds personal settings", "run `git rm --cached " + file + "`"}}
}
