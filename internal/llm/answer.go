package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	var longest json.RawMessage
	for rest := text; ; {
		start := strings.IndexAny(rest, "{[")
		if start < 0 {
			break
		}
		rest = rest[start:]
		if !opensAnswer(rest) {
			rest = rest[1:]
			continue
		}
		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(rest)).Decode(&value)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errCutOff()
		}
		// A sound part of a broken answer must not pass for the whole.
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			if int(broken.Offset) > len(longest) && strings.Contains(rest[:broken.Offset], `":`) {
				return nil, fmt.Errorf("answered with broken JSON (%w); %s", err, tryAnother)
			}
			rest = rest[max(1, broken.Offset-1):]
			continue
		}
		if len(value) > len(longest) {
			longest = value
		}
		rest = rest[max(1, len(value)):]
	}
	switch {
	case longest != nil:
		return longest, nil
	case strings.TrimSpace(text) == "":
		return nil, errors.New("gave an empty answer; " + tryAnother)
	}
	return nil, fmt.Errorf("answered with no JSON (%q); %s", excerpt(text), tryAnother)
}

// opensAnswer tells JSON from the brackets of prose, such as [1] or {name}.
func opensAnswer(text string) bool {
	next := strings.TrimLeft(text[1:], " \t\r\n")
	if text[0] == '[' {
		return strings.HasPrefix(next, "{")
	}
	return next == "" || next[0] == '"' || next[0] == '}'
}
