// Package hosttest plays the agent's side of each host's protocol. Its tests
// are the conformance suite that every registered host must pass.
package hosttest

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// Object is a JSON object: a payload, a part of one, or a transcript line.
type Object = map[string]any

// Fixtures is how one agent writes payloads and transcripts, and reads replies.
// It comes from watching the agent, and shares no code with the host under test.
type Fixtures struct {
	// Events names the events that the agent has.
	Events map[host.Kind]string
	// SaidField holds the agent's last message in a Stop.
	SaidField string
	// Shell, Create and Replace return the fields of a tool event.
	Shell   func(command string) Object
	Create  func(path, content string) Object
	Replace func(path, before, after string) Object
	// Delegate is nil if hooks are not told a subagent's task.
	Delegate func(agentType, task string) Object
	// Finish returns the fields of the event after a command, and the lines
	// that the agent has added to its transcript by then.
	Finish func(command Command, status int) (Object, []Object)
	// Stopped returns the fields of the event after a command that the agent
	// refused to run or cut short.
	Stopped func(command string) Object
	// Read is Finish for the agent's usual way to read a file.
	Read func(path, content string) (Object, []Object)
	// TakesContext reports whether a reply's context reaches the model at an event.
	TakesContext func(host.Kind) bool
	// Header and Lines make a transcript. Exchanges differ in their number.
	Header func(Session) []Object
	Lines  func(s Session, number int, e Exchange) []Object
	// Decision reads what a reply does to a pending call or stop, and why.
	Decision func(kind host.Kind, reply gjson.Result) (decision, reason string)
	// CanAsk is set if an "ask" is safe, even in a headless session.
	CanAsk bool
	// Fits reports whether the agent passes this much context on whole.
	Fits func(context string) bool
}

// Session holds the fields that every payload has.
type Session struct{ ID, Dir, Transcript string }

// Exchange is one turn of a conversation.
type Exchange struct {
	Prompt string
	// Notes is context that a hook added to the prompt.
	Notes    string
	Commands []Command
	Said     string
	// SentBack is the reason of a hook that blocked the stop.
	SentBack string
}

// Command is a shell command, and what it printed.
type Command struct{ Line, Output string }

// Time is when every transcript line was written.
const Time = "2026-01-05T10:00:00.000Z"

// For returns the fixtures of the host with this name.
func For(name string) (Fixtures, error) {
	switch name {
	case "claude":
		return claude(), nil
	case "codex":
		return codex(), nil
	case "gemini":
		return gemini(), nil
	}
	return Fixtures{}, fmt.Errorf("the host %q has no fixtures; add them to internal/host/hosttest", name)
}

// Payload returns a hook's standard input.
func (f Fixtures) Payload(s Session, kind host.Kind, fields Object) ([]byte, error) {
	payload := Object{"hook_event_name": f.Events[kind], "session_id": s.ID, "transcript_path": s.Transcript, "cwd": s.Dir}
	maps.Copy(payload, fields)
	return json.Marshal(payload)
}

// Reply reads a hook's standard output as the agent does.
func (f Fixtures) Reply(kind host.Kind, stdout []byte) host.Reply {
	object := gjson.ParseBytes(stdout)
	decision, reason := f.Decision(kind, object)
	reply := host.Reply{Notice: object.Get("systemMessage").Str, Decision: host.Decision(decision), Reason: reason}
	if decision == "block" {
		reply.Decision = host.Deny
	}
	if f.TakesContext(kind) && object.Get("hookSpecificOutput.hookEventName").Str == f.Events[kind] {
		reply.Context = object.Get("hookSpecificOutput.additionalContext").Str
	}
	return reply
}

func toolUse(name string, input Object) Object {
	return Object{"tool_name": name, "tool_input": input}
}

func with(object, more Object) Object {
	maps.Copy(object, more)
	return object
}

func topLevelDecision(_ host.Kind, reply gjson.Result) (decision, reason string) {
	return reply.Get("decision").Str, reply.Get("reason").Str
}
