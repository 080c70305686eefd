package hosttest

import (
	"cmp"
	"fmt"
	"strings"

	"rlhf/internal/host"
)

var _ = register("gemini", gemini)

func gemini() Fixtures {
	return Fixtures{
		Events: map[host.Kind]string{
			host.SessionStart: "SessionStart", host.Prompt: "BeforeAgent", host.PreTool: "BeforeTool",
			host.PostTool: "AfterTool", host.Stop: "AfterAgent", host.SessionEnd: "SessionEnd",
		},
		Envelope: claudeEnvelope,
		Prompt:   promptField,
		Stop:     stopFields("prompt_response"),
		Shell:    geminiShell,
		Create: func(path, content string) Object {
			return toolUse("write_file", Object{"file_path": path, "content": content})
		},
		Replace: func(path, before, after string) Object {
			return toolUse("replace", Object{"file_path": path, "old_string": before, "new_string": after})
		},
		Finish: geminiFinish,
		Stopped: func(command string) Object {
			const result = "<untrusted_context>\nCommand was cancelled by user before it could complete.\n</untrusted_context>"
			return with(geminiShell(command), Object{"tool_response": Object{"llmContent": result}})
		},
		Read: func(path, content string) (Object, []Object) {
			return with(toolUse("read_file", Object{"file_path": path}), Object{"tool_response": Object{"llmContent": content}}), nil
		},
		TakesContext: func(kind host.Kind) bool {
			return kind == host.SessionStart || kind == host.Prompt || kind == host.PostTool
		},
		Header: func(s Session) []Object {
			return []Object{{"sessionId": s.ID, "projectHash": "0", "startTime": Time, "kind": "main"}}
		},
		Lines:       geminiLines,
		ShowsNotice: always,
		Hear:        hearTopLevel,
		// No limit was found up to this size.
		Fits: func(context string) bool { return len([]rune(context)) <= 100_000 },
	}
}

func geminiShell(command string) Object {
	return toolUse("run_shell_command", Object{"command": command})
}

func geminiFinish(command Command, status int) (Object, []Object) {
	result := "<untrusted_context>\nOutput: " + cmp.Or(command.Output, "(empty)") + "\n"
	if status != 0 {
		result += fmt.Sprintln("Exit Code:", status)
	}
	result += "Process Group PGID: 7\n</untrusted_context>"
	return with(geminiShell(command.Line), Object{"tool_response": Object{"llmContent": result}}), nil
}

func geminiLines(_ Session, number int, e Exchange) (lines []Object) {
	add := func(kind string, fields Object) {
		message := with(fields, Object{"id": fmt.Sprint(number, "-", len(lines)), "timestamp": Time, "type": kind})
		lines = append(lines, message, Object{"$set": Object{"lastUpdated": Time}})
	}
	parts := []Object{{"text": e.Prompt}}
	if e.Notes != "" {
		parts = append(parts, Object{"text": "<hook_context>" + strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(e.Notes) + "</hook_context>"})
	}
	add("user", Object{"content": parts})
	for i, command := range e.Commands {
		const name = "run_shell_command"
		id := fmt.Sprint("call_", number, "_", i)
		result := []Object{{"functionResponse": Object{"id": id, "name": name, "response": Object{"output": command.Output}}}}
		call := Object{"id": id, "name": name, "args": Object{"command": command.Line}, "result": result, "status": "success"}
		add("gemini", Object{"content": "", "toolCalls": []Object{call}})
		add("user", Object{"content": result})
	}
	add("gemini", Object{"content": e.Said})
	if e.SentBack != "" {
		add("warning", Object{"content": "Agent execution blocked: " + e.SentBack})
		add("user", Object{"content": []Object{{"text": e.SentBack}}})
	}
	return lines
}
