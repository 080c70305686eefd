package host

import (
	"strings"

	"rlhf/internal/jsonl"
	"rlhf/internal/words"
)

// HookOutput has no key that Codex does not know, since one would void it all.
type HookOutput struct {
	Specific      EventOutput `json:"hookSpecificOutput,omitzero"`
	SystemMessage string      `json:"systemMessage,omitempty"`
	Decision      string      `json:"decision,omitempty"`
	Reason        string      `json:"reason,omitempty"`
}

// EventOutput is the part whose meaning depends on the event.
type EventOutput struct {
	Event    string   `json:"hookEventName"`
	Context  string   `json:"additionalContext,omitempty"`
	Decision Decision `json:"permissionDecision,omitempty"`
	Reason   string   `json:"permissionDecisionReason,omitempty"`
}

// RenderPermissionReply writes the reply of Claude Code's protocol, which Codex shares.
func RenderPermissionReply(event Event, reply Reply) ([]byte, error) {
	out := HookOutput{SystemMessage: reply.Notice}
	if reply.Context != "" && takesContext(event.Kind) {
		out.Specific = EventOutput{Event: event.Name, Context: reply.Context}
	}
	switch {
	case event.Kind == PreTool && (reply.Decision == Deny || reply.Decision == Ask):
		out.Specific.Event, out.Specific.Decision, out.Specific.Reason = event.Name, reply.Decision, reply.Reason
	case event.Kind == Stop && reply.Decision == Deny && !event.Continuing:
		out.Decision, out.Reason = "block", reply.Reason
	}
	return out.Encode()
}

// Encode returns nothing for an output that says nothing.
func (out HookOutput) Encode() ([]byte, error) {
	if out == (HookOutput{}) {
		return nil, nil
	}
	return jsonl.Encode(out)
}

// takesContext leaves out Stop, where context would send the agent back to work.
func takesContext(kind Kind) bool {
	return kind == SessionStart || kind == Prompt || kind == SubagentStart || kind == PreTool || kind == PostTool
}

// CannotAsk ends the reason of an Ask that became a denial, without a full stop.
// A reason is one short line, and a command that was cut to fit would be another.
func CannotAsk(why string, event Event) string {
	step := "make the change themselves"
	if command := strings.TrimSpace(event.Call.Command); command != words.Clip(words.OneLine(command), 600) {
		step = "run your command themselves, once you show it to them in full"
	} else if command != "" {
		step = "run `" + command + "` themselves, in their own terminal"
	}
	return why + ", so the call was not run. Do not work around this: tell the user, who can " + step
}
