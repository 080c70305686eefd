package hosttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

var _ = register("cursor", cursor)

// cursor follows Cursor's documentation and others' recordings, not runs of our own.
func cursor() Fixtures {
	return Fixtures{
		Events: map[host.Kind]string{
			host.SessionStart: "sessionStart", host.Prompt: "beforeSubmitPrompt", host.PreTool: "preToolUse",
			host.PostTool: "postToolUse", host.Stop: "stop", host.SessionEnd: "sessionEnd",
		},
		Envelope: func(s Session, event string, fields Object) Object {
			return with(Object{
				"hook_event_name": event, "conversation_id": s.ID, "session_id": s.ID, "cursor_version": "3.9.0",
				"workspace_roots": []string{s.Dir}, "transcript_path": s.Transcript,
			}, fields)
		},
		Prompt: promptField,
		Stop: func(_ string, continuing bool) Object {
			if continuing {
				return Object{"status": "completed", "loop_count": 1}
			}
			return Object{"status": "completed", "loop_count": 0}
		},
		Shell: cursorShell,
		Create: func(path, content string) Object {
			return toolUse("Write", Object{"file_path": path, "content": content})
		},
		// A hook is shown an edit as the file's whole new text.
		Replace: func(path, _, after string) Object {
			return toolUse("Write", Object{"file_path": path, "content": after})
		},
		Finish:  cursorFinish,
		Stopped: func(command string) Object { return cursorFailure(command, "timeout", "Command timed out after 30s") },
		Read: func(path, content string) (Object, []Object) {
			return with(toolUse("Read", Object{"file_path": path}), cursorOutput(Object{"file_path": path, "content_length": len(content)})), nil
		},
		TakesContext:  func(kind host.Kind) bool { return kind == host.SessionStart || kind == host.PostTool },
		ShowsNotice:   func(host.Kind) bool { return false },
		Header:        func(Session) []Object { return nil },
		Lines:         cursorLines,
		Hear:          cursorHear,
		NoLastMessage: true,
		NoReadText:    true,
		HidesExitCode: true,
		Fits:          func(context string) bool { return len(utf16.Encode([]rune(context))) <= 10_000 },
	}
}

func cursorShell(command string) Object {
	return with(toolUse("Shell", Object{"command": command, "cwd": "", "timeout": 30000}), Object{"cwd": ""})
}

func cursorOutput(result Object) Object {
	text, _ := json.Marshal(result) // it holds only strings and numbers
	return Object{"tool_output": string(text)}
}

func cursorFailure(command, kind, message string) Object {
	return with(cursorShell(command), Object{EventField: "postToolUseFailure", "failure_type": kind, "error_message": message, "is_interrupt": false})
}

func cursorFinish(command Command, status int) (Object, []Object) {
	if status != 0 {
		return cursorFailure(command.Line, "error", cmp.Or(command.Output, fmt.Sprint("Command failed with exit code ", status))), nil
	}
	return with(cursorShell(command.Line), cursorOutput(Object{"output": command.Output, "exitCode": 0})), nil
}

func cursorHear(kind host.Kind, _ string, object gjson.Result) host.Reply {
	reply := host.Reply{Context: object.Get("additional_context").Str}
	if kind == host.PreTool {
		reply.Decision, reply.Reason = host.Decision(object.Get("permission").Str), object.Get("user_message").Str
	}
	if followUp := object.Get("followup_message").Str; kind == host.Stop && followUp != "" {
		reply.Decision, reply.Reason = host.Deny, followUp
	}
	return reply
}

func cursorLines(_ Session, _ int, e Exchange) (lines []Object) {
	add := func(role string, block Object) {
		lines = append(lines, Object{"role": role, "message": Object{"content": []Object{block}}})
	}
	submit := func(text string) {
		const stamp = "<timestamp>Monday, Jan 5, 2026, 11:00 AM (UTC+1)</timestamp>"
		add("user", Object{"type": "text", "text": stamp + "\n<user_query>\n" + text + "\n</user_query>"})
	}
	submit(e.Prompt)
	for _, command := range e.Commands {
		add("assistant", Object{"type": "tool_use", "name": "Shell", "input": Object{"command": command.Line}})
	}
	add("assistant", Object{"type": "text", "text": e.Said})
	lines = append(lines, Object{"type": "turn_ended", "status": "success"})
	if e.SentBack != "" {
		submit(e.SentBack)
	}
	return lines
}
