package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Limits on what a Turn holds.
const (
	MaxTurnChars   = 4000
	MaxTurnActions = 5
)

// ErrNotObject reports input that is cut short, or is some other JSON value.
var ErrNotObject = errors.New("not one whole JSON object")

// Object reads a payload or a transcript line. It validates first, because
// gjson alone would read half an object without complaint.
func Object(data []byte) (gjson.Result, error) {
	text := data
	if !bytes.HasPrefix(data, []byte("{")) || !utf8.Valid(data) {
		text = words.Decoded(data)
	}
	object := gjson.ParseBytes(text)
	if !object.IsObject() || !json.Valid(text) {
		return gjson.Result{}, ErrNotObject
	}
	return object, nil
}

// Envelope reads the fields that every host's payloads share. The Kind, and
// what goes with it, is left to the host.
func Envelope(payload []byte) (Event, gjson.Result, error) {
	object, err := Object(payload)
	if err != nil {
		return Event{}, object, fmt.Errorf("read the hook payload: %w", err)
	}
	var event Event
	// One pass, since each look-up would cross a tool's response of any size.
	for key, value := range object.ForEach {
		switch key.Str {
		case "hook_event_name":
			event.Name = value.Str
		case "session_id":
			event.Session = value.Str
		case "transcript_path":
			event.Transcript = value.Str
		case "cwd":
			event.Dir = value.Str
		case "tool_use_id":
			event.CallID = value.Str
		case "agent_id":
			event.AgentID = value.Str
		case "agent_type":
			event.AgentType = value.Str
		}
	}
	if event.Name == "" {
		return Event{}, object, errors.New("the hook payload has no hook_event_name")
	}
	return event, object, nil
}

// TurnText prepares text for a Turn: without any echo of the notes that rlhf
// injected, and within MaxTurnChars.
func TurnText(text string) string {
	var kept strings.Builder
	for text != "" {
		before, notes, _ := strings.Cut(text, "<"+lesson.FrameTag)
		kept.WriteString(before)
		_, text, _ = strings.Cut(notes, "</"+lesson.FrameTag+">")
	}
	return words.Clip(strings.TrimSpace(kept.String()), MaxTurnChars)
}

// WholeObject is Object for a transcript. It spares nearly every line a second decoding.
func WholeObject(line []byte) (gjson.Result, error) {
	if bytes.HasPrefix(line, []byte("{")) && json.Valid(line) {
		return gjson.ParseBytes(line), nil
	}
	return Object(line)
}
