package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Read yields the feedback in a stream of JSON objects or arrays of them, laid
// out in any way. An id that was not given stays empty. Reading goes on after
// an error in a record's fields, and ends at one in the JSON.
func Read(r io.Reader) iter.Seq2[lesson.Feedback, error] {
	return func(yield func(lesson.Feedback, error) bool) {
		number := 0
		for value, err := range values(words.Decode(r)) {
			number++
			var f lesson.Feedback
			if err == nil {
				f, err = submitted(value)
			}
			if err != nil {
				f, err = lesson.Feedback{}, fmt.Errorf("record %d: %w", number, err)
			}
			if !yield(f, err) {
				return
			}
		}
	}
}

func submitted(value []byte) (lesson.Feedback, error) {
	if value[0] != '{' {
		return lesson.Feedback{}, errors.New(`not a JSON object: expected {"feedback":"negative","context":"what went wrong"}`)
	}
	f, err := parseFields(value).feedback()
	f.Via, f.Source = lesson.ViaCommand, lesson.FromUser
	return f, err
}

// values yields each JSON value of a stream, or the elements of a stream of arrays.
func values(r io.Reader) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		limited := &io.LimitedReader{R: bufio.NewReader(r)}
		decoder := json.NewDecoder(limited)
		for inArray := false; ; {
			limited.N = lesson.MaxLineBytes + 2 // room for a line ending
			more := decoder.More()
			var value json.RawMessage
			var err error
			if inArray != more && (inArray || startsArray(decoder)) {
				if _, err = decoder.Token(); err == nil {
					inArray = !inArray
					continue
				}
			} else if err = decoder.Decode(&value); err == nil && len(value) <= lesson.MaxLineBytes {
				if !yield(value, nil) {
					return
				}
				continue
			}
			if err == nil || limited.N == 0 {
				yield(nil, jsonl.ErrTooLong)
			} else if inArray || !errors.Is(err, io.EOF) {
				yield(nil, describe(err))
			}
			return
		}
	}
}

// startsArray looks at the byte that Decoder.More stopped at.
func startsArray(decoder *json.Decoder) bool {
	next := make([]byte, 1)
	_, _ = decoder.Buffered().Read(next)
	return bytes.Equal(next, []byte("["))
}

func describe(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("bad JSON: the input ends in the middle of a value")
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("bad JSON: %w", err)
	}
	return err
}
