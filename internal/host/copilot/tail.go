package copilot

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// replayTurn replays the latest turn that the agent answered before offset end.
func replayTurn(file io.ReaderAt, end int64, visit func(host.Utterance)) (*replay, error) {
	r := &replay{visit: visit}
	var lines []gjson.Result
	answered, request := false, ""
	for text, err := range host.LinesBefore(file, end, host.TailBytes) {
		if err != nil {
			return r, fmt.Errorf("read the transcript: %w", err)
		}
		kind := gjson.GetBytes(text, "type").Str
		if !slices.Contains([]string{"user.message", "assistant.message", "tool.execution_start", "permission.completed", "hook.end", "abort"}, kind) {
			continue
		}
		line, err := host.WholeObject(text)
		if err != nil {
			continue
		}
		// Only what comes before a request tells whether a stop hook wrote it.
		if request != "" && stopReason(line) == request {
			request = ""
		} else if request != "" && kind != "hook.end" {
			break
		}
		if lines = append(lines, line); line.Get("agentId").Exists() {
			continue
		}
		if answered && kind == "user.message" {
			request = typed(line.Get("data"))
		}
		answered = answered || kind == "assistant.message"
	}
	for _, line := range slices.Backward(lines) {
		r.add(line)
	}
	return r, nil
}

// LastTurn returns the latest request that the agent answered, with its answer.
func (Host) LastTurn(transcript, prompt string) (lesson.Turn, error) {
	file, size, err := host.OpenTranscript(transcript)
	if file == nil {
		return lesson.Turn{}, err
	}
	defer file.Close()
	r, err := replayTurn(file, size, func(host.Utterance) {})
	turn := r.talk.Ask(prompt)
	if turn.Said == "" && len(turn.Actions) == 0 && turn.Request == host.TurnText(prompt) {
		turn.Request = ""
	}
	return turn, err
}

// wasSentBack reports a prompt that is the reason of anyone's hook for blocking the last stop.
func wasSentBack(transcript, prompt string) bool {
	file, size, _ := host.OpenTranscript(transcript) // LastTurn reports the error
	if file == nil {
		return false
	}
	defer file.Close()
	for text, err := range host.LinesBefore(file, size, host.TailBytes) {
		if err != nil {
			break
		}
		line := gjson.ParseBytes(text)
		if reason := stopReason(line); reason != "" {
			return reason == strings.TrimSpace(prompt)
		}
		if strings.HasSuffix(line.Get("type").Str, ".message") {
			break
		}
	}
	return false
}

// scanBytes bounds one call, so that a huge resumed transcript is caught up with over several hooks.
const scanBytes = 256 << 20

// Unhooked returns the words typed when rejecting tool calls.
func (Host) Unhooked(transcript string, offset int64) (found []host.Utterance, next int64, _ error) {
	file, size, err := host.OpenTranscript(transcript)
	if file == nil {
		return nil, offset, err
	}
	defer file.Close()
	if offset < 0 || offset > size {
		offset = 0 // The file was replaced.
	}
	next = offset
	for line, err := range jsonl.Lines(io.NewSectionReader(file, offset, size-offset)) {
		if err != nil {
			return found, next, fmt.Errorf("read the transcript: %w", err)
		}
		if !line.Whole || line.Start >= scanBytes {
			break
		}
		if bytes.Contains(line.Bytes, []byte(`"`+rejected+`"`)) {
			id := gjson.GetBytes(line.Bytes, "id").Str
			if _, err := replayTurn(file, offset+line.End, func(said host.Utterance) {
				if said.ID == id && said.Via == lesson.ViaRejection {
					found = append(found, said)
				}
			}); err != nil {
				return found, next, err
			}
		}
		next = offset + line.End
	}
	return found, next, nil
}
