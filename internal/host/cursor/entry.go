package cursor

import (
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
)

// entry is a line of a transcript: a message, or the end of a turn. It has no
// id, folder or tool result.
type entry struct{ gjson.Result }

func (e entry) role() string {
	if !e.Get("message.content").Exists() {
		return ""
	}
	return e.Get("role").Str
}

func (e entry) endsTurn() bool { return e.Get("type").Str == "turn_ended" }

func (e entry) aborted() bool { return e.endsTurn() && e.Get("status").Str == "aborted" }

func (e entry) text() string {
	content := e.Get("message.content")
	parts := []string{content.Str}
	for _, text := range content.Get(`#(type=="text")#.text`).Array() {
		parts = append(parts, text.Str)
	}
	return strings.Clone(strings.TrimSpace(strings.Join(parts, "\n")))
}

// said leaves out the mark that stands for the model's reasoning.
func (e entry) said() string { return strings.TrimSpace(strings.TrimSuffix(e.text(), "[REDACTED]")) }

func (e entry) toolUses() []gjson.Result {
	return e.Get(`message.content.#(type=="tool_use")#`).Array()
}

func (e entry) calls(dir string) (calls []tool.Call) {
	for _, use := range e.toolUses() {
		calls = append(calls, toolCall(use.Get("name").Str, dir, use.Get("input")))
	}
	return calls
}

// follow adds to a conversation all but a prompt.
func (e entry) follow(talk *host.Conversation) {
	if e.aborted() {
		talk.Interrupt()
	}
	if e.role() == "assistant" {
		talk.Say(e.said())
		for _, call := range e.calls("") {
			talk.Do("", host.ActionOf(call))
		}
	}
}
