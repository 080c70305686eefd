package codex

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// tail yields the whole lines that contain mark, newest first. A rollout that
// is missing, or is no regular file, has none.
func tail(path, mark string) iter.Seq2[gjson.Result, error] {
	return func(yield func(gjson.Result, error) bool) {
		file, size, err := host.OpenTranscript(path)
		if file == nil {
			if err != nil {
				yield(gjson.Result{}, err)
			}
			return
		}
		defer file.Close()
		for line, err := range host.LinesBefore(file, size, host.TailBytes) {
			if err != nil {
				yield(gjson.Result{}, fmt.Errorf("read the transcript: %w", err))
				return
			}
			if !bytes.Contains(line, []byte(mark)) {
				continue
			}
			if object, err := host.WholeObject(line); err == nil && !yield(object, nil) {
				return
			}
		}
	}
}

// LastTurn returns the latest request that the agent answered, with its answer.
func (Host) LastTurn(transcript, prompt string) (lesson.Turn, error) {
	var lines []gjson.Result
	answered := false
	for line, err := range tail(transcript, "payload") {
		if err != nil {
			return lesson.Turn{}, err
		}
		lines = append(lines, line)
		payload := line.Get("payload")
		if answered && typed(payload) != "" {
			break
		}
		answered = answered || said(payload) != ""
	}
	r := replay{visit: func(host.Utterance) {}}
	for _, line := range slices.Backward(lines) {
		r.add(line)
	}
	turn := r.talk.Ask(prompt)
	if turn.Said == "" && len(turn.Actions) == 0 && turn.Request == host.TurnText(prompt) {
		turn.Request = ""
	}
	return turn, nil
}

// Unhooked finds nothing: all that is typed to Codex fires the prompt hook.
func (Host) Unhooked(_ string, offset int64) ([]host.Utterance, int64, error) {
	return nil, offset, nil
}
