package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"rlhf/internal/disk"
)

// Encode returns one line for each value. Text stays readable: no HTML escapes.
func Encode[T any](values ...T) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

// Append adds whole lines to a private file, and returns once they are on disk.
func Append(path string, lines []byte) error { return appendLines(path, lines, true) }

// Note adds lines that are not worth a wait for the disk.
func Note(path string, lines []byte) error { return appendLines(path, lines, false) }

func appendLines(path string, lines []byte, durable bool) (err error) {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, os.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			file, err = os.OpenFile(path, flags, 0o600)
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > 0 {
		last := make([]byte, 1)
		if _, err := file.ReadAt(last, info.Size()-1); err != nil {
			return err
		}
		// A torn line must not take this record with it.
		if last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
	}
	if _, err := file.Write(lines); err != nil || !durable {
		return err
	}
	if info.Size() == 0 {
		disk.SyncDir(filepath.Dir(path))
	}
	return file.Sync()
}
