package gemini

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Replay visits each prompt once, however often the transcript repeats it.
func (h Host) Replay(transcript io.Reader, visit func(host.Utterance)) (skipped host.Skipped, _ error) {
	r := newReplay(visit)
	for e, err := range entries(transcript) {
		switch {
		case errors.Is(err, host.ErrNotObject):
			skipped.Cut++
		case err != nil:
			return skipped, err
		case e.kind == unknown:
			skipped.Unknown++
		case e.kind == header && (e.Get("kind").Str == "subagent" || isOwnSession(e.Get("sessionId").Str)):
			return skipped, nil // Its prompts are the parent agent's words, or rlhf's.
		case e.kind == header:
			r.session, r.dir = e.Get("sessionId").Str, h.projectDir(e)
		default:
			r.add(e)
		}
	}
	r.flush(false)
	return skipped, nil
}

// Calls may visit a call more than once, as the transcript repeats it.
func (h Host) Calls(transcript io.Reader, visit func(string, tool.Call)) error {
	var dir string
	for e, err := range entries(transcript) {
		switch {
		case errors.Is(err, host.ErrNotObject):
		case err != nil:
			return err
		case e.kind == header:
			dir = h.projectDir(e)
		case e.kind == agent:
			for _, call := range e.Get("toolCalls").Array() {
				visit(strings.Clone(call.Get("id").Str), toolCall(host.CallPayload(call.Get("name").Str, dir, call.Get("args"))))
			}
		}
	}
	return nil
}

// replay reads entries oldest first.
type replay struct {
	visit        func(host.Utterance)
	talk         host.Conversation
	session, dir string
	// pending user lines wait for the line that shows whether they are copies.
	pending []entry
	// ids holds the user lines and tool calls met so far; seenTexts, the digests of
	// the prompts and stop reasons.
	ids        map[string]bool
	seenTexts  map[[sha256.Size]byte]bool
	stopReason string
}

func newReplay(visit func(host.Utterance)) *replay {
	return &replay{visit: visit, ids: map[string]bool{}, seenTexts: map[[sha256.Size]byte]bool{}}
}

func (r *replay) add(e entry) {
	switch e.kind {
	case user:
		if len(e.prompts()) > 0 && r.isNew(e.Get("id").Str) {
			r.pending = append(r.pending, e)
		}
	case rewrite:
		r.flush(true)
	case notice:
		r.flush(false)
		r.stopReason = cmp.Or(e.stopReason(), r.stopReason)
		if e.text() == "Request cancelled." {
			r.talk.Interrupt()
		}
	case agent:
		r.flush(false)
		r.talk.Say(e.text())
		for _, call := range e.Get("toolCalls").Array() {
			r.addCall(call)
		}
	}
}

func (r *replay) isNew(id string) bool {
	known := r.ids[id]
	r.ids[strings.Clone(id)] = true
	return id == "" || !known
}

func (r *replay) addCall(call gjson.Result) {
	// Copies, or the turn would keep each call's whole line alive.
	field := func(text string) string { return strings.Clone(words.Clip(text, host.MaxTurnChars)) }
	id, args := field(call.Get("id").Str), call.Get("args")
	if r.isNew(id) {
		r.talk.Do(id, lesson.Action{Tool: field(call.Get("name").Str), Command: field(args.Get("command").Str), Path: field(pathOf(args))})
	}
	if call.Get("status").Str == "cancelled" {
		r.talk.Interrupt()
		if strings.Contains(call.Get("result").Raw, "User denied execution") {
			r.talk.Reject(id)
		}
	}
}

// flush hears the pending lines. Among copies, only new words count.
func (r *replay) flush(copies bool) {
	for _, e := range r.pending {
		var fresh []string
		for _, text := range e.prompts() {
			digest := sha256.Sum256([]byte(text))
			if text != r.stopReason && (!copies || !r.seenTexts[digest]) {
				fresh = append(fresh, text)
			}
			r.seenTexts[digest] = true
		}
		if r.stopReason = ""; len(fresh) > 0 {
			r.emit(e, strings.Clone(strings.Join(fresh, "\n")))
		}
	}
	r.pending = nil
}

func (r *replay) emit(e entry, text string) {
	said := host.Utterance{
		ID: strings.Clone(e.Get("id").Str), At: host.ParseTime(e.Get("timestamp").Str), Text: text,
		Via: lesson.ViaPrompt, Turn: r.talk.Ask(text), Session: r.session, Dir: r.dir,
	}
	if said.ID == "" {
		said.ID = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r.session, said.At.UnixMilli(), text)))
	}
	r.visit(said)
}
