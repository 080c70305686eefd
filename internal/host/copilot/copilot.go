// Package copilot speaks GitHub Copilot CLI's hook protocol and reads its
// transcripts. Hooks are registered under Claude Code's event names, so that
// one dialect serves both its own hooks and those that it borrows.
package copilot

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
)

// Host is GitHub Copilot CLI.
type Host struct{}

const (
	ownVariable    = "COPILOT_CLI"
	sessionsFolder = "session-state"
	transcriptFile = "events.jsonl"
	serversFile    = "mcp-config.json"
)

// Name returns the argument of `rlhf hook`.
func (Host) Name() string { return "copilot" }

// Setup returns where Copilot CLI looks for hooks, servers and skills. It leaves
// .github/hooks alone, which is for the team and for Copilot's cloud agent.
func (Host) Setup() host.Setup {
	return host.Setup{
		Title:            "Copilot CLI",
		Program:          "copilot",
		Variables:        []string{ownVariable},
		SessionVariables: []string{"COPILOT_PROJECT_DIR", "COPILOT_AGENT_SESSION_ID"},
		ProjectEnv:       "COPILOT_PROJECT_DIR",
		KeyVariables:     []string{"COPILOT_PROVIDER_API_KEY"},
		RulesFiles:       []string{"AGENTS.md"},
		Rules: host.RulePlaces{
			Top:  []string{".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/rules/**/*.md"},
			User: []string{"copilot-instructions.md", "instructions/**/*.instructions.md"},
		},
		RulesImports:   true,
		Folder:         ".github",
		FolderIsCommon: true,
		UserFolder:     ".copilot",
		FolderEnv:      "COPILOT_HOME",
		ProjectFiles:   []string{"copilot/settings.local.json", "copilot/settings.json"},
		UserFiles:      []string{"settings.json"},
		SkillFolder:    ".agents",
		Skill:          "skills/rlhf/SKILL.md",
		Transcripts:    []string{sessionsFolder + "/*/" + transcriptFile},
		Events: []host.Registration{
			{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "SubagentStart"}, {Event: "PreToolUse"},
			{Event: "PostToolUse", Matcher: watchedTools}, {Event: "PostToolUseFailure", Matcher: watchedTools},
			{Event: "PreCompact"}, {Event: "Stop"}, {Event: "SessionEnd"},
		},
		Timeout:          10 * time.Second,
		TimeoutUnit:      time.Second,
		AllowsComments:   true,
		StrictInProject:  true,
		Trust:            host.Trust{File: "config.json", Key: "trustedFolders", Env: "COPILOT_ALLOW_ALL"},
		OffSwitch:        host.Switch{Keys: []string{"disableAllHooks"}, When: true},
		StatusLine:       host.StatusLine{Key: "statusLine", UserFiles: []string{"settings.json"}},
		BlocksOnAnyError: "PreToolUse",
		ProjectServers:   host.ServerList{File: "mcp.json", HiddenBy: ".mcp.json", Keys: []string{"mcpServers"}},
		UserServers:      host.ServerList{File: serversFile, Keys: []string{"mcpServers"}},
		ServerOffSwitch:  host.Switch{Keys: []string{"disabled"}, When: true},
		DisabledServers:  []string{"disabledMcpServers"},
		Allow: host.Allowance{
			File: "permissions-config.json", List: []string{"locations", host.ProjectKey, "tool_approvals"},
			Entry: `{"kind":"mcp","serverName":"rlhf","toolName":null}`,
		},
	}
}

// Cap returns the size past which Copilot CLI cuts the context that follows a
// tool. It counts characters, of which there are never more than bytes.
func (Host) Cap() host.Cap {
	return host.Cap{Max: 10_240, Measure: func(text string) int { return len(text) }}
}

// Lender names the host whose project hooks Copilot CLI runs too.
func (Host) Lender() string { return "claude" }

// Sent needs both signs: a Claude Code that Copilot CLI started inherits the
// variable, and VS Code also stamps its payloads.
func (Host) Sent(payload []byte) bool {
	return os.Getenv(ownVariable) != "" && gjson.GetBytes(payload, "timestamp").Exists()
}

