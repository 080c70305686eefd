package guard

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

// Seen is a file or folder that a call reads, changes or runs.
type Seen struct{ file file }

// Seen returns what the call reads or changes, and the scripts that it runs.
func (a *Analysis) Seen() []Seen {
	seen := make([]Seen, 0, len(a.files))
	for _, f := range a.files {
		seen = append(seen, Seen{f})
	}
	for _, run := range a.runs {
		if !run.Remote && run.Dir != "" && run.Program != "." && strings.ContainsAny(run.Spelling, "./") {
			if script := a.place(run.Spelling, run.Dir); script.plain && script.relative != "" {
				seen = append(seen, Seen{script})
			}
		}
	}
	return seen
}

// Name is the path from the project's root, or else the absolute one, with slashes.
func (s Seen) Name() string { return cmp.Or(s.file.relative, filepath.ToSlash(s.file.Path)) }

// Path is the absolute path.
func (s Seen) Path() string { return s.file.Path }

// Access is empty for a script that runs.
func (s Seen) Access() lesson.Access { return s.file.Access }

// IsWithin reports whether it lies in the folders of a Within.
func (s Seen) IsWithin(folders []string) bool { return s.file.isWithin(folders) }

// Matches applies a pattern as a guard does. What tools have generated matches
// only a pattern that names its folder.
func (s Seen) Matches(pattern string) bool {
	unnamed := func(folder string) bool { return isGenerated(folder) && !strings.Contains(pattern, folder) }
	return s.file.matches(pattern) && !slices.ContainsFunc(strings.Split(path.Dir(s.file.relative), "/"), unnamed)
}

// Runs returns the programs that the call runs, in order. A wrapper comes before what it runs.
func (a *Analysis) Runs() []shell.Run { return a.runs }

// RunsWithin reports whether a run works in the folders of a Within, or on something there.
func (a *Analysis) RunsWithin(run shell.Run, folders []string) bool {
	return len(folders) == 0 || run.Dir != "" && a.runsWithin(run, folders)
}

// RunsAtRoot reports whether a run works at the top of the project.
func (a *Analysis) RunsAtRoot(run shell.Run) bool {
	return run.Dir != "" && a.workingFolder(run).relative == "."
}

// ReadExample returns what a command line would run, with * for each placeholder such as <name>.
func ReadExample(text string) []shell.Run {
	script, err := shell.Parse(withoutPlaceholders(text), "/")
	if err != nil {
		return nil
	}
	return script.Runs
}
