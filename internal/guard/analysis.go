// Package guard decides whether a tool call trips a guard, from what the call
// would really do. In doubt a call passes: a wrong deny costs more than a miss.
package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard/shell"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Analysis is a tool call, analysed once for any number of guards.
type Analysis struct {
	runs   []shell.Run
	proven []int
	files  []file
	// searches count for path checks alone. Their folders start from dir.
	searches []tool.Search
	dir      string
	// folders, if set, are those to which a guard is limited.
	folders  []string
	unparsed error
	roots    []string
	// head finds a folder's repository and branch. It is called only for a check that needs it.
	head func(dir string) (gitDir, branch string)
	// elsewhere, if set, tells the runs of another project, and those that a guard's folders leave out.
	elsewhere func(shell.Run) bool
}

// Analyse works out what a call does. Paths are taken from the worktree, or
// from whichever of the project's other roots holds them.
func Analyse(call tool.Call, worktree string, otherRoots ...string) *Analysis {
	if call.Dir == "" {
		call.Dir = worktree
	}
	script, unparsed := shell.ParseCall(call)
	action := &Analysis{roots: append([]string{worktree}, otherRoots...), head: readHeads(), unparsed: unparsed}
	if len(call.Elsewhere) > 0 {
		action.elsewhere = func(run shell.Run) bool { return slices.Contains(call.Elsewhere, run.Dir) }
	}
	action.runs, action.proven = script.Runs, script.Proven
	action.searches, action.dir = slices.Concat(script.Searches, call.Searches), call.Dir
	touched := expandGlobs(script.Files)
	for _, f := range call.Files {
		touched = append(touched, shell.File{File: f})
	}
	if len(touched) > 0 {
		action.files = locate(touched, call.Dir, action.roots)
	}
	return action
}

// Unparsed says why some or all of the command could not be read. That part passes.
func (a *Analysis) Unparsed() error { return a.unparsed }

// Triggers lists the programs that run, lesson.OnCommand if any does, and lesson.OnFile if a file is touched.
func (a *Analysis) Triggers() []string {
	var triggers []string
	for _, run := range a.runs {
		if !slices.Contains(triggers, run.Program) {
			triggers = append(triggers, run.Program)
		}
		if run.IsCompose() {
			triggers = append(triggers, "docker-compose")
		}
	}
	if len(a.runs) > 0 {
		triggers = append(triggers, lesson.OnCommand)
	}
	if len(a.files)+len(a.searches) > 0 {
		triggers = append(triggers, lesson.OnFile)
	}
	return triggers
}

// Edits reports whether the call changes a file of the project, other than by
// running a formatter or saving a log.
func (a *Analysis) Edits() bool { return slices.ContainsFunc(a.files, file.isEdit) }

func (f file) isEdit() bool {
	if f.Access == lesson.Read || f.relative == "" {
		return false
	}
	folders := strings.Split(f.relative, "/")
	if slices.ContainsFunc(folders, isGenerated) || path.Ext(f.relative) == ".log" {
		return false
	}
	isOutput := slices.Contains([]string{"", ".txt", ".out", ".err", ".tmp", ".diff", ".patch"}, path.Ext(f.relative))
	return !f.Captured || !isOutput && folders[0] != "logs" && folders[0] != "tmp"
}

// isGenerated recognises the folders that tools fill, and people don't edit.
func isGenerated(folder string) bool {
	switch folder {
	case ".git", "node_modules", "__pycache__", ".pytest_cache", ".venv", "venv", ".cache", ".next", "dist", "target":
		return true
	}
	return false
}

// Describe says how the call was understood, a line for each thing it does.
func (a *Analysis) Describe() []string {
	var lines []string
	for _, run := range a.runs {
		line := "runs " + quoteRun(run)
		if len(run.Via) > 0 {
			line += " through " + strings.Join(run.Via, ", ")
		}
		lines = append(lines, line)
	}
	for _, f := range a.files {
		lines = append(lines, f.describe())
	}
	for _, s := range a.searches {
		lines = append(lines, "searches "+display(strings.Join(s.Globs, " "))+" in "+a.place(s.Folder, a.dir).name())
	}
	if a.unparsed != nil {
		lines = append(lines, fmt.Sprintf("not understood, so it passes (%v)", a.unparsed))
	}
	return lines
}

func (f file) describe() string { return string(f.Access) + "s " + f.name() }

func (f file) name() string {
	if f.relative != "" {
		return display(f.relative)
	}
	return display(f.Path)
}

func quoteRun(run shell.Run) string { return "`" + display(run.String()) + "`" }

// display redacts before it cuts, since half a secret is not recognised.
func display(text string) string {
	const chars = 120
	text = redact.Secrets(words.Clip(text, 32*chars))
	return words.Clip(words.OneLine(strings.ReplaceAll(text, shell.Unknown, "…")), chars)
}
