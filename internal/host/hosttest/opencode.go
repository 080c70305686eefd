package hosttest

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

var _ = register("opencode", opencode)

// opencode plays rlhf's plugin, with messages and tools as OpenCode gives them to it.
func opencode() Fixtures {
	return Fixtures{
		Events: map[host.Kind]string{
			host.SessionStart: "session.start", host.Prompt: "chat.message", host.SubagentStart: "subagent.start",
			host.PreTool: "tool.execute.before", host.PostTool: "tool.execute.after", host.Stop: "session.idle", host.SessionEnd: "session.end",
		},
		Envelope: func(s Session, event string, fields Object) Object {
			return with(Object{"hook_event_name": event, "session_id": s.ID, "cwd": s.Dir}, fields)
		},
		Prompt: func(text string) Object { return Object{"parts": []Object{opencodeText(text)}} },
		Stop: func(said string, continuing bool) Object {
			return Object{"messages": []Object{opencodeMessage("assistant", opencodeText(said))}, "final": continuing}
		},
		Shell: opencodeShell,
		Create: func(path, content string) Object {
			return toolUse("write", Object{"filePath": path, "content": content})
		},
		Replace: func(path, before, after string) Object {
			return toolUse("edit", Object{"filePath": path, "oldString": before, "newString": after})
		},
		Delegate: func(agentType, task string) Object {
			return toolUse("task", Object{"description": "A task", "prompt": task, "subagent_type": agentType})
		},
		Finish: func(command Command, status int) (Object, []Object) {
			return with(opencodeShell(command.Line), Object{"output": cmp.Or(command.Output, "(no output)"), "exit": status}), nil
		},
		Stopped: func(command string) Object {
			const output = "(no output)\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>"
			return with(opencodeShell(command), Object{"output": output, "exit": nil})
		},
		Read: func(path, content string) (Object, []Object) {
			output := fmt.Sprintf("<path>%s</path>\n<type>file</type>\n<content>\n%s\n\n(End of file - total 1 lines)\n</content>", path, content)
			return with(toolUse("read", Object{"filePath": path}), Object{"output": output}), nil
		},
		TakesContext: func(kind host.Kind) bool { return kind != host.PreTool && kind != host.Stop && kind != host.SessionEnd },
		ShowsNotice:  always,
		Header:       func(s Session) []Object { return []Object{{"session": Object{"id": s.ID, "directory": s.Dir}}} },
		Lines:        opencodeLines,
		Hear: func(_ host.Kind, _ string, object gjson.Result) host.Reply {
			reply := host.Reply{Context: object.Get("context").Str, Notice: object.Get("notice").Str, Reason: object.Get("deny").Str}
			if reply.Reason != "" {
				reply.Decision = host.Deny
			}
			return reply
		},
		NoLiveTranscript: true,
		Fits:             func(context string) bool { return len([]rune(context)) <= 100_000 },
	}
}

func opencodeShell(command string) Object { return toolUse("bash", Object{"command": command}) }

func opencodeText(text string) Object { return Object{"type": "text", "text": text} }

func opencodeMessage(role string, parts ...Object) Object {
	return Object{"info": Object{"role": role, "time": Object{"created": host.ParseTime(Time).UnixMilli()}}, "parts": parts}
}

func opencodeLines(_ Session, number int, e Exchange) []Object {
	synthetic := func(text string) Object { return with(opencodeText(text), Object{"synthetic": true}) }
	prompt := []Object{opencodeText(e.Prompt)}
	if e.Notes != "" {
		prompt = append(prompt, synthetic(e.Notes))
	}
	lines := []Object{opencodeMessage("user", prompt...)}
	for i, command := range e.Commands {
		state := Object{"status": "completed", "input": Object{"command": command.Line}, "output": command.Output}
		lines = append(lines, opencodeMessage("assistant", Object{"type": "tool", "tool": "bash", "callID": fmt.Sprint("call_", number, "_", i), "state": state}))
	}
	lines = append(lines, opencodeMessage("assistant", opencodeText(e.Said)))
	if e.SentBack != "" {
		lines = append(lines, opencodeMessage("user", synthetic(e.SentBack)))
	}
	return lines
}
