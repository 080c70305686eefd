package opencode

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// A message is {"info", "parts"}, in a payload as in a stored session.

// typed returns what a person typed of a message. OpenCode marks as synthetic
// what it adds, such as attached files, and so does the plugin.
func typed(parts gjson.Result) string {
	var texts []string
	for _, part := range parts.Array() {
		if part.Get("type").Str != "text" || part.Get("synthetic").Bool() || part.Get("ignored").Bool() {
			continue
		}
		text := part.Get("text")
		if arguments := part.Get("metadata.rlhf.typed"); arguments.Exists() {
			text = arguments
		}
		texts = append(texts, unquoted(text.Str))
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// unquoted undoes what `opencode run` does to an argument that holds a space.
func unquoted(text string) string {
	inner, opens := strings.CutPrefix(text, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || !strings.Contains(inner, " ") || strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return text
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

func isSummary(message gjson.Result) bool { return message.Get("info.summary").Type == gjson.True }

// replay follows a session's messages.
type replay struct {
	session, dir string
	talk         host.Conversation
	// heard and called may be nil.
	heard  func(rejectedCall string, said host.Utterance)
	called func(id string, call tool.Call)
}

// add reports whether the message is of a known kind.
func (r *replay) add(message gjson.Result) bool {
	info := message.Get("info")
	switch info.Get("role").Str {
	case "user":
		if text := typed(message.Get("parts")); text != "" {
			r.hear(text, info.Get("time.created"), "", r.talk.Ask(text))
		}
	case "assistant":
		if isSummary(message) {
			break
		}
		for _, part := range message.Get("parts").Array() {
			r.addAnswer(part)
		}
		if info.Get("error.name").Str == "MessageAbortedError" {
			r.talk.Interrupt()
		}
	default:
		return false
	}
	return true
}

func (r *replay) addAnswer(part gjson.Result) {
	switch part.Get("type").Str {
	case "text":
		r.talk.Say(part.Get("text").Str)
	case "tool":
		id, state := part.Get("callID").Str, part.Get("state")
		call := toolCall(part.Get("tool").Str, r.dir, state.Get("input"))
		r.talk.Do(id, host.ActionOf(call))
		if r.called != nil {
			r.called(id, call)
		}
		if feedback, rejected := rejection(call, state.Get("error").Str); rejected {
			if turn := r.talk.Reject(id); feedback != "" {
				r.hear(feedback, state.Get("time.end"), id, turn)
			}
		}
	}
}

// rejection trusts only the errors of OpenCode's own tools: a server words its own as it likes.
func rejection(call tool.Call, fault string) (feedback string, rejected bool) {
	rest, rejected := strings.CutPrefix(fault, "The user rejected permission to use this specific tool call")
	if !rejected || call.Command == "" && len(call.Files) == 0 {
		return "", false
	}
	if feedback, given := strings.CutPrefix(rest, " with the following feedback: "); given {
		return strings.TrimSpace(feedback), true
	}
	return "", true
}

// hear names the words by their time, which a forked session keeps while it changes every id.
func (r *replay) hear(text string, millis gjson.Result, rejectedCall string, turn lesson.Turn) {
	if r.heard == nil {
		return
	}
	said := host.Utterance{Text: text, Via: lesson.ViaPrompt, Turn: turn, Session: r.session, Dir: r.dir}
	said.ID = fmt.Sprintf("%.12x", sha256.Sum256([]byte(millis.Raw+"\n"+text)))
	if millis.Int() > 0 {
		said.At = time.UnixMilli(millis.Int()).UTC()
	}
	if rejectedCall != "" {
		said.Via = lesson.ViaRejection
	}
	r.heard(rejectedCall, said)
}

// turnOf replays a payload's messages. It returns what the next words would
// answer and, by the call's id, what was typed while rejecting one.
func turnOf(messages []gjson.Result, dir string) (lesson.Turn, map[string]*host.Utterance) {
	rejections := map[string]*host.Utterance{}
	r := replay{dir: dir, heard: func(callID string, said host.Utterance) {
		if callID != "" {
			rejections[callID] = &said
		}
	}}
	for _, message := range messages {
		r.add(message)
	}
	return r.talk.Ask(""), rejections
}
