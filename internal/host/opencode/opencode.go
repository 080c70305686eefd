// Package opencode holds the plugin that stands in for OpenCode's hooks, speaks
// to it, and reads OpenCode's stored sessions.
package opencode

import (
	_ "embed" // for the plugin
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
)

//go:embed plugin/rlhf.ts
var plugin string

// The plugin's events. Those that OpenCode has itself go by its names.
const (
	sessionStart  = "session.start"
	chatMessage   = "chat.message"
	subagentStart = "subagent.start"
	beforeTool    = "tool.execute.before"
	afterTool     = "tool.execute.after"
	sessionIdle   = "session.idle"
	sessionEnd    = "session.end"
)

// Host is OpenCode.
type Host struct{}

// Name returns the argument of `rlhf hook`.
func (Host) Name() string { return "opencode" }

// Setup returns where OpenCode looks for plugins, servers and skills.
func (Host) Setup() host.Setup {
	files, rules := []string{"plugins/rlhf.ts"}, []string{"AGENTS.md", "CLAUDE.md", "CONTEXT.md"}
	servers := host.ServerList{File: "opencode.json", Keys: []string{"mcp"}}
	return host.Setup{
		Title:            "OpenCode",
		Program:          "opencode",
		Variables:        []string{"OPENCODE"},
		SessionVariables: []string{"OPENCODE_PID"},
		KeyVariables:     []string{"OPENCODE_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY"},
		Folder:           ".opencode",
		UserFolder:       ".config/opencode",
		ParentEnv:        "XDG_CONFIG_HOME",
		RulesFiles:       rules,
		Rules:            host.RulePlaces{Anywhere: rules[:1], User: rules[:1]},
		ProjectFiles:     files,
		UserFiles:        files,
		HookFile:         pluginFor,
		SkillFolder:      ".agents",
		Skill:            "skills/rlhf/SKILL.md",
		Transcripts:      []string{databases},
		HistoryFolder:    dataFolder,
		Events: []host.Registration{
			{Event: sessionStart}, {Event: chatMessage}, {Event: subagentStart}, {Event: beforeTool},
			{Event: afterTool}, {Event: sessionIdle}, {Event: sessionEnd},
		},
		Timeout:         10 * time.Second,
		TimeoutUnit:     time.Millisecond,
		AllowsComments:  true,
		ProjectServers:  servers,
		UserServers:     servers,
		ServerShape:     host.ServerShape{CommandList: true, Fields: map[string]any{"type": "local"}},
		ServerOffSwitch: host.Switch{Keys: []string{"enabled"}},
		ServerStamp:     "$schema",
	}
}

func pluginFor(binary string) string {
	return strings.Replace(plugin, `"{binary}"`, string(gjson.AppendJSONString(nil, binary)), 1)
}

// Cap is rlhf's own: OpenCode cuts nothing that a plugin adds.
func (Host) Cap() host.Cap { return host.Cap{Max: 100_000, Measure: utf8.RuneCountInString} }

// Parse reads what the plugin sends.
func (Host) Parse(payload []byte) (host.Event, error) {
	event, object, err := host.Envelope(payload)
	if err != nil {
		return host.Event{}, err
	}
	messages := object.Get("messages").Array()
	turn, rejections := turnOf(messages, event.Dir)
	switch event.Name {
	case sessionStart:
		event.Kind, event.Resumed = host.SessionStart, len(messages) > 0 && !slices.ContainsFunc(messages, isSummary)
	case chatMessage:
		event.Kind, event.Prompt, event.Turn = host.Prompt, typed(object.Get("parts")), &turn
	case subagentStart:
		event.Kind = host.SubagentStart
	case beforeTool:
		input := object.Get("tool_input")
		event.Kind, event.Call, event.DropsContext = host.PreTool, toolCall(object.Get("tool_name").Str, event.Dir, input), true
		if event.Call.Name == "task" {
			event.Delegation = &host.Delegation{AgentType: input.Get("subagent_type").Str, Task: input.Get("prompt").Str}
		}
	case afterTool:
		event.Kind, event.Call = host.PostTool, toolCall(object.Get("tool_name").Str, event.Dir, object.Get("tool_input"))
		noteResult(&event, object)
		event.Rejection = rejections[event.CallID]
	case sessionIdle:
		// An agent that the user stopped, or whose model failed, is not sent back.
		broken := len(messages) > 0 && messages[len(messages)-1].Get("info.error").Exists()
		refused := len(turn.Actions) > 0 && turn.Actions[len(turn.Actions)-1].Rejected
		event.Kind, event.Said, event.Continuing = host.Stop, turn.Said, object.Get("final").Bool() || broken || refused
	case sessionEnd:
		event.Kind = host.SessionEnd
	}
	return event, nil
}

// pluginReply is the plugin's Reply.
type pluginReply struct {
	Context string `json:"context,omitempty"`
	Notice  string `json:"notice,omitempty"`
	Deny    string `json:"deny,omitempty"`
}

// Render answers the plugin, which has no way to ask the user.
func (Host) Render(event host.Event, reply host.Reply) ([]byte, error) {
	out := pluginReply{Notice: reply.Notice}
	switch event.Kind {
	case host.SessionStart, host.Prompt, host.SubagentStart, host.PostTool:
		out.Context = reply.Context
	case host.PreTool:
		if reply.Decision == host.Deny {
			out.Deny = reply.Reason
		} else if reply.Decision == host.Ask && !reply.Requested {
			out.Deny = strings.TrimSpace(reply.Reason + " " + host.CannotAsk("A plugin cannot ask for approval here", event) + ".")
		}
	case host.Stop:
		if reply.Decision == host.Deny && !event.Continuing {
			out.Deny = reply.Reason
		}
	}
	if out == (pluginReply{}) {
		return nil, nil
	}
	return jsonl.Encode(out)
}
