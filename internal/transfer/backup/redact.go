package backup

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/redact"
	"rlhf/internal/store/record"
)

// Redact returns a line of a log as valid UTF-8 with no secrets. All else in
// it stays as it was written.
func Redact(log Log, line []byte) []byte {
	if line = jsonl.Trim(line); isObject(line) {
		return redactObject(log, line)
	}
	return redactDamaged(log, line)
}

func redactObject(log Log, object []byte) []byte {
	e := editor{text: string(bytes.ToValidUTF8(object, []byte("\uFFFD"))), log: log}
	e.walk("", gjson.Parse(e.text))
	clean := slices.Concat(e.done, []byte(e.text[e.offset:]))
	if log != Feedback || bytes.Equal(clean, object) || strings.TrimSpace(gjson.Get(e.text, "id").String()) != "" {
		return clean
	}
	// A record with no id is named by its content, and lessons cite that name.
	if records := record.Decode(object).Records; len(records) > 0 {
		return slices.Concat([]byte(`{"id":`), quote(records[0].ID), []byte(","), clean[1:])
	}
	return clean
}

// maxFalseStarts keeps one damaged line from taking quadratic time.
const maxFalseStarts = 64

// redactDamaged keeps the whole records on a torn line fit to be salvaged.
func redactDamaged(log Log, line []byte) (clean []byte) {
	debris := func(text []byte) string { return redact.Text(strings.ToValidUTF8(string(text), "\uFFFD")) }
	for from, falseStarts := 0, 0; falseStarts < maxFalseStarts; {
		found := bytes.Index(line[from:], []byte(`{"`))
		if found < 0 {
			break
		}
		from += found
		var object json.RawMessage
		if json.NewDecoder(bytes.NewReader(line[from:])).Decode(&object) != nil {
			from, falseStarts = from+1, falseStarts+1
			continue
		}
		clean = append(append(clean, debris(line[:from])...), redactObject(log, object)...)
		line, from = line[from+len(object):], 0
	}
	return append(clean, debris(line)...)
}

// editor replaces strings inside JSON text. Up to offset, the result is in done.
type editor struct {
	text   string
	log    Log
	done   []byte
	offset int
}

func (e *editor) walk(key string, value gjson.Result) {
	switch {
	case e.log == Journal && key == "guard":
		// A changed pattern would be another guard; its examples are free text.
		value.ForEach(func(name, inner gjson.Result) bool {
			if name.Str == "stops" || name.Str == "passes" {
				e.walk(name.Str, inner)
			}
			return true
		})
	case value.Type == gjson.String && !isName(key):
		if clean := redactValue(key, value.Str); clean != value.Str {
			e.done = append(append(e.done, e.text[e.offset:value.Index]...), quote(clean)...)
			e.offset = value.Index + len(value.Raw)
		}
	case value.Type == gjson.JSON:
		value.ForEach(func(name, inner gjson.Result) bool {
			if value.IsObject() {
				key = name.Str
			}
			e.walk(key, inner)
			return true
		})
	}
}

// isName reports the fields that tie records together, or hold a fixed word.
func isName(key string) bool {
	switch key {
	case "id", "origin", "successor", "same_as", "replaces", "session", "sessionId", "lessons", "op", "kind", "via", "signal", "status", "severity",
		"at", "timestamp", "fades_from", "first_seen", "last_seen":
		return true
	}
	return false
}

// redactValue also hides a word that only its field's name shows to be a secret.
func redactValue(key, value string) string {
	if strings.ContainsAny(value, " \t\r\n\"\\") {
		return redact.Text(value)
	}
	named := `"` + key + `": "` + value + `"`
	if redact.Text(named) == named {
		return value
	}
	if clean := redact.Text(value); clean != value {
		return clean
	}
	return redact.Mark
}
