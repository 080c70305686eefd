package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Transcripts includes the sessions that the user has archived.
func (h Host) Transcripts() ([]string, error) {
	return host.FindTranscripts(h.Setup())
}

// Dirs reads each turn's folder, since a session can be resumed elsewhere.
func (Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line, err := range jsonl.Lines(transcript) {
			if err != nil {
				return
			}
			if kind := gjson.GetBytes(line.Bytes, "type").Str; kind != "session_meta" && kind != "turn_context" {
				continue
			}
			if dir := gjson.GetBytes(line.Bytes, "payload.cwd").Str; dir != "" && !yield(dir) {
				return
			}
		}
	}
}

// Replay visits prompts and mid-turn messages. A subagent's thread has none:
// its requests are the parent's words, or copies of the parent's history.
func (Host) Replay(transcript io.Reader, visit func(host.Utterance)) (skipped host.Skipped, _ error) {
	r := replay{visit: visit}
	err := skipped.EachObject(transcript, func(object gjson.Result) bool {
		switch {
		case !object.Get("payload").Exists():
			skipped.Unknown++
		case object.Get("type").Str == "session_meta" && isSubagent(object.Get("payload")):
			return false
		default:
			r.add(object)
		}
		return true
	})
	return skipped, err
}

// Calls visits a direct call and then its item, under one id. Of a change that a
// script made, only the files are known.
func (Host) Calls(transcript io.Reader, visit func(string, tool.Call)) error {
	var dir string
	return new(host.Skipped).EachObject(transcript, func(line gjson.Result) bool {
		payload := line.Get("payload")
		dir = cmp.Or(strings.Clone(payload.Get("cwd").Str), dir)
		call := tool.Call{Dir: dir}
		for _, action := range append(callActions(payload), itemActions(payload.Get("item"))...) {
			if call.Name, call.Command = action.Tool, action.Command; action.Path != "" {
				call.Files = append(call.Files, tool.File{Path: action.Path, Access: lesson.Modify})
			}
		}
		if payload.Get("name").Str == patchTool {
			call.Files = tool.ParsePatch(payload.Get("input").Str)
		}
		if call.Name != "" && payload.Get("type").Str != "item_started" {
			visit(strings.Clone(cmp.Or(payload.Get("call_id").Str, payload.Get("item.id").Str)), call)
		}
		return true
	})
}

func isSubagent(meta gjson.Result) bool {
	return meta.Get("thread_source").Str == "subagent" || meta.Get("source.subagent").Exists()
}

// replay reads lines oldest first.
type replay struct {
	visit        func(host.Utterance)
	talk         host.Conversation
	session, dir string
	at           time.Time
	// direct holds the ids of this turn's direct calls, whose items repeat them.
	direct map[string]bool
	// scripted is the command of the latest exec call, which leaves no item if
	// the user stops it.
	scripted string
	// aborted is the latest interrupted turn. Its commands may end much later.
	aborted string
}

func (r *replay) add(line gjson.Result) {
	payload := line.Get("payload")
	switch line.Get("type").Str {
	case "session_meta":
		r.session = cmp.Or(r.session, strings.Clone(payload.Get("id").Str))
		fallthrough
	case "turn_context":
		r.dir = cmp.Or(strings.Clone(payload.Get("cwd").Str), r.dir)
	case "response_item":
		r.addCall(payload)
	case "event_msg":
		r.at = cmp.Or(host.ParseTime(line.Get("timestamp").Str), r.at)
		r.addEvent(payload)
	}
}

func (r *replay) addCall(payload gjson.Result) {
	switch id := strings.Clone(payload.Get("call_id").Str); payload.Get("type").Str {
	case "function_call", "custom_tool_call":
		if r.direct == nil {
			r.direct = map[string]bool{}
		}
		for _, action := range callActions(payload) {
			r.direct[id] = true
			r.talk.Do(id, action)
		}
		if r.scripted = ""; payload.Get("name").Str == "exec" {
			r.scripted = lastCommandIn(payload.Get("input").Str)
		}
	case "function_call_output", "custom_tool_call_output":
		if !strings.Contains(firstLines(payload.Get("output").Str), "aborted by user") {
			return
		}
		if r.scripted != "" {
			r.talk.Do(id, ran(r.scripted))
		}
		r.talk.Reject(id)
	}
}

// firstLines is where Codex puts its own words about a call, after the wall time.
func firstLines(output string) string { return output[:min(len(output), 60)] }

func (r *replay) addEvent(payload gjson.Result) {
	if text := typed(payload); strings.TrimSpace(text) != "" {
		r.emit(payload.Get("item.id").Str, strings.Clone(text))
		return
	}
	r.talk.Say(said(payload))
	item, turn := payload.Get("item"), payload.Get("turn_id").Str
	switch payload.Get("type").Str {
	case "task_started":
		clear(r.direct)
	case "turn_aborted":
		if r.aborted = turn; payload.Get("reason").Str == "interrupted" {
			r.talk.Interrupt()
		}
	case "item_completed":
		id := strings.Clone(item.Get("id").Str)
		if turn != "" && turn == r.aborted {
			return
		}
		if !r.direct[id] {
			for _, action := range itemActions(item) {
				r.talk.Do(id, action)
			}
		}
		if item.Get("status").Str == "declined" {
			r.talk.Reject(id)
		}
	}
}

func (r *replay) emit(id, text string) {
	if id == "" {
		id = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r.session, r.at.UnixMilli(), text)))
	}
	r.visit(host.Utterance{
		ID: strings.Clone(id), At: r.at, Text: text, Via: lesson.ViaPrompt, Turn: r.talk.Ask(text), Session: r.session, Dir: r.dir,
	})
}
