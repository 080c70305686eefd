package guard

import (
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

// AgentVariables are set by agents in their shells, and are how the command
// line tells that one is calling it.
const AgentVariables = "CLAUDECODE CODEX_THREAD_ID CODEX_SANDBOX CODEX_CI GEMINI_CLI"

// Protected is what an agent may change only with the user's approval.
type Protected struct {
	// Folders hold rlhf's stores and settings.
	Folders []string
	// Histories hold what counts as the user's own words.
	Histories []History
	// Variables move any of those.
	Variables []string
}

// History is a folder of transcripts, which match the Patterns inside it.
type History struct {
	Folder   string
	Patterns []string
}

// Tampers reports whether the call would change what the agent is held to:
// through rlhf itself, by writing its files, or by putting words in the user's
// mouth.
func Tampers(a *Action, p Protected) (what string, yes bool) {
	for _, run := range a.runs {
		if run.Program != "rlhf" {
			continue
		}
		if changesRules(run) {
			return "it runs " + quoteRun(run), true
		}
		if slices.ContainsFunc(run.Cleared, func(name string) bool { return among(name, "* "+AgentVariables) }) {
			return "it runs " + quoteRun(run) + " as if it were the user", true
		}
		if name, moved := movedFor(run, p.Variables); moved && among(run.Operand(0), "reflect learn mcp") {
			return "it runs " + quoteRun(run) + " with " + name + " changed", true
		}
	}
	for _, f := range a.files {
		if f.Access != lesson.Read && slices.ContainsFunc(p.Folders, f.changes) {
			return "it " + f.describe(), true
		}
		if slices.ContainsFunc(p.Histories, func(h History) bool { return a.forges(f, h) }) {
			return "it " + f.describe() + ", where rlhf looks for the user's words", true
		}
	}
	return "", false
}

func changesRules(run shell.Run) bool {
	switch run.Operand(0) {
	case "guard", "guards":
		return among(run.Operand(1), "disable enable add remove rm")
	case "review":
		return among(run.Operand(1), "keep drop not-feedback")
	case "team":
		return among(run.Operand(1), "accept reject share unshare")
	case "sync":
		return run.Operand(1) != "history"
	case "init":
		return run.Has("--background-reflect", "--allow-tools") || hasUnknownArguments(run)
	case "reflect":
		sendsNothing := isOn(run, "--prepare") || isOn(run, "--dry-run") || run.Value("--apply") != ""
		hasPath := slices.ContainsFunc(run.Operands[1:], func(operand string) bool { return operand != "-" })
		return !sendsNothing || hasPath || run.Has("--background") || hasUnknownArguments(run)
	}
	// Backfill takes whatever a file calls the user's words for the user's.
	return among(run.Operand(0), "backfill dashboard pin unpin forget edit undo merge restore promote import uninstall hook")
}

// isOn reads a switch as the command line does: the last value counts.
func isOn(run shell.Run, flag string) bool {
	return run.Has(flag) && !among(run.Value(flag), "0 f F false FALSE False")
}

func hasUnknownArguments(run shell.Run) bool {
	return slices.Contains(run.Via, "xargs") || slices.Contains(run.Operands, shell.Unknown)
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

// forges reports a write to a transcript, or a folder that is copied, moved or
// linked to where transcripts lie. The host's other files there, such as the
// agent's own notes, are no concern of ours.
func (a *Action) forges(f file, h History) bool {
	if f.Access == lesson.Read || f.Access == lesson.Delete {
		return false
	}
	relative, inside := within(resolveLinks(h.Folder), f.Path)
	if !inside {
		return false
	}
	names := strings.Split(strings.ToLower(relative), "/")
	bringsFolder := f.Step > 0 && among(a.runs[f.Step-1].Program, "cp mv ln rsync") && !f.plain && path.Ext(relative) != ".md"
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
