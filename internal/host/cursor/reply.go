package cursor

import (
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
	"rlhf/internal/words"
)

// output holds only fields of the event's schema: before a call, any other reply blocks it.
type output struct {
	Context      string        `json:"additional_context,omitempty"`
	Permission   host.Decision `json:"permission,omitempty"`
	UserMessage  string        `json:"user_message,omitempty"`
	AgentMessage string        `json:"agent_message,omitempty"`
	FollowUp     string        `json:"followup_message,omitempty"`
}

// Render returns a hook's standard output. With none, Cursor goes on as it
// would without the hook. It has no place for a Notice: even user_message
// reaches the model, which must not be told how to turn a guard off.
func (Host) Render(event host.Event, reply host.Reply) ([]byte, error) {
	var out output
	switch {
	case event.Kind == host.PreTool && reply.Decision == host.Deny:
		out = denial(reply.Reason)
	case event.Kind == host.PreTool && reply.Decision == host.Ask && !reply.Requested:
		// Cursor accepts "ask" here, and then runs the call.
		out = denial(strings.TrimSpace(reply.Reason + " " + host.CannotAsk("A hook cannot ask for approval here", event) + "."))
	case event.Kind == host.Stop && reply.Decision == host.Deny && !event.Continuing:
		out.FollowUp = followUp(reply.Reason)
	case (event.Kind == host.SessionStart || event.Kind == host.PostTool) && !event.DropsContext:
		out.Context = reply.Context
	}
	if out == (output{}) {
		return nil, nil
	}
	return jsonl.Encode(out)
}

// denial gives the reason twice, since some versions pass only user_message on to the model.
func denial(reason string) output {
	return output{Permission: host.Deny, UserMessage: reason, AgentMessage: reason}
}

const followUpMark = "rlhf: "

// followUp makes one marked line, since Cursor submits it as the user's next prompt.
func followUp(reason string) string {
	return followUpMark + strings.TrimPrefix(words.OneLine(reason), followUpMark)
}

func isFollowUp(prompt string) bool {
	return strings.HasPrefix(prompt, followUpMark) && !strings.Contains(prompt, "\n")
}
