package copilot

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/english"
	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Transcripts lists one file for each session, which has its subagents' lines too.
func (h Host) Transcripts() ([]string, error) { return host.FindTranscripts(h.Setup()) }

// Dirs follows a session that is resumed elsewhere, or changes its folder.
func (Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line, err := range jsonl.Lines(transcript) {
			if err != nil {
				return
			}
			if !bytes.Contains(line.Bytes, []byte(`"session.`)) {
				continue
			}
			if dir := dirOf(gjson.ParseBytes(line.Bytes)); dir != "" && !yield(dir) {
				return
			}
		}
	}
}

func dirOf(line gjson.Result) string {
	switch line.Get("type").Str {
	case "session.start", "session.resume":
		return strings.Clone(line.Get("data.context.cwd").Str)
	case "session.context_changed":
		return strings.Clone(line.Get("data.cwd").Str)
	}
	return ""
}

// Replay visits prompts, and the words typed when rejecting a call.
func (Host) Replay(transcript io.Reader, visit func(host.Utterance)) (skipped host.Skipped, _ error) {
	r := replay{visit: visit}
	err := skipped.EachObject(transcript, func(line gjson.Result) bool {
		if !strings.Contains(line.Get("type").Str, ".") && !line.Get("data").Exists() {
			skipped.Unknown++
		}
		r.add(line)
		return true
	})
	return skipped, err
}

// Calls includes those of subagents.
func (Host) Calls(transcript io.Reader, visit func(string, tool.Call)) error {
	var dir string
	return new(host.Skipped).EachObject(transcript, func(line gjson.Result) bool {
		if dir = cmp.Or(dirOf(line), dir); line.Get("type").Str == "tool.execution_start" {
			visit(recordedCall(line, dir))
		}
		return true
	})
}

func recordedCall(line gjson.Result, dir string) (id string, call tool.Call) {
	data := gjson.Parse(strings.Clone(line.Get("data").Raw))
	return data.Get("toolCallId").Str, toolCall(data.Get("toolName").Str, dir, data.Get("arguments"))
}

// replay reads lines oldest first.
type replay struct {
	visit        func(host.Utterance)
	talk         host.Conversation
	session, dir string
	// sentBack is the reason of a hook that has just blocked a stop. It returns
	// as a message that looks like any other.
	sentBack string
}

func (r *replay) add(line gjson.Result) {
	kind, data := line.Get("type").Str, line.Get("data")
	r.dir = cmp.Or(dirOf(line), r.dir)
	// The user also answers a subagent's requests.
	if line.Get("agentId").Exists() && kind != "permission.completed" {
		return
	}
	switch kind {
	case "session.start":
		r.session = strings.Clone(data.Get("sessionId").Str)
	case "hook.end":
		r.sentBack = cmp.Or(strings.Clone(stopReason(line)), r.sentBack)
	case "user.message":
		if text := typed(data); text != "" && text != r.sentBack {
			r.emit(line, text, lesson.ViaPrompt, r.talk.Ask(text))
		}
	case "assistant.message":
		r.talk.Say(data.Get("content").Str)
	case "tool.execution_start":
		id, call := recordedCall(line, r.dir)
		r.talk.Do(id, host.ActionOf(call))
	case "permission.completed":
		if data.Get("result.kind").Str == rejected {
			turn := r.talk.Reject(data.Get("toolCallId").Str)
			if text := strings.TrimSpace(data.Get("result.feedback").Str); text != "" {
				r.emit(line, text, lesson.ViaRejection, turn)
			}
		}
	case "abort":
		if strings.HasPrefix(data.Get("reason").Str, "user") {
			r.talk.Interrupt()
		}
	}
}

const rejected = "denied-interactively-by-user"

func (r *replay) emit(line gjson.Result, text string, via lesson.Channel, turn lesson.Turn) {
	r.visit(host.Utterance{
		ID: strings.Clone(line.Get("id").Str), At: host.ParseTime(line.Get("timestamp").Str),
		Text: strings.Clone(text), Via: via, Turn: turn, Session: r.session, Dir: r.dir,
	})
}

// typed returns a message's text if a person wrote it. What hooks add to a
// prompt is in another field, transformedContent.
func typed(message gjson.Result) string {
	source, text := message.Get("source").Str, strings.TrimSpace(message.Get("content").Str)
	if source != "" && source != "user" || message.Get("isAutopilotContinuation").Bool() || english.Typed(text) == "" {
		return ""
	}
	return text
}

// stopReason returns the words with which a hook's line sends the agent back, if it does.
func stopReason(line gjson.Result) string {
	if data := line.Get("data"); data.Get("hookType").Str == "agentStop" && data.Get("output.decision").Str == "block" {
		return strings.TrimSpace(data.Get("output.reason").Str)
	}
	return ""
}
