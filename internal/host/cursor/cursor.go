// Package cursor speaks Cursor's hook protocol and reads its transcripts. It
// follows Cursor's documentation and others' recordings, and has not been run
// against the real program.
package cursor

import (
	"time"

	"rlhf/internal/host"
)

// Host is Cursor, the editor and its CLI.
type Host struct{}

// Name returns the argument of `rlhf hook`.
func (Host) Name() string { return "cursor" }

// hookedTools are those that run a command or touch a file.
const hookedTools = "^(Shell|Write|StrReplace|Edit|EditNotebook|ApplyPatch|Delete|Read|ReadFile|Grep)$"

// Setup returns where Cursor looks for hooks, servers and skills. It allows no
// tools: a list in permissions.json would replace the one in the user's settings.
func (Host) Setup() host.Setup {
	servers := host.ServerList{File: "mcp.json", Keys: []string{"mcpServers"}}
	return host.Setup{
		Title:            "Cursor",
		Caveat:           "rlhf follows Cursor's documentation, and has not been run against the real program",
		Program:          "cursor-agent",
		Variables:        []string{"CURSOR_AGENT"},
		SessionVariables: []string{"CURSOR_CONVERSATION_ID", "CURSOR_TRANSCRIPT_PATH", "CURSOR_VERSION", projectVariable},
		ProjectEnv:       projectVariable,
		ServerDir:        serverDir,
		RulesFiles:       []string{".cursor/rules/rlhf.mdc", "AGENTS.md"},
		Rules:            host.RulePlaces{Anywhere: []string{".cursor/rules/**/*.{mdc,md}", "AGENTS.md"}, Top: []string{".cursorrules"}},
		Folder:           ".cursor",
		ProjectFiles:     []string{"hooks.json"},
		UserFiles:        []string{"hooks.json"},
		FlatHooks:        true,
		FileVersion:      1,
		SkillFolder:      ".agents",
		Skill:            "skills/rlhf/SKILL.md",
		Transcripts:      []string{"projects/*/agent-transcripts/*/*.jsonl", "projects/*/agent-transcripts/*.jsonl"},
		Events: []host.Registration{
			{Event: "sessionStart"}, {Event: "beforeSubmitPrompt"}, {Event: "preToolUse", Matcher: hookedTools},
			{Event: "postToolUse", Matcher: hookedTools}, {Event: "postToolUseFailure", Matcher: hookedTools},
			{Event: "preCompact"}, {Event: "stop"}, {Event: "sessionEnd"},
		},
		Timeout:        10 * time.Second,
		TimeoutUnit:    time.Second,
		ProjectServers: servers,
		UserServers:    servers,
		ServerShape:    host.ServerShape{Fields: map[string]any{"type": "stdio"}},
	}
}

// Cap returns the size past which Cursor swaps context for a file path.
func (Host) Cap() host.Cap { return host.Cap{Max: 10_000, Measure: host.UTF16Length} }
