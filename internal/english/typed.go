package english

import (
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

const (
	machineTags phrase.List = lesson.FrameTag + "|task-notification|system-reminder|system_reminder|hook_context|hook_prompt|" +
		"command-name|command-message|command-args|command-contents|command-stdout|command-stderr|" +
		"environment_context|user_shell_command|user_instructions|user-prompt-submit-hook|session-start-hook|" +
		"session_context|turn_aborted|subagent_notification|teammate-message|tool_use_error|persisted-output|" +
		"additional_data|attached_files|environment_details|state_snapshot|user-memory-input"
	machineTagPrefixes phrase.List = "local-command-|bash-|ide_"

	// These run to the end of the prompt.
	machineOpenings phrase.List = "This session is being continued from a previous conversation|Stop hook feedback:|" +
		"SubagentStop hook feedback:|# AGENTS.md instructions|Another language model started to solve this problem|" +
		"Base directory for this skill:"
	machineLines phrase.List = "rlhf: |Caveat: The messages below were generated"
	// The first bytes of those, of an interruption and of a note.
	machineInitials = "TS#ABrC[-"
)

// Typed returns what a person typed: the prompt without the blocks that hosts,
// hooks and rlhf itself put there. It is empty if nothing else is left.
func Typed(prompt string) string {
	var kept strings.Builder
	for line := range strings.Lines(withoutBlocks(strings.TrimPrefix(prompt, "\ufeff"))) {
		bare := strings.TrimLeft(line, " \t")
		// A paste can hold millions of lines, and few begin as a machine's do.
		if bare == "" || !strings.Contains(machineInitials, bare[:1]) {
			kept.WriteString(line)
			continue
		}
		if machineOpenings.Prefixes(bare) {
			break
		}
		if strings.HasPrefix(bare, "[Request interrupted") {
			_, line, _ = strings.Cut(bare, "]")
		}
		if !machineLines.Prefixes(bare) && !isNote(bare) {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

// isNote recognises an injected lesson: "- [0a1b2c3d4e] text".
func isNote(line string) bool {
	const digits = 10
	id, ok := strings.CutPrefix(line, "- [")
	return ok && len(id) > digits && id[digits] == ']' && strings.Trim(id[:digits], "0123456789abcdef") == ""
}

func withoutBlocks(s string) string {
	return cutBlocks(cutBlocks(s, "<", ">"), "&lt;", "&gt;")
}

// cutBlocks removes machine elements written with the given brackets.
func cutBlocks(s, lt, gt string) string {
	var kept strings.Builder
	for {
		before, tag, found := strings.Cut(s, lt)
		if !found && kept.Len() == 0 {
			return s
		}
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		name := machineTag(strings.TrimPrefix(tag, "/"))
		switch {
		case name == "", strings.HasSuffix(before, "`"):
			kept.WriteString(lt)
			s = tag
		case tag[0] == '/':
			s = strings.TrimPrefix(tag[1+len(name):], gt)
		default:
			// An unclosed block was cut short, so all the rest belongs to it.
			_, s, _ = strings.Cut(tag, lt+"/"+name+gt)
			kept.WriteByte('\n')
		}
	}
}

// machineTag returns the name with which s begins, if a host uses that name.
func machineTag(s string) string {
	const longest = 40
	end := strings.IndexAny(s[:min(len(s), longest)], "> &\n")
	if end < 0 {
		return ""
	}
	name := s[:end]
	if strings.ContainsAny(name, "-_") && (machineTags.Holds(name) || machineTagPrefixes.Prefixes(name)) {
		return name
	}
	return ""
}
