package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/shell"
	repo "rlhf/internal/project"
)

// OnBranch returns the call as if it began on a branch, or on none, whatever is checked out.
func (a *Analysis) OnBranch(name string) *Analysis {
	supposed := *a
	supposed.head = func(string) (string, string) { return "", name }
	return &supposed
}

// readHeads finds a folder's repository and branch, reading each only once.
func readHeads() func(dir string) (gitDir, branch string) {
	var read map[string][2]string
	return func(dir string) (string, string) {
		head, known := read[dir]
		if !known {
			if head[0], head[1] = repo.HeadAt(dir); read == nil {
				read = map[string][2]string{}
			}
			read[dir] = head
		}
		return head[0], head[1]
	}
}

// branches returns those that the run at index i works on: the ones that it
// pushes to, or else the one checked out.
func (a *Analysis) branches(i int) []string {
	names := []string{"HEAD"}
	if run := a.runs[i]; run.IsPush() {
		names = run.PushTargets()
	}
	if at := slices.Index(names, "HEAD"); at >= 0 {
		names[at] = a.checkedOut(i)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.Contains(name, shell.Unknown) })
}

func (a *Analysis) worksOn(i int, patterns []string) bool {
	if run := a.runs[i]; run.IsPush() && run.Has("--all", "--mirror", "--branches") {
		return true
	}
	return slices.ContainsFunc(a.branches(i), func(name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return programs.Wildcard(pattern, name) })
	})
}

// checkedOut returns the branch on which the run at index i starts, or "" if that is unknown.
func (a *Analysis) checkedOut(i int) string {
	dir := workingDir(a.runs[i])
	if dir == "" || a.runs[i].Has("--git-dir") {
		return ""
	}
	repository, branch := a.head(dir)
	for _, earlier := range slices.Backward(a.runs[:i]) {
		if next, switches := switchesTo(earlier); switches && !earlier.Remote {
			if other, _ := a.head(cmp.Or(workingDir(earlier), dir)); other == repository {
				return next
			}
		}
	}
	return branch
}

// switchesTo returns the branch that a run checks out, which is "" if it is unknown or none.
func switchesTo(run shell.Run) (branch string, switches bool) {
	operands := run.Operands[run.Depth:]
	switch run.Program + " " + run.Sub() {
	case "gh pr checkout", "glab mr checkout":
		return "", true
	case "git branch":
		if run.Has("--move", "-M") && len(operands) == 1 {
			return operands[0], true
		}
	case "git checkout", "git switch":
		if created := cmp.Or(run.Value("-b"), run.Value("-B"), run.Value("--create"), run.Value("--force-create"), run.Value("--orphan")); created != "" {
			return created, true
		}
		if run.Has("--detach", "--track") || run.Operand(1) == "-" {
			return "", true
		}
		if len(operands) == 1 && !slices.Contains(run.Args, "--") {
			_, err := os.Lstat(filepath.Join(workingDir(run), operands[0]))
			return operands[0], err != nil || run.Sub() == "switch"
		}
	}
	return "", false
}

// workingDir returns the folder of this machine in which a run works, or "" if that is unknown.
func workingDir(run shell.Run) string {
	dir := run.Dir
	for _, flag := range run.Flags {
		if run.Program != "git" || flag.Name != "-C" || !flag.Leading {
			continue
		}
		if filepath.IsAbs(flag.Value) || strings.HasPrefix(flag.Value, "~") {
			dir = flag.Value
		} else {
			dir += "/" + flag.Value
		}
	}
	if rest, ok := strings.CutPrefix(dir, "~"); ok {
		home, _ := os.UserHomeDir() // with none, the folder is not found
		dir = home + rest
	}
	if run.Remote || dir == "" || strings.Contains(dir, shell.Unknown) {
		return ""
	}
	return filepath.Clean(dir)
}
