package hosttest

import (
	"fmt"
	"strconv"
	"strings"
)

var _ = register("codex", codex)

func codex() Fixtures {
	return Fixtures{
		Events:   claudeEvents(),
		Envelope: claudeEnvelope,
		Prompt:   promptField,
		Stop:     stopFields("last_assistant_message"),
		Shell:    bash,
		Create: func(path, content string) Object {
			return patch("*** Add File: " + path + "\n" + marked("+", content))
		},
		Replace: func(path, before, after string) Object {
			return patch("*** Update File: " + path + "\n@@\n" + marked("-", before) + marked("+", after))
		},
		Finish: codexFinish,
		// The rollout has no record of a command that the sandbox stopped.
		Stopped: func(command string) Object {
			return with(bash(command), Object{"tool_use_id": "call_stopped", "tool_response": "Read-only file system\n"})
		},
		Read: func(path, content string) (Object, []Object) {
			return codexFinish(Command{Line: "sed -n '1,200p' '" + path + "'", Output: content}, 0)
		},
		TakesContext: claudeTakesContext,
		Header: func(s Session) []Object {
			return []Object{codexLine("session_meta", Object{"id": s.ID, "session_id": s.ID, "cwd": s.Dir, "thread_source": "user"})}
		},
		Lines:       codexLines,
		ShowsNotice: always,
		Hear:        claudeHear,
		Fits:        func(context string) bool { return len(context) <= 10_000 },
	}
}

func codexFinish(command Command, status int) (Object, []Object) {
	fields := with(bash(command.Line), Object{"tool_use_id": "call_last", "tool_response": command.Output})
	return fields, codexCommand("call_last", command, status)
}

func patch(body string) Object {
	return toolUse("apply_patch", Object{"command": "*** Begin Patch\n" + body + "*** End Patch"})
}

func marked(mark, text string) string {
	return mark + strings.ReplaceAll(text, "\n", "\n"+mark) + "\n"
}

func codexLine(kind string, payload Object) Object {
	return Object{"timestamp": Time, "type": kind, "payload": payload}
}

func codexItem(item Object) Object {
	return codexLine("event_msg", Object{"type": "item_completed", "item": item})
}

func codexMessage(role, kind, text string) Object {
	return codexLine("response_item", Object{
		"type": "message", "role": role, "content": []Object{{"type": "input_text", "text": text}},
		"internal_chat_message_metadata_passthrough": Object{"content_item_kinds": []string{kind}},
	})
}

func codexCommand(id string, command Command, status int) []Object {
	outcome := "completed"
	if status != 0 {
		outcome = "failed"
	}
	return []Object{
		codexLine("response_item", Object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": `{"cmd":` + strconv.Quote(command.Line) + "}"}),
		codexItem(Object{
			"type": "CommandExecution", "id": id, "command": []string{"/bin/bash", "-lc", command.Line},
			"status": outcome, "exit_code": status, "aggregated_output": command.Output,
		}),
	}
}

func codexLines(_ Session, number int, e Exchange) []Object {
	lines := []Object{
		codexMessage("user", "user.text", e.Prompt),
		codexItem(Object{"type": "UserMessage", "id": fmt.Sprint("user_", number), "content": []Object{{"type": "text", "text": e.Prompt}}}),
	}
	if e.Notes != "" {
		lines = append(lines, codexMessage("developer", "hooks.additional_context", e.Notes))
	}
	for i, command := range e.Commands {
		id := fmt.Sprint("call_", number, "_", i)
		lines = append(lines, codexCommand(id, command, 0)...)
		lines = append(lines, codexLine("response_item", Object{"type": "function_call_output", "call_id": id, "output": command.Output}))
	}
	lines = append(lines, codexItem(Object{"type": "AgentMessage", "id": fmt.Sprint("agent_", number), "content": []Object{{"type": "Text", "text": e.Said}}}))
	if e.SentBack != "" {
		lines = append(lines, codexMessage("user", "unknown", `<hook_prompt hook_run_id="stop:0">`+e.SentBack+"</hook_prompt>"))
	}
	return lines
}
