package claude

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

// Transcripts includes those of subagents, whose calls a person can reject.
func (h Host) Transcripts() ([]string, error) {
	return host.FindTranscripts(h.Setup())
}

// Dirs reads each line's cwd: a transcript's folder name is the same for
// /a/b-c and /a-b/c, and a session can move.
func (Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		var last string
		for line, err := range jsonl.Lines(transcript) {
			if err != nil {
				return
			}
			if dir := gjson.GetBytes(line.Bytes, "cwd").Str; dir != "" && dir != last {
				if last = dir; !yield(dir) {
					return
				}
			}
		}
	}
}

// Replay visits prompts, mid-turn messages and the words of rejections.
func (Host) Replay(transcript io.Reader, visit func(host.Utterance)) (skipped host.Skipped, _ error) {
	r := replay{visit: visit}
	err := skipped.EachObject(transcript, func(object gjson.Result) bool {
		if kind := object.Get("type").Str; inConversation(object) {
			r.add(entry{object, kind})
		} else if !isBookkeeping(kind) {
			skipped.Unknown++
		}
		return true
	})
	return skipped, err
}

// Calls includes those of subagents.
func (Host) Calls(transcript io.Reader, visit func(string, tool.Call)) error {
	return new(host.Skipped).EachObject(transcript, func(object gjson.Result) bool {
		for _, call := range object.Get(`message.content.#(type=="tool_use")#`).Array() {
			visit(strings.Clone(call.Get("id").Str), toolCall(host.CallPayload(call.Get("name").Str, object.Get("cwd").Str, call.Get("input"))))
		}
		return true
	})
}

func isBookkeeping(kind string) bool {
	switch kind {
	case "attachment", "system", "summary", "progress", "queue-operation", "last-prompt", "mode", "permission-mode",
		"atis-latch", "custom-title", "ai-title", "agent-name", "tag", "pr-link", "cost-state", "tools-used":
		return true
	}
	return strings.HasPrefix(kind, "file-history-") || strings.HasPrefix(kind, "api-request")
}

// replay reads entries oldest first.
type replay struct {
	visit func(host.Utterance)
	// Older versions write a subagent's lines among the session's own.
	main, subagent host.Conversation
	// These stand in for the fields that a line lacks.
	session, dir string
	at           time.Time
}

func (r *replay) add(e entry) {
	talk := &r.main
	if e.inSubagent() {
		talk = &r.subagent
	}
	if e.kind == "assistant" {
		if e.Get("message.model").Str != "<synthetic>" {
			talk.Say(e.text())
		}
		for _, call := range e.blocks("tool_use") {
			// A copy of the call, or the turn would keep its whole line alive.
			done := action(call)
			done.Tool, done.Command, done.Path = strings.Clone(done.Tool), strings.Clone(done.Command), strings.Clone(done.Path)
			talk.Do(strings.Clone(call.Get("id").Str), done)
		}
		return
	}
	for _, refused := range e.rejections() {
		turn := talk.Reject(refused.call)
		if text := strings.TrimSpace(refused.reason); text != "" {
			r.emit(e, host.Utterance{ID: refused.call, Text: text, Via: lesson.ViaRejection, Turn: turn})
		}
	}
	if strings.HasPrefix(e.text(), interruptionMark) {
		talk.Interrupt()
	}
	if prompt := e.prompt(); prompt != "" {
		if turn := talk.Ask(prompt); talk == &r.main {
			r.emit(e, host.Utterance{Text: prompt, Via: lesson.ViaPrompt, Turn: turn})
		}
	}
}

func (r *replay) emit(e entry, said host.Utterance) {
	r.session = cmp.Or(strings.Clone(e.Get("sessionId").Str), r.session)
	r.dir = cmp.Or(strings.Clone(e.Get("cwd").Str), r.dir)
	r.at = cmp.Or(host.ParseTime(e.Get("timestamp").Str), r.at)
	said.Session, said.Dir, said.At, said.Text = r.session, r.dir, r.at, strings.Clone(said.Text)
	if said.ID = strings.Clone(cmp.Or(e.Get("uuid").Str, said.ID)); said.ID == "" {
		said.ID = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r.session, r.at.UnixMilli(), said.Text)))
	}
	r.visit(said)
}

// prompt is what typed returns, but at full length, as the prompt hook gets it.
func (e entry) prompt() string {
	short := e.typed()
	if short == "" {
		return ""
	}
	content := e.Get("message.content")
	if e.kind == "attachment" {
		content = e.Get("attachment.prompt")
	}
	var parts []string
	for _, text := range texts(content) {
		if !machineMade(text) {
			parts = append(parts, text)
		}
	}
	return cmp.Or(strings.Join(parts, "\n"), short)
}
