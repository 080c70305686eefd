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
func Redact(log Log, line []byte) []byte { return redactLine(log, line, redact.Text) }

// State stands for no log, but for one of rlhf's JSON files, where a token is an id of its own.
const State Log = "state"

// WithoutSecrets is Redact for secrets alone. A line or a JSON document with
// none is returned byte for byte.
func WithoutSecrets(log Log, line []byte) []byte {
	clean := redactLine(log, line, redact.Secrets)
	if bytes.Equal(clean, line) || bytes.Equal(clean, redactLine(log, line, func(text string) string { return text })) {
		return line
	}
	return clean
}

func redactLine(log Log, line []byte, hide func(string) string) []byte {
	if line = jsonl.Trim(line); isObject(line) || bytes.HasPrefix(line, []byte("[")) && json.Valid(line) {
		return redactObject(log, line, hide)
	}
	return redactDamaged(log, line, hide)
}

func redactObject(log Log, object []byte, hide func(string) string) []byte {
	e := editor{text: string(bytes.ToValidUTF8(object, []byte("\uFFFD"))), log: log}
	e.walk("", gjson.Parse(e.text), hide)
	clean := slices.Concat(e.done, []byte(e.text[e.offset:]))
	if log != Feedback || object[0] != '{' || bytes.Equal(clean, object) || strings.TrimSpace(gjson.Get(e.text, "id").String()) != "" {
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
func redactDamaged(log Log, line []byte, hide func(string) string) (clean []byte) {
	debris := func(text []byte) string { return hide(strings.ToValidUTF8(string(text), "\uFFFD")) }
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
		clean = append(append(clean, debris(line[:from])...), redactObject(log, object, hide)...)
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

func (e *editor) walk(key string, value gjson.Result, hide func(string) string) {
	switch {
	case e.log == Journal && key == "guard":
		// A changed pattern would be another guard, so only a secret is worth it.
		value.ForEach(func(name, inner gjson.Result) bool {
			if name.Str == "stops" || name.Str == "passes" || name.Str == "instead" {
				e.walk(name.Str, inner, hide)
			} else {
				e.walk(name.Str, inner, func(text string) string {
					if hide(text) == text {
						return text
					}
					return redact.Secrets(text)
				})
			}
			return true
		})
	case e.log == State && key == "token":
	case value.Type == gjson.String && !isName(key):
		if clean := redactValue(key, value.Str, hide); clean != value.Str {
			e.done = append(append(e.done, e.text[e.offset:value.Index]...), quote(clean)...)
			e.offset = value.Index + len(value.Raw)
		}
	case value.Type == gjson.JSON:
		value.ForEach(func(name, inner gjson.Result) bool {
			if value.IsObject() {
				key = name.Str
			}
			e.walk(key, inner, hide)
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
func redactValue(key, value string, hide func(string) string) string {
	if strings.ContainsAny(value, " \t\r\n\"\\") {
		return hide(value)
	}
	named := `"` + key + `": "` + value + `"`
	if clean := hide(value); clean != value || hide(named) == named {
		return clean
	}
	return redact.Mark
}
