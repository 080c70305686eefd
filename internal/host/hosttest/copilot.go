package hosttest

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

var _ = register("copilot", copilot)

func copilot() Fixtures {
	return Fixtures{
		Events: map[host.Kind]string{
			host.SessionStart: "SessionStart", host.Prompt: "UserPromptSubmit", host.SubagentStart: "SubagentStart",
			host.PreTool: "PreToolUse", host.PostTool: "PostToolUse", host.Stop: "Stop", host.SessionEnd: "SessionEnd",
		},
		Envelope: copilotEnvelope,
		TranscriptIn: func(userFolder, session string) string {
			return filepath.Join(userFolder, "session-state", session, "events.jsonl")
		},
		Prompt: promptField,
		Stop: func(_ string, continuing bool) Object {
			return Object{"stop_reason": "end_turn", "stop_hook_active": continuing}
		},
		NoLastMessage: true,
		Shell:         copilotShell,
		Create: func(path, content string) Object {
			return toolUse("Write", Object{"path": path, "file_text": content})
		},
		Replace: func(path, before, after string) Object {
			return toolUse("Edit", Object{"path": path, "old_str": before, "new_str": after})
		},
		Delegate: func(agentType, task string) Object {
			return toolUse("Agent", Object{"agent_type": agentType, "name": "helper", "description": "Help", "prompt": task})
		},
		Finish: func(command Command, status int) (Object, []Object) {
			return with(copilotShell(command.Line), copilotResult(fmt.Sprintf("%s\n<shellId: 0 completed with exit code %d>", command.Output, status))), nil
		},
		Stopped: func(command string) Object {
			return with(copilotShell(command), Object{EventField: "PostToolUseFailure", "error": "Command not executed."})
		},
		Read: func(path, content string) (Object, []Object) {
			return with(toolUse("Read", Object{"path": path}), copilotResult(content)), nil
		},
		TakesContext: func(kind host.Kind) bool { return kind != host.Stop && kind != host.SessionEnd },
		ShowsNotice:  always,
		Header: func(s Session) []Object {
			return []Object{{"type": "session.start", "id": "start", "timestamp": Time, "data": Object{"sessionId": s.ID, "context": Object{"cwd": s.Dir}}}}
		},
		Lines:  copilotLines,
		Hear:   copilotHear,
		CanAsk: true,
		Fits:   func(context string) bool { return len([]rune(context)) <= 10_240 },
	}
}

func copilotEnvelope(s Session, event string, fields Object) Object {
	if event == "SubagentStart" {
		return with(Object{"sessionId": s.ID, "timestamp": 1767607200000, "cwd": s.Dir, "transcriptPath": s.Transcript, "agentName": "general-purpose"}, fields)
	}
	payload := with(Object{"hook_event_name": event, "session_id": s.ID, "timestamp": Time, "cwd": s.Dir}, fields)
	if agent, ok := fields["agent_id"]; ok {
		payload["session_id"], payload["parent_agent_id"] = agent, s.ID
	}
	if event == "Stop" {
		payload["transcript_path"] = s.Transcript
	}
	return payload
}

func copilotShell(command string) Object {
	return toolUse("Bash", Object{"command": command, "description": "Run a command"})
}

func copilotResult(text string) Object {
	return Object{"tool_result": Object{"result_type": "success", "text_result_for_llm": text}}
}

func copilotHear(kind host.Kind, _ string, stdout gjson.Result) (reply host.Reply) {
	for text := range strings.Lines(stdout.Raw) {
		line := gjson.Parse(text)
		if line.Get("type").Str == "progress" {
			reply.Notice = line.Get("message").Str
			continue
		}
		reply.Context = line.Get("additionalContext").Str
		if kind == host.PreTool {
			reply.Decision, reply.Reason = host.Decision(line.Get("permissionDecision").Str), line.Get("permissionDecisionReason").Str
		} else if line.Get("decision").Str == "block" {
			reply.Decision, reply.Reason = host.Deny, line.Get("reason").Str
		}
	}
	return reply
}

func copilotLines(_ Session, number int, e Exchange) (lines []Object) {
	add := func(kind string, data Object) {
		lines = append(lines, Object{"type": kind, "data": data, "id": fmt.Sprint(number, "-", len(lines)), "timestamp": Time})
	}
	sent := "<current_datetime>" + Time + "</current_datetime>\n\n" + e.Prompt
	if e.Notes != "" {
		sent += "\n\n<system_reminder>\n" + e.Notes + "\n</system_reminder>"
	}
	add("user.message", Object{"content": e.Prompt, "transformedContent": sent, "delivery": "idle"})
	for i, command := range e.Commands {
		id, arguments := fmt.Sprint("call_", number, "_", i), Object{"command": command.Line}
		add("assistant.message", Object{"content": "", "toolRequests": []Object{{"toolCallId": id, "name": "bash", "arguments": arguments}}})
		add("tool.execution_start", Object{"toolCallId": id, "toolName": "bash", "arguments": arguments})
		add("tool.execution_complete", Object{"toolCallId": id, "success": true, "result": Object{"content": command.Output}})
	}
	add("assistant.message", Object{"content": e.Said, "toolRequests": []Object{}})
	if e.SentBack != "" {
		add("hook.end", Object{"hookType": "agentStop", "success": true, "output": Object{"decision": "block", "reason": e.SentBack}})
		add("user.message", Object{"content": e.SentBack, "delivery": "queued"})
	}
	return lines
}
