package hosttest

import (
	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// The parts of Claude Code's dialect that other agents have taken up.

func claudeEnvelope(s Session, event string, fields Object) Object {
	return with(Object{"hook_event_name": event, "session_id": s.ID, "transcript_path": s.Transcript, "cwd": s.Dir}, fields)
}

func promptField(text string) Object { return Object{"prompt": text} }

func stopFields(saidField string) func(string, bool) Object {
	return func(said string, continuing bool) Object {
		return Object{saidField: said, "stop_hook_active": continuing}
	}
}

func toolUse(name string, input Object) Object {
	return Object{"tool_name": name, "tool_input": input}
}

// hearTopLevel reads a reply whose decision is at its top.
func hearTopLevel(_ host.Kind, event string, object gjson.Result) host.Reply {
	reply := host.Reply{Notice: object.Get("systemMessage").Str, Decision: host.Decision(object.Get("decision").Str), Reason: object.Get("reason").Str}
	if reply.Decision == "block" {
		reply.Decision = host.Deny
	}
	if object.Get("hookSpecificOutput.hookEventName").Str == event {
		reply.Context = object.Get("hookSpecificOutput.additionalContext").Str
	}
	return reply
}

func claudeHear(kind host.Kind, event string, object gjson.Result) host.Reply {
	reply, specific := hearTopLevel(kind, event, object), object.Get("hookSpecificOutput")
	if kind == host.PreTool && specific.Get("hookEventName").Str == "PreToolUse" {
		reply.Decision, reply.Reason = host.Decision(specific.Get("permissionDecision").Str), specific.Get("permissionDecisionReason").Str
	}
	return reply
}
