// Package hosttest plays the agent's side of each host's protocol. Its tests
// are the conformance suite that every registered host must pass.
package hosttest

import (
	"cmp"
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
	// Envelope makes a whole payload of an event's own fields.
	Envelope func(s Session, event string, fields Object) Object
	// TranscriptIn is set if payloads leave a hook to find the transcript.
	TranscriptIn func(userFolder, session string) string
	// Prompt and Stop return the fields of those events. continuing says that a
	// hook has sent the agent back in this turn.
	Prompt func(text string) Object
	Stop   func(said string, continuing bool) Object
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
	// ShowsNotice reports whether a reply's notice reaches the user at an event.
	ShowsNotice func(host.Kind) bool
	// Header and Lines make a transcript, as the History's readers take it.
	// Exchanges differ in their number.
	Header func(Session) []Object
	Lines  func(s Session, number int, e Exchange) []Object
	// Hear reads a reply to an event. Whatever stops a call or a stop is a Deny.
	Hear func(kind host.Kind, event string, reply gjson.Result) host.Reply
	// CanAsk is set if an "ask" is safe, even in a headless session.
	CanAsk bool
	// CannotBlockStop is set if no reply sends the agent back to work.
	CannotBlockStop bool
	// NoLastMessage is set if a stop's payload lacks what the agent said.
	NoLastMessage bool
	// NoReadText is set if the event after a read lacks the file's text.
	NoReadText bool
	// HidesExitCode is set if a command that failed and printed something has no code. It counts as 1.
	HidesExitCode bool
	// NoLiveTranscript is set if hooks are given no transcript to read.
	NoLiveTranscript bool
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

// known holds each host's fixtures, which their own file registers.
var known = map[string]func() Fixtures{}

func register(name string, fixtures func() Fixtures) bool {
	known[name] = fixtures
	return true
}

// For returns the fixtures of the host with this name.
func For(name string) (Fixtures, error) {
	if fixtures := known[name]; fixtures != nil {
		return fixtures(), nil
	}
	return Fixtures{}, fmt.Errorf("the host %q has no fixtures; add them to internal/host/hosttest", name)
}

// EventField is the field, among an event's own, that names another event than that of its Kind.
const EventField = "hook_event_name"

// EventName returns the agent's name for an event with these fields.
func (f Fixtures) EventName(kind host.Kind, fields Object) string {
	name, _ := fields[EventField].(string)
	return cmp.Or(name, f.Events[kind])
}

// Payload returns a hook's standard input.
func (f Fixtures) Payload(s Session, kind host.Kind, fields Object) ([]byte, error) {
	own := with(Object{}, fields)
	delete(own, EventField)
	return json.Marshal(f.Envelope(s, f.EventName(kind, fields), own))
}

// Reply reads a hook's standard output as the agent does.
func (f Fixtures) Reply(kind host.Kind, stdout []byte) host.Reply {
	return f.replyTo(kind, f.Events[kind], stdout)
}

func (f Fixtures) replyTo(kind host.Kind, event string, stdout []byte) host.Reply {
	reply := f.Hear(kind, event, gjson.ParseBytes(stdout))
	if !f.TakesContext(kind) {
		reply.Context = ""
	}
	if !f.ShowsNotice(kind) {
		reply.Notice = ""
	}
	return reply
}

func with(object, more Object) Object {
	maps.Copy(object, more)
	return object
}

func always(host.Kind) bool { return true }
