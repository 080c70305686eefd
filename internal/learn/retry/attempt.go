package retry

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/disk"
	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/shell"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// maxCommand keeps a lesson, which repeats two commands, short enough to inject after a tool call.
const maxCommand = 180

// attempt is a command that does one job, and whose exit status is that job's.
// All its words are redacted.
type attempt struct {
	Command string `json:"command"`
	// Folder is where the job runs, from the project's root.
	Folder string `json:"folder"`
	// Starts is the first program as it was spelled, and Cue the job as a lesson's cue.
	Starts  string   `json:"starts"`
	Cue     string   `json:"cue"`
	Job     string   `json:"job"`
	Targets []string `json:"targets,omitempty"`
	Flags   []string `json:"flags,omitempty"`
	// Way is how the job is started: variables, set-up, wrappers and the program's spelling.
	Way []string `json:"way"`
	// Checks is set if the job tests or examines code.
	Checks bool `json:"checks,omitempty"`
	// Prose is set if a word is free text, which could have come from a tool's output.
	Prose bool `json:"prose,omitempty"`

	main         shell.Run
	root, bypass string
	// variables are those of Way, as NAME=value.
	variables []string
}

// onlyLooks reports whether a call cannot have cured a failure.
func onlyLooks(call tool.Call) bool {
	script, err := shell.ParseCall(call)
	for _, f := range script.Files {
		call.Files = append(slices.Clip(call.Files), f.File)
	}
	// A wrapper counts by what it runs, which is left out if it only prints its help.
	acts := func(run shell.Run) bool {
		return !run.OnlyLooks() && (len(run.Runs()) == 0 || run.RunsPackageScript() || run.Program == "uv")
	}
	return err == nil && !slices.ContainsFunc(script.Runs, acts) &&
		!slices.ContainsFunc(call.Files, func(f tool.File) bool { return f.Access != lesson.Read })
}

// attemptOf reads a call in the worktree at root.
func attemptOf(call tool.Call, root string) (a attempt, ok bool) {
	command := strings.TrimSpace(call.Command)
	if !quotable(command) {
		return a, false
	}
	script, err := shell.ParseCall(call)
	setUp, chain := split(script)
	if err != nil || len(chain) == 0 {
		return a, false
	}
	a.main, a.root = chain[len(chain)-1], root
	if a.Folder, ok = folderOf(a.main.Dir, call.Dir, root); !ok {
		return a, false
	}
	job := a.main.Job()
	a.Command, a.Job, a.Targets, a.Flags = command, job.Name, job.Targets, job.Flags
	a.Starts, a.Way, a.variables = chain[0].Spelling, wayOf(setUp, chain), variablesOf(a.main)
	a.Checks = slices.ContainsFunc([]string{"test", "lint", "typecheck", "format"}, a.main.Does)
	_, subcommands, _ := strings.Cut(job.Name, " ")
	if a.Cue = job.Name; a.main.Depth > 0 && a.main.Program != "uv" {
		a.Cue = a.main.Program + " " + subcommands
	}
	isProse := func(word string) bool { return len(strings.Fields(word)) > 3 }
	for _, run := range script.Runs {
		a.Prose = a.Prose || slices.ContainsFunc(slices.Concat(run.Args, run.Settings), isProse) || run.Program == "echo" && len(run.Args) > 3
		if at := slices.IndexFunc(run.Settings, programs.IsBypassSetting); at >= 0 {
			a.bypass, _, _ = strings.Cut(run.Settings[at], "=")
		} else if a.bypass == "" {
			a.bypass = run.Bypass()
		}
	}
	a.redact()
	return a, true
}

// quotable reports whether a command can stand in a lesson just as it ran.
func quotable(command string) bool {
	return len(command) <= maxCommand && !strings.ContainsAny(command, "`#\n") && !strings.Contains(command, "<<") &&
		words.OneLine(command) == strings.Join(strings.Fields(command), " ") && redact.Secrets(command) == command
}

// split returns the runs that prepare the shell, and the job after its wrappers.
// It returns none unless the script succeeds only if that job does.
func split(script shell.Script) (setUp, chain []shell.Run) {
	runs := script.Runs
	for len(runs) > 0 && runs[len(runs)-1].Program == "echo" {
		runs = runs[:len(runs)-1]
	}
	first := slices.IndexFunc(runs, func(run shell.Run) bool { return !run.Prepares() })
	if first < 0 {
		return nil, nil
	}
	for i, run := range runs[first:] {
		hidden := !slices.Contains(script.Proven, first+i) || len(run.PipedTo) > 0 || run.RunsElsewhere() && run.Has("--detach")
		if hidden || len(run.Via) != i || run.DryRun() || programs.Among(run.Program, "rlhf find xargs watch setsid") {
			return nil, nil
		}
	}
	chain = runs[first:]
	if at := slices.IndexFunc(chain, func(run shell.Run) bool { return run.RunsPackageScript() }); at >= 0 {
		chain = chain[:at+1]
	} else if last := chain[len(chain)-1]; len(last.Runs()) > 0 || last.OnlyLooks() {
		return nil, nil
	}
	if strings.Contains(chain[len(chain)-1].String(), shell.Unknown) {
		return nil, nil
	}
	return runs[:first], chain
}

func variablesOf(run shell.Run) []string {
	variables := slices.Clone(run.Settings)
	for _, name := range run.Cleared {
		variables = append(variables, name+"=")
	}
	return variables
}

func wayOf(setUp, chain []shell.Run) []string {
	main := chain[len(chain)-1]
	way := append(variablesOf(main), main.Spelling)
	if main.Program == "cargo" && len(main.Args) > 0 && strings.HasPrefix(main.Args[0], "+") {
		way = append(way, main.Args[0])
	}
	for _, run := range setUp {
		if !programs.Among(run.Program, "cd pushd pwd export unset set") {
			way = append(way, strings.Join(append([]string{strings.Replace(run.Program, ".", "source", 1)}, run.Args...), " "))
		}
	}
	for i, wrapper := range chain[:len(chain)-1] {
		if !programs.Among(wrapper.Program, "env time timeout nice") {
			own := wrapper.Args[:max(0, len(wrapper.Args)-len(chain[i+1].Args)-1)]
			way = append(way, strings.Join(append([]string{wrapper.Spelling}, own...), " "))
		}
	}
	slices.Sort(way)
	return slices.Compact(way)
}

// folderOf fails outside the project, and for a name that is no plain path.
func folderOf(dir, callDir, root string) (string, bool) {
	// A host whose shell keeps its folder reports the one that `cd` has led to.
	callDir = filepath.ToSlash(callDir)
	if step, below := strings.CutPrefix(dir, callDir+"/"); below && strings.HasSuffix(callDir, "/"+step) && !disk.Exists(dir) {
		dir = callDir
	}
	folder, err := filepath.Rel(resolved(root), resolved(dir))
	return path.Clean(filepath.ToSlash(folder)), err == nil && filepath.IsLocal(folder) && len(folder) <= 60 && !strings.ContainsAny(folder, " `\n"+shell.Unknown)
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

func (a *attempt) redact() {
	a.Command, a.Starts, a.bypass = redact.Text(a.Command), redact.Text(a.Starts), redact.Text(a.bypass)
	for _, list := range [][]string{a.Targets, a.Flags, a.Way, a.variables} {
		for i := range list {
			list[i] = redact.Text(list[i])
		}
	}
}
