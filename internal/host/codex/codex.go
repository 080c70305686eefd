// Package codex speaks Codex's hook protocol and reads its rollouts, which is
// its word for transcripts.
package codex

import (
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
)

// Host is Codex.
type Host struct{}

const (
	shellTool  = "Bash"
	patchTool  = "apply_patch"
	patchStart = "*** Begin Patch"
	configFile = "config.toml"
)

// Name returns the argument of `rlhf hook`.
func (Host) Name() string { return "codex" }

// Setup returns where Codex looks for hooks and skills. A change to a matcher
// or a timeout voids the user's approval of that hook.
func (Host) Setup() host.Setup {
	servers := host.ServerList{File: configFile, Keys: []string{"mcp_servers"}}
	return host.Setup{
		Title:        "Codex",
		Program:      "codex",
		Variables:    []string{"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_CI"},
		KeyVariables: []string{"CODEX_API_KEY"},
		RulesFiles:   []string{"AGENTS.override.md", "AGENTS.md"},
		Rules:        host.RulePlaces{Anywhere: []string{"AGENTS.override.md", "AGENTS.md"}, User: []string{"AGENTS.override.md", "AGENTS.md"}},
		RulesBytes:   32 << 10,
		Folder:       ".codex",
		FolderEnv:    "CODEX_HOME",
		ProjectFiles: []string{"hooks.json"},
		UserFiles:    []string{"hooks.json"},
		SkillFolder:  ".agents",
		Skill:        "skills/rlhf/SKILL.md",
		Transcripts:  []string{"sessions/*/*/*/*.jsonl", "sessions/*/*/*/*.jsonl.zst", "archived_sessions/*.jsonl", "archived_sessions/*.jsonl.zst"},
		Events: []host.Registration{
			{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "SubagentStart"},
			{Event: "PreToolUse"}, {Event: "PostToolUse", Matcher: shellTool + "|" + patchTool},
			{Event: "Stop"}, {Event: "SessionEnd", Timeout: maxEndSeconds * time.Second},
		},
		Timeout:             10 * time.Second,
		TimeoutUnit:         time.Second,
		HooksInMainWorktree: true,
		ProjectServers:      servers,
		UserServers:         servers,
		// Without the key, Codex goes by the tools' annotations, and asks for none of ours.
		Allow: host.Allowance{Key: "default_tools_approval_mode", Value: "approve", Alike: []string{"auto"}, Asking: "prompt"},
	}
}

// Cap returns the size in bytes past which Codex cuts the middle out of context.
func (Host) Cap() host.Cap {
	return host.Cap{Max: 10_000, Measure: func(text string) int { return len(text) }}
}

// Parse reads a hook's standard input and, after a command, the rollout.
func (Host) Parse(payload []byte) (host.Event, error) {
	event, object, err := host.Envelope(payload)
	if err != nil {
		return host.Event{}, err
	}
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Resumed = host.SessionStart, object.Get("source").Str == "resume"
	case "UserPromptSubmit":
		event.Kind, event.Prompt = host.Prompt, withoutEditorContext(object.Get("prompt").Str)
	case "SubagentStart":
		event.Kind = host.SubagentStart
	case "PreToolUse":
		event.Kind, event.Call = host.PreTool, toolCall(object)
		// Codex applies a patch in a shell command itself, and reports nothing after.
		event.Unreported = strings.Contains(event.Call.Command, patchStart)
	case "PostToolUse":
		event.Kind, event.Call = host.PostTool, toolCall(object)
		event.Output = host.Excerpt(object.Get("tool_response").Str)
		if event.Call.Command != "" {
			addResult(&event)
		}
	case "Stop":
		event.Kind, event.Continuing = host.Stop, object.Get("stop_hook_active").Bool()
		event.Said = object.Get("last_assistant_message").Str
	case "SessionEnd":
		event.Kind = host.SessionEnd
	}
	return event, nil
}

// toolCall reads what a call would do. Of any other tool only the name is known.
func toolCall(payload gjson.Result) tool.Call {
	call := tool.Call{Name: payload.Get("tool_name").Str, Dir: payload.Get("cwd").Str}
	switch input := payload.Get("tool_input.command").Str; call.Name {
	case shellTool:
		// Codex reads a patch in a here-document itself, whatever the shell.
		call.Command, call.PowerShell = input, runtime.GOOS == "windows" && !strings.Contains(input, patchStart)
	case patchTool:
		call.Files = tool.ParsePatch(input)
	}
	return call
}

// Render returns a hook's standard output. Codex runs a call that a hook asks
// about, so that becomes a denial.
func (Host) Render(event host.Event, reply host.Reply) ([]byte, error) {
	if reply.Requested {
		reply.Decision = ""
	}
	if reply.Decision == host.Ask {
		reply.Reason += " " + host.CannotAsk("Codex cannot ask", event) // Codex adds the full stop
		if event.Kind == host.PreTool {
			reply.Decision = host.Deny
		}
	}
	return host.RenderPermissionReply(event, reply)
}
