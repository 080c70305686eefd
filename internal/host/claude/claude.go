// Package claude speaks Claude Code's hook protocol and reads its transcripts.
package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// ProjectVariable tells an MCP server the project that it was started for.
const ProjectVariable = "CLAUDE_PROJECT_DIR"

// Host is Claude Code.
type Host struct{}

// Name returns the argument of `rlhf hook`.
func (Host) Name() string { return "claude" }

// Setup returns where Claude Code looks for hooks and skills.
func (Host) Setup() host.Setup {
	former := []string{firstTools, changingTools}
	return host.Setup{
		Title:            "Claude Code",
		Program:          "claude",
		Variables:        []string{"CLAUDECODE"},
		SessionVariables: []string{"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SSE_PORT", ProjectVariable},
		ProjectEnv:       ProjectVariable,
		KeyVariables:     []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
		RulesFiles:       []string{"CLAUDE.md"},
		Rules: host.RulePlaces{
			Anywhere: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/**/*.md"},
			Above:    []string{"CLAUDE.md", "CLAUDE.local.md"},
			User:     []string{"CLAUDE.md", "rules/**/*.md"},
		},
		RulesImports: true,
		Folder:       ".claude",
		FolderEnv:    "CLAUDE_CONFIG_DIR",
		ProjectFiles: []string{"settings.local.json", "settings.json"},
		UserFiles:    []string{"settings.json"},
		Skill:        "skills/rlhf/SKILL.md",
		Transcripts:  []string{"projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl"},
		Events: []host.Registration{
			{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "SubagentStart"},
			{Event: "PreToolUse"}, {Event: "Stop"}, {Event: "SessionEnd"},
			{Event: "PostToolUse", Matcher: watchedTools, FormerMatchers: former},
			{Event: "PostToolUseFailure", Matcher: watchedTools, FormerMatchers: former},
		},
		Timeout:           10 * time.Second,
		TimeoutUnit:       time.Second,
		SharedByWorktrees: true,
		OffSwitch:         host.Switch{Keys: []string{"disableAllHooks"}, When: true},
		// The project's .mcp.json is meant to be committed, and asks for approval.
		ProjectServers: host.ServerList{File: ".claude.json", InHome: true, Keys: []string{"projects", host.ProjectKey, "mcpServers"}},
		UserServers:    host.ServerList{File: ".claude.json", InHome: true, Keys: []string{"mcpServers"}},
		ServerLock:     ".lock",
		StatusLine: host.StatusLine{
			Key: "statusLine", ProjectFiles: []string{"settings.local.json", "settings.json"}, UserFiles: []string{"settings.json"},
		},
		Allow: host.Allowance{
			List: []string{"permissions", "allow"}, Rule: "mcp__rlhf",
			Alike: []string{"mcp__rlhf__*", "mcp__rlhf__learn"}, Overruling: []string{"ask", "deny"},
		},
	}
}

// Cap returns the size past which Claude Code swaps context for a file path.
func (Host) Cap() host.Cap {
	return host.Cap{Max: 10_000, Measure: host.UTF16Length}
}

// Parse reads a hook's standard input.
func (Host) Parse(payload []byte) (host.Event, error) {
	event, object, err := host.Envelope(payload)
	if err != nil {
		return host.Event{}, err
	}
	switch event.Name {
	case "SessionStart":
		source := object.Get("source").Str
		event.Kind, event.Resumed = host.SessionStart, source == "resume" || source == "fork"
	case "UserPromptSubmit":
		event.Kind, event.Prompt = host.Prompt, object.Get("prompt").Str
	case "SubagentStart":
		event.Kind = host.SubagentStart
	case "PreToolUse":
		event.Kind, event.Call, event.Delegation = host.PreTool, toolCall(object), delegation(object)
		// An earlier init's hooks do not fire after a read.
		event.AnswerUnseen = len(event.Call.Files) > 0 && !slices.Contains(strings.Split(changingTools, "|"), event.Call.Name)
	case "PostToolUse":
		event.Kind, event.Call = host.PostTool, toolCall(object)
		addResponse(&event, object)
	case "PostToolUseFailure":
		event.Kind, event.Call, event.Failed = host.PostTool, toolCall(object), true
		event.Output, event.ExitCode = failure(object)
	case "Stop":
		event.Kind, event.Continuing = host.Stop, object.Get("stop_hook_active").Bool()
		event.Said = object.Get("last_assistant_message").Str
	case "SessionEnd":
		event.Kind = host.SessionEnd
	}
	return event, nil
}

func delegation(payload gjson.Result) *host.Delegation {
	// Task is the Agent tool's name in older versions.
	if tool := payload.Get("tool_name").Str; tool != "Agent" && tool != "Task" {
		return nil
	}
	input := payload.Get("tool_input")
	return &host.Delegation{
		AgentType: cmp.Or(input.Get("subagent_type").Str, "general-purpose"),
		Task:      cmp.Or(input.Get("prompt").Str, input.Get("description").Str),
	}
}

// Render returns a hook's standard output.
func (Host) Render(event host.Event, reply host.Reply) ([]byte, error) {
	return host.RenderPermissionReply(event, reply)
}
