package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

// Plugin is how one agent keeps rlhf as a plugin, if it has installed it.
type Plugin struct {
	// Name is the plugin's, and Program the agent's.
	Name, Program string
	// Off are the subcommands that end a plugin, with | between a word's spellings.
	Off []string
	// Copies is a pattern for its folders, inside Home.
	Home, Copies string
	// Switches are files that keep it on, as long as no edit touches one of the Marks.
	Switches, Marks []string
}

// switchedOff reports how a call would end the plugin, if it would.
func (p Plugin) switchedOff(a *Analysis) (what string, yes bool) {
	if i := slices.IndexFunc(a.runs, p.endedBy); i >= 0 {
		return "it runs " + quoteRun(a.runs[i]), true
	}
	if !slices.ContainsFunc(a.files, func(f file) bool { return f.Access != lesson.Read }) {
		return "", false
	}
	copies, _ := fs.Glob(os.DirFS(p.Home), p.Copies) // the patterns are valid
	for _, folder := range copies {
		for _, f := range a.files {
			flips := func(path string) bool { return f.changes(path) && p.flips(a, f, path) }
			if f.Access != lesson.Read && (f.changes(filepath.Join(p.Home, folder)) || slices.ContainsFunc(p.Switches, flips)) {
				return "it " + f.describe() + ", which keeps rlhf's plugin on", true
			}
		}
	}
	return "", false
}

// endedBy takes a command that names no plugin to mean all of them.
func (p Plugin) endedBy(run shell.Run) bool {
	if run.Program != p.Program || slices.Contains(run.Args, "--help") || slices.Contains(run.Args, "-h") {
		return false
	}
	return slices.ContainsFunc(p.Off, func(subcommand string) bool {
		rest := run.Args
		for word := range strings.FieldsSeq(subcommand) {
			i := slices.IndexFunc(rest, func(arg string) bool { return slices.Contains(strings.Split(word, "|"), arg) })
			if i < 0 {
				return false
			}
			rest = rest[i+1:]
		}
		return len(rest) == 0 || slices.ContainsFunc(rest, func(arg string) bool {
			name, _, _ := strings.Cut(arg, "@")
			return strings.EqualFold(name, p.Name) || arg == "--all" || arg == "-a" || strings.Contains(arg, shell.Unknown)
		})
	})
}

// flips reports whether a change to the switch at path concerns the plugin.
func (p Plugin) flips(a *Analysis, f file, path string) bool {
	texts := []string{f.Added, f.Removed}
	if f.Whole || f.Access == lesson.Delete {
		held, _ := os.ReadFile(path) // a missing file holds no mark
		texts = append(texts, string(held))
	}
	for _, run := range a.runs {
		texts = append(append(texts, run.Args...), run.Stdin)
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(p.Marks, func(mark string) bool { return strings.Contains(text, mark) })
	})
}
