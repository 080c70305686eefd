package shell

import (
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// chain notes that another command follows the runs from index start on.
func (w *walker) chain(start int) {
	for i := start; i < len(w.out.Runs); i++ {
		w.out.Runs[i].Chained = true
	}
}

// pipe notes that the runs from index readers on read the output of those from writers up to there.
func (w *walker) pipe(writers, readers int) {
	var names []string
	for _, reader := range w.out.Runs[readers:] {
		if !slices.Contains(names, reader.Program) && len(names) < maxWords {
			names = append(names, reader.Program)
		}
	}
	for i := writers; i < readers; i++ {
		if run := &w.out.Runs[i]; len(run.PipedTo) < maxWords {
			run.PipedTo = append(run.PipedTo, names...)
		}
	}
}

// runsUnknownScript recognises `sh -c "$(…)"` and `bash <(…)`, which are pipes in all but form.
func runsUnknownScript(run Run) bool { return run.IsShell() && run.Operand(0) == Unknown }

// Feeds reports whether the run's output is piped to a program. One shell stands for any.
func (r *Run) Feeds(program string) bool {
	wanted := programs.Invocation{Program: program}
	return slices.ContainsFunc(r.PipedTo, func(name string) bool {
		return name == program || wanted.IsShell() && (&programs.Invocation{Program: name}).IsShell()
	})
}

// Sees reports whether the script has set a variable, given as NAME or NAME=value, for the run.
func (r *Run) Sees(setting string) bool {
	name, pattern, valued := strings.Cut(setting, "=")
	for _, made := range slices.Backward(r.Settings) {
		if value, ok := strings.CutPrefix(made, name+"="); ok {
			return valued && programs.Wildcard(pattern, value) || !valued && value != ""
		}
	}
	return false
}

// GoesThrough reports whether the run is started by a wrapper such as "uv run", or is that wrapper.
func (r *Run) GoesThrough(wrapper string) bool {
	words := strings.Fields(wrapper)
	if len(words) == 0 {
		return false
	}
	c := lesson.Command{Program: words[0]}
	for _, word := range words[1:] {
		if word[0] == '-' {
			c.Flags = append(c.Flags, word)
		} else {
			c.Sub = append(c.Sub, word)
		}
	}
	// ./gradlew and .venv/bin/pytest are wrappers by their spelling alone.
	spelling := strings.TrimPrefix(c.Program, "./")
	is := func(inv *programs.Invocation) bool {
		return inv.Matches(c) && (spelling == inv.Program || strings.HasSuffix(inv.Spelling, spelling))
	}
	return is(&r.Invocation) || slices.ContainsFunc(r.wrappers, is)
}