// Parse reads a hook's standard input and, at a prompt, the transcript's end.
func (h Host) Parse(payload []byte) (host.Event, error) {
	event, object, err := host.Envelope(payload)
	if err != nil && object.Get("agentName").Exists() {
		// This one payload does not name its event.
		event, object, err = host.Envelope(bytes.Replace(payload, []byte("{"), []byte(`{"hook_event_name":"SubagentStart",`), 1))
	}
	if err != nil {
		return host.Event{}, err
	}
	// A subagent's events carry its own id as the session's.
	event.Session = cmp.Or(object.Get("sessionId").Str, object.Get("parent_agent_id").Str, event.Session)
	event.Transcript = cmp.Or(event.Transcript, object.Get("transcriptPath").Str, h.transcriptOf(event.Session))
	switch event.Name {
	case "SubagentStart":
		event.Kind = host.SubagentStart
	case "PreToolUse":
		event.Kind, event.Call, event.Delegation = host.PreTool, hookedCall(object), delegation(object)
	case "PostToolUse":
		event.Kind, event.Call = host.PostTool, hookedCall(object)
		addResult(&event, object.Get("tool_result.text_result_for_llm").Str)
	case "PostToolUseFailure":
		event.Kind, event.Call, event.Failed = host.PostTool, hookedCall(object), true
		event.Output = host.Excerpt(object.Get("error").Str)
	default:
		// A subagent has prompts and stops too, but nobody types or waits for those.
		if event.AgentID == "" {
			addSessionEvent(&event, object)
		}
	}
	return event, nil
}

func addSessionEvent(event *host.Event, object gjson.Result) {
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Resumed = host.SessionStart, object.Get("source").Str == "resume"
	case "PreCompact":
		// No start follows a compaction, so this stands for one.
		event.Kind, event.DropsContext = host.SessionStart, true
	case "UserPromptSubmit":
		if prompt := object.Get("prompt").Str; !wasSentBack(event.Transcript, prompt) {
			event.Kind, event.Prompt = host.Prompt, prompt
		}
	case "Stop":
		event.Kind, event.Continuing = host.Stop, object.Get("stop_hook_active").Bool()
	case "SessionEnd":
		event.Kind = host.SessionEnd
	}
}

// transcriptOf serves the payloads that name no transcript, which most do not.
func (h Host) transcriptOf(session string) string {
	folder, err := host.UserFolder(h.Setup())
	if err != nil || !filepath.IsLocal(session) {
		return ""
	}
	return filepath.Join(folder, sessionsFolder, session, transcriptFile)
}

// output is a line of a reply. Copilot CLI shows the user each progress line,
// and takes the rest for the answer.
type output struct {
	Type    string `json:"type,omitempty"`
	Message string `json:"message,omitempty"`

	Context          string        `json:"additionalContext,omitempty"`
	Permission       host.Decision `json:"permissionDecision,omitempty"`
	PermissionReason string        `json:"permissionDecisionReason,omitempty"`
	Decision         string        `json:"decision,omitempty"`
	Reason           string        `json:"reason,omitempty"`
}

// Render returns a hook's standard output.
func (Host) Render(event host.Event, reply host.Reply) ([]byte, error) {
	var answer output
	if event.Kind != host.Stop && event.Kind != host.SessionEnd && !event.DropsContext {
		answer.Context = reply.Context
	}
	switch {
	case event.Kind == host.PreTool && (reply.Decision == host.Deny || reply.Decision == host.Ask):
		answer.Permission, answer.PermissionReason = reply.Decision, reply.Reason
	case event.Kind == host.Stop && reply.Decision == host.Deny && !event.Continuing:
		answer.Decision, answer.Reason = "block", reply.Reason
	}
	var lines []output
	if reply.Notice != "" {
		lines = append(lines, output{Type: "progress", Message: reply.Notice})
	}
	if answer != (output{}) {
		lines = append(lines, answer)
	}
	return jsonl.Encode(lines...)
}
