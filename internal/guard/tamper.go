package guard

import (
	"os"
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Effect is what a run of rlhf does, when an agent starts it.
type Effect int

// The effects. What Writes is marked as the agent's, or is checked against the
// user's transcripts, so it is harmless while those are where they belong.
const (
	NeedsApproval Effect = iota
	Writes
	Reads
)

// EffectOf judges rlhf's arguments, which may hold shell.Unknown.
type EffectOf func(args []string) Effect

// Protected is what an agent may change only with the user's approval.
type Protected struct {
	// Folders hold rlhf's stores and settings.
	Folders []string
	// HookFiles hold nothing but rlhf's hooks. Each counts only if it exists.
	HookFiles []string
	// Plugins bring the hooks too.
	Plugins []Plugin
	// Histories hold what counts as the user's own words.
	Histories []History
	// Variables move any of those.
	Variables []string
	// AgentVariables are how the command line tells that an agent calls it.
	AgentVariables []string
	EffectOf       EffectOf
}

// History is a folder of transcripts, which match the Patterns inside it.
type History struct {
	Folder   string
	Patterns []string
}

// Tampers reports whether the call would change what the agent is held to:
// through rlhf itself, by writing its files, or by putting words in the user's
// mouth.
func Tampers(a *Analysis, p Protected) (what string, yes bool) {
	for _, run := range a.runs {
		if run.Program != "rlhf" {
			continue
		}
		args := run.Args
		if slices.Contains(run.Via, "xargs") {
			args = append(slices.Clip(args), shell.Unknown)
		}
		effect := p.EffectOf(args)
		if effect == NeedsApproval {
			return "it runs " + quoteRun(run), true
		}
		if slices.ContainsFunc(run.Cleared, func(name string) bool { return name == "*" || slices.Contains(p.AgentVariables, name) }) {
			return "it runs " + quoteRun(run) + " as if it were the user", true
		}
		if name, moved := movedFor(run, p.Variables); moved && effect == Writes {
			return "it runs " + quoteRun(run) + " with " + name + " changed", true
		}
	}
	for _, f := range a.files {
		if f.Access != lesson.Read && (slices.ContainsFunc(p.Folders, f.changes) || slices.ContainsFunc(p.HookFiles, f.changesExisting)) {
			return "it " + f.describe(), true
		}
		if slices.ContainsFunc(p.Histories, func(h History) bool { return a.forges(f, h) }) {
			return "it " + f.describe() + ", where rlhf looks for the user's words", true
		}
	}
	for _, plugin := range p.Plugins {
		if what, yes := plugin.switchedOff(a); yes {
			return what, true
		}
	}
	return "", false
}

func movedFor(run shell.Run, variables []string) (name string, moved bool) {
	for _, name := range variables {
		if slices.Contains(run.Assigned, name) || slices.Contains(run.Cleared, name) {
			return name, true
		}
	}
	return "", false
}

func (f file) changes(folder string) bool {
	folder = resolveLinks(folder)
	_, inside := within(folder, f.Path)
	_, above := within(f.Path, folder)
	return inside || above && f.Access == lesson.Delete
}

func (f file) changesExisting(path string) bool {
	_, err := os.Lstat(path)
	return err == nil && f.changes(path)
}

// forges reports a write to a transcript, or a folder that is copied, moved or
// linked to where transcripts lie. The host's other files there, such as the
// agent's own notes, are no concern of ours.
func (a *Analysis) forges(f file, h History) bool {
	if f.Access == lesson.Read || f.Access == lesson.Delete {
		return false
	}
	relative, inside := within(resolveLinks(h.Folder), f.Path)
	if !inside {
		return false
	}
	names := strings.Split(strings.ToLower(relative), "/")
	bringsFolder := f.Step > 0 && words.Among(a.runs[f.Step-1].Program, "cp mv ln rsync") && !f.plain && path.Ext(relative) != ".md"
	return slices.ContainsFunc(h.Patterns, func(pattern string) bool {
		parts := strings.Split(pattern, "/")
		if bringsFolder {
			parts = parts[:min(len(parts), len(names))]
		}
		return slices.EqualFunc(parts, names, func(part, name string) bool {
			matches, _ := path.Match(part, name) // the patterns are valid
			return matches || strings.HasSuffix(name, shell.Unknown)
		})
	})
}
