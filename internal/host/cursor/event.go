package cursor

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// Parse reads a hook's standard input.
func (Host) Parse(payload []byte) (host.Event, error) {
	event, object, err := host.Envelope(payload)
	if err != nil {
		return host.Event{}, err
	}
	event.Session = cmp.Or(object.Get("conversation_id").Str, event.Session)
	event.Transcript = localPath(event.Transcript)
	workspace := workspaceOf(object)
	event.Dir = workspace.first()
	// A window with no folder has no project. The hook's own folder would be ~/.cursor.
	if event.Dir == "" {
		return event, nil
	}
	switch event.Name {
	case "sessionStart":
		event.Kind = host.SessionStart
	case "preCompact":
		event.Kind, event.DropsContext = host.SessionStart, true
	case "beforeSubmitPrompt":
		if prompt := personsWords(object.Get("prompt").Str); prompt != "" {
			event.Kind, event.Prompt, event.DropsContext = host.Prompt, prompt, true
		}
	case "preToolUse":
		event.Kind, event.DropsContext = host.PreTool, true
		workspace.addCall(&event, object)
	case "postToolUse":
		event.Kind = host.PostTool
		workspace.addCall(&event, object)
		addOutput(&event, object)
	case "postToolUseFailure":
		event.Kind = host.PostTool
		workspace.addCall(&event, object)
		addFailure(&event, object)
	case "stop":
		event.Kind = host.Stop
		addEnding(&event, object)
	case "sessionEnd":
		event.Kind = host.SessionEnd
	}
	return workspace.share(event), nil
}

// addEnding takes from the transcript what a stop's payload lacks.
func addEnding(event *host.Event, payload gjson.Result) {
	said, request := ending(event.Transcript)
	// The count may run on through a conversation, so a prompt of the user's since then overrules it.
	followsUp := payload.Get("loop_count").Int() > 0 && (request == "" || isFollowUp(request))
	// An agent that the user stopped, or that broke down, is not sent back either.
	cutShort := cmp.Or(payload.Get("status").Str, "completed") != "completed"
	event.Said, event.Continuing = said, followsUp || cutShort
}

// decoded reads a value that Cursor may send as a string of JSON.
func decoded(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(value.Str); strings.HasPrefix(text, "{") && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return value
}

// Lender names the host whose hooks Cursor runs too.
func (Host) Lender() string { return "claude" }

// Sent knows a payload by a field that Cursor adds to each. A Claude Code in
// Cursor's terminal has Cursor's variables, and not that.
func (Host) Sent(payload []byte) bool { return gjson.GetBytes(payload, "cursor_version").Exists() }
