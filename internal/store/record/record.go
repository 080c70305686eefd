// Package record is the line format of the feedback log. It writes one shape,
// and reads that and every shape that the legacy scripts wrote.
package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Line is what one line of a log holds.
type Line struct {
	Records []lesson.Feedback
	// Valid is false for a line that is neither blank nor one JSON object.
	// Records then holds the whole records that were found on it.
	Valid bool
	// Newer marks a line written in a later format than this program knows.
	Newer bool
}

// wire is a record as it is written. Embedding carries every field of
// Feedback; those that the old readers know are moved to where they look.
type wire struct {
	Version int           `json:"v"`
	Verdict lesson.Signal `json:"feedback"`
	Reward  float64       `json:"reward"`
	Context string        `json:"context"`
	lesson.Feedback
	ActionType string `json:"actionType,omitempty"`
	Rich       struct {
		Domain  string `json:"domain,omitempty"`
		Outcome string `json:"outcomeCategory,omitempty"`
	} `json:"richContext,omitzero"`
	// HideText is always empty, and hides Feedback.Text.
	HideText string `json:"text,omitempty"`
}

// Encode returns a line for each piece of feedback, with its newline.
func Encode(records ...lesson.Feedback) ([]byte, error) {
	wires := make([]wire, len(records))
	for i, f := range records {
		wires[i] = wireOf(f)
	}
	return jsonl.Encode(wires...)
}

func wireOf(f lesson.Feedback) wire {
	w := wire{Version: lesson.FormatVersion, Verdict: lesson.Negative, Context: f.Text, Feedback: f}
	switch f.Signal {
	case lesson.Positive:
		w.Verdict, w.Reward = lesson.Positive, 1
	case lesson.Negative:
		w.Reward = -1
	default:
		w.Signal = lesson.None
	}
	w.ActionType, w.Rich.Domain, w.Rich.Outcome = f.Activity, f.Domain, f.Outcome
	w.Activity, w.Domain, w.Outcome = "", "", ""
	if w.Tags == nil {
		w.Tags = []string{}
	}
	return w
}

// Decode reads one line of a log. It does not redact.
func Decode(line []byte) Line {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return Line{Valid: true}
	}
	// Our own lines skip the separate check for validity.
	if bytes.HasPrefix(line, []byte(`{"v":`)) {
		if own, ok := decodeOwn(line); ok {
			return own
		}
	}
	if line[0] == '{' && json.Valid(line) {
		return decodeObject(line)
	}
	// A line that was edited by hand may have a trailing comma.
	if line[0] == '{' {
		if mended, err := hujson.Standardize(bytes.Clone(line)); err == nil {
			return decodeObject(mended)
		}
	}
	return salvage(line)
}

func decodeOwn(object []byte) (Line, bool) {
	var w wire
	if json.Unmarshal(object, &w) != nil || w.Version != lesson.FormatVersion || w.ID == "" || w.Signal == "" {
		return Line{}, false
	}
	f := w.Feedback
	f.Text, f.Activity, f.Domain, f.Outcome = w.Context, w.ActionType, w.Rich.Domain, w.Rich.Outcome
	if len(f.Tags) == 0 {
		f.Tags = nil
	}
	return Line{Records: []lesson.Feedback{f}, Valid: true}, true
}

func decodeObject(object []byte) Line {
	fields := parseFields(object)
	if version := fields["v"]; version.Type == gjson.Number {
		if version.Num > lesson.FormatVersion {
			return Line{Valid: true, Newer: true}
		}
		if own, ok := decodeOwn(object); ok {
			return own
		}
	}
	f, err := fields.feedback()
	if err != nil && f.Text == "" {
		return Line{Valid: true}
	}
	f.Via, f.Source = lesson.ViaLegacy, lesson.FromImport
	if f.ID == "" {
		f.ID = contentID(object)
	}
	return Line{Records: []lesson.Feedback{f}, Valid: true}
}

// contentID names a record that has no id. The time alone would not do: two
// records can share a second.
func contentID(object []byte) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, object) // the object is known to be valid
	sum := sha256.Sum256(compact.Bytes())
	return "fb_" + hex.EncodeToString(sum[:8])
}

// maxFalseStarts keeps the search of one damaged line from taking quadratic time.
const maxFalseStarts = 64

// salvage finds the whole records on a damaged line.
func salvage(line []byte) Line {
	var found Line
	for falseStarts := 0; falseStarts < maxFalseStarts; {
		start := bytes.Index(line, []byte(`{"`))
		if start < 0 {
			break
		}
		var object json.RawMessage
		if json.NewDecoder(bytes.NewReader(line[start:])).Decode(&object) != nil {
			falseStarts++
			line = line[start+1:]
			continue
		}
		line = line[start+len(object):]
		// An object without a signal is only a part of a broken record.
		if _, err := parseFields(object).signal(); err == nil {
			whole := decodeObject(object)
			found.Records = append(found.Records, whole.Records...)
			found.Newer = found.Newer || whole.Newer
		}
	}
	return found
}
