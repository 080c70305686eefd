package hosttest

import (
	"fmt"
	"unicode/utf16"

	"rlhf/internal/host"
)

var _ = register("claude", claude)

func claude() Fixtures {
	return Fixtures{
		Events:   claudeEvents(),
		Envelope: claudeEnvelope,
		Prompt:   promptField,
		Stop:     stopFields("last_assistant_message"),
		Shell:    bash,
		Create: func(path, content string) Object {
			return toolUse("Write", Object{"file_path": path, "content": content})
		},
		Replace: func(path, before, after string) Object {
			return toolUse("Edit", Object{"file_path": path, "old_string": before, "new_string": after})
		},
		Delegate: func(agentType, task string) Object {
			return toolUse("Agent", Object{"subagent_type": agentType, "prompt": task})
		},
		Finish: claudeFinish,
		Stopped: func(command string) Object {
			return with(bash(command), Object{"hook_event_name": "PostToolUseFailure", "error": "Exit code 143\nCommand timed out after 2m"})
		},
		Read: func(path, content string) (Object, []Object) {
			response := Object{"type": "text", "file": Object{"filePath": path, "content": content}}
			return with(toolUse("Read", Object{"file_path": path}), Object{"tool_response": response}), nil
		},
		TakesContext: claudeTakesContext,
		Header:       func(Session) []Object { return nil },
		Lines:        claudeLines,
		ShowsNotice:  always,
		Hear:         claudeHear,
		CanAsk:       true,
		Fits:         func(context string) bool { return len(utf16.Encode([]rune(context))) <= 10_000 },
	}
}

func claudeEvents() map[host.Kind]string {
	return map[host.Kind]string{
		host.SessionStart: "SessionStart", host.Prompt: "UserPromptSubmit", host.SubagentStart: "SubagentStart",
		host.PreTool: "PreToolUse", host.PostTool: "PostToolUse", host.Stop: "Stop", host.SessionEnd: "SessionEnd",
	}
}

func bash(command string) Object { return toolUse("Bash", Object{"command": command}) }

func claudeTakesContext(kind host.Kind) bool { return kind != host.SessionEnd }

func claudeFinish(command Command, status int) (Object, []Object) {
	if status != 0 {
		return with(bash(command.Line), Object{"hook_event_name": "PostToolUseFailure", "error": fmt.Sprint("Exit code ", status, "\n", command.Output)}), nil
	}
	return with(bash(command.Line), Object{"tool_response": Object{"stdout": command.Output, "stderr": "", "interrupted": false}}), nil
}

func claudeLines(s Session, number int, e Exchange) (lines []Object) {
	add := func(kind string, fields Object) {
		lines = append(lines, with(fields, Object{
			"type": kind, "uuid": fmt.Sprint(number, "-", len(lines)), "isSidechain": false,
			"timestamp": Time, "sessionId": s.ID, "cwd": s.Dir,
		}))
	}
	message := func(role string, content any) Object {
		return Object{"message": Object{"role": role, "content": content}}
	}
	add("user", message("user", e.Prompt))
	if e.Notes != "" {
		add("attachment", Object{"attachment": Object{"type": "hook_additional_context", "content": []string{e.Notes}}})
	}
	for i, command := range e.Commands {
		id := fmt.Sprint("toolu_", number, "_", i)
		add("assistant", message("assistant", []Object{{"type": "tool_use", "id": id, "name": "Bash", "input": Object{"command": command.Line}}}))
		add("user", message("user", []Object{{"type": "tool_result", "tool_use_id": id, "content": command.Output}}))
	}
	add("assistant", message("assistant", []Object{{"type": "text", "text": e.Said}}))
	if e.SentBack != "" {
		add("user", with(message("user", "Stop hook feedback:\n"+e.SentBack), Object{"isMeta": true}))
	}
	return lines
}
