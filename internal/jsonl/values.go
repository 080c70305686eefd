package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// ReadValues decodes each line of a small file. A missing file has none, and a
// damaged line costs only itself.
func ReadValues[T any](path string) (values []T, _ error) {
	lines, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(lines) {
		var value T
		if json.Unmarshal(line, &value) == nil {
			values = append(values, value)
		}
	}
	return values, err
}

// AppendValues is Append with a line for each value.
func AppendValues[T any](path string, values ...T) error { return appendValues(path, values, true) }

// NoteValues is Note with a line for each value.
func NoteValues[T any](path string, values ...T) error { return appendValues(path, values, false) }

func appendValues[T any](path string, values []T, durable bool) error {
	lines, err := Encode(values...)
	if err != nil {
		return err
	}
	return appendLines(path, lines, durable)
}

// Trim drops the byte order mark and the white space around a line.
func Trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }
