package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	maxAnswerBytes = 1 << 20
	// maxOutputBytes leaves room for an envelope that escapes the answer and repeats it.
	maxOutputBytes = 4 * maxAnswerBytes

	tryAnother = "try again, or choose a more capable model with reflect.name or reflect.model"
)

func errTooLong() error { return errors.New("gave an answer of over 1 MiB; " + tryAnother) }

func errCutOff() error {
	return errors.New("gave an answer that was cut off; try again, or lower reflect.brief_chars")
}

// findJSON returns the longest object, or array of objects, in a text. The
// longest, because prose may quote the format before or after the answer.
func findJSON(text string) ([]byte, error) {
	if len(text) > maxAnswerBytes {
		return nil, errTooLong()
	}
	if _, after, thought := strings.Cut(text, "</think>"); thought && strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		text = after
	}
	var longest string
	for i := 0; i < len(text); i++ {
		if !opensAnswer(text[i:]) {
			continue
		}
		// What lies inside is passed over: a sound part must not pass for a broken whole.
		span, closed := bracketed(text[i:])
		if !closed {
			return nil, errCutOff()
		}
		if len(span) > len(longest) {
			longest = span
		}
		i += len(span) - 1
	}
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("gave an empty answer; " + tryAnother)
	case longest == "":
		return nil, fmt.Errorf("answered with no JSON (%q); %s", excerpt(text), tryAnother)
	}
	var value json.RawMessage
	if err := json.Unmarshal([]byte(longest), &value); err != nil {
		return nil, fmt.Errorf("answered with broken JSON (%w); %s", err, tryAnother)
	}
	return value, nil
}

// opensAnswer tells JSON from the brackets of prose, such as [1] or {name}.
func opensAnswer(text string) bool {
	if text[0] != '{' && text[0] != '[' {
		return false
	}
	next := strings.TrimLeft(text[1:], " \t\r\n")
	if text[0] == '[' {
		return strings.HasPrefix(next, "{")
	}
	return next == "" || next[0] == '"' || next[0] == '}'
}

// bracketed returns the text up to the bracket that closes its first.
func bracketed(text string) (span string, closed bool) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return text[:i+1], true
			}
		}
	}
	return text, false
}
