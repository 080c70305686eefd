// Package host defines what rlhf needs from a coding agent. Each agent's wire
// formats stay in its own sub-package.
package host

import (
	"time"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// Kind is a hook event, whatever the host calls it.
type Kind string

// The events that rlhf acts on. Any other is Ignored.
const (
	Ignored       Kind = ""
	SessionStart  Kind = "session-start"
	Prompt        Kind = "prompt"
	SubagentStart Kind = "subagent-start"
	PreTool       Kind = "pre-tool"
	// PostTool follows a tool call, whether or not it succeeded.
	PostTool   Kind = "post-tool"
	Stop       Kind = "stop"
	SessionEnd Kind = "session-end"
)

// Event is one hook call.
type Event struct {
	Kind Kind
	// Name is the host's own name for the event.
	Name       string
	Session    string
	Transcript string
	Dir        string
	// Resumed marks a session start at which the earlier context survives.
	Resumed bool
	Prompt  string
	// Turn is what the Prompt answers, if the payload tells that in place of a transcript.
	Turn *lesson.Turn
	// Rejection is what the user typed while refusing the call of a PostTool event.
	Rejection *Utterance
	// AgentID and AgentType identify the subagent, if the event concerns one.
	AgentID, AgentType string
	// Call is the tool call of a PreTool or PostTool event.
	Call tool.Call
	// CallID is the same in a call's PreTool and PostTool events, if the host gives one.
	CallID string
	// AnswerUnseen marks a PreTool event at which the host can ask the user,
	// while no event tells whether the call then ran.
	AnswerUnseen bool
	// Failed marks a PostTool event whose call is not known to have succeeded.
	Failed bool
	// ExitCode is set for a command that ran to its end and failed. One that was
	// refused, cancelled or is still running has Failed alone.
	ExitCode int
	// Output is an Excerpt of what the tool of a PostTool event printed, or of
	// its error, without the host's own framing. It is untrusted.
	Output string
	// DropsContext marks an event whose reply's Context would not reach the model.
	// The lessons of a start or a prompt then wait for the first event that takes them.
	DropsContext bool
	// Unreported marks a PreTool event that no PostTool event may follow.
	Unreported bool
	// At a Stop, Said is the agent's last message, and Continuing is set if a
	// hook has already sent the agent back in this turn.
	Said       string
	Continuing bool
	// Delegation is set when a tool call hands a task to a subagent.
	Delegation *Delegation
	// Others are the same event for the further folders of a workspace that it
	// concerns. At a Prompt or a Stop only their guards take part.
	Others []Event
}

// Delegation is a task for a subagent. The subagent's own start event does
// not carry it.
type Delegation struct {
	AgentType string `json:"agent_type"`
	Task      string `json:"task"`
}

// Reply is what a hook has to say. The zero value prints nothing.
type Reply struct {
	// Context goes to the model.
	Context string
	// Notice is shown to the user only.
	Notice string
	// Decision, if set, acts on the pending call or stop. Reason tells the model why.
	Decision Decision
	Reason   string
	// Requested marks an Ask about a call that the user asked for. A host that
	// cannot ask lets it pass.
	Requested bool
}

// Decision is what a hook does to a pending call or stop. There is none that
// allows: that would skip the host's own permission prompt.
type Decision string

// The decisions. Deny at a Stop sends the agent back to work. A host that
// cannot ask denies.
const (
	Deny Decision = "deny"
	Ask  Decision = "ask"
)

// Utterance is something that a person typed, as a transcript records it.
type Utterance struct {
	// ID is stable across reads of the transcript.
	ID   string
	At   time.Time
	Text string
	Via  lesson.Channel
	// Undated is set if the transcript gives these words no time. At is then a guess, or zero.
	Undated bool
	// Turn is what the words answer.
	Turn lesson.Turn
	// Session and Dir say where it was typed. Only Replay sets them.
	Session, Dir string
}

// Cap is the most context that a host takes from one hook call.
type Cap struct {
	Max int
	// Measure gives a text's size in the host's unit.
	Measure func(string) int
}

// Host translates between rlhf and one coding agent.
type Host interface {
	History
	Name() string
	Parse(payload []byte) (Event, error)
	// Render returns the bytes for stdout; none for an empty reply.
	Render(Event, Reply) ([]byte, error)
	Cap() Cap
	Setup() Setup
	// LastTurn reads from the transcript's tail what prompt answers. The
	// prompt itself may or may not be in the file yet. A missing file gives
	// the zero Turn.
	LastTurn(transcript, prompt string) (lesson.Turn, error)
	// Unhooked returns the words that fired no hook, from byte offset on, and
	// the offset at which to go on next time.
	Unhooked(transcript string, offset int64) ([]Utterance, int64, error)
}

// Borrower is a host that also runs the hooks which are registered for another.
// Its Parse and Render then get those calls too.
type Borrower interface {
	// Lender is the name of that other host.
	Lender() string
	// Sent reports whether a payload for the lender's hook is this host's. The
	// environment alone never proves it: the lender may run in this host's shell.
	Sent(payload []byte) bool
}

// Compactor is a host that compacts its context without a SessionStart event.
type Compactor interface {
	// Compacted reports whether the transcript records a compaction from byte
	// offset on, and returns the offset at which to go on next time.
	Compacted(transcript string, offset int64) (bool, int64, error)
}
