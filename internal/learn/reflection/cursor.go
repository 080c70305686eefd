package reflection

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// cursor is the log of the briefs that were answered. It holds no words, and
// lives with the lessons, so that erasing them starts reflection anew.
type cursor struct {
	path string
	done map[string]bool
}

type answered struct {
	Version int       `json:"v"`
	At      time.Time `json:"at"`
	// Keys name the brief, its messages and the lessons that it tidied.
	Keys []string `json:"keys"`
}

func briefKey(id string) string { return "brief:" + id }

func openCursor(mem *memory.Memory) (cursor, error) {
	c := cursor{path: filepath.Join(mem.Own.Dir(), store.ReflectedLog), done: map[string]bool{}}
	lines, err := os.ReadFile(c.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, fmt.Errorf("read what was reflected on: %w", err)
	}
	for line := range bytes.Lines(lines) {
		var entry answered
		// A damaged line only means that its messages are read again.
		_ = json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &entry)
		for _, key := range entry.Keys {
			c.done[key] = true
		}
	}
	return c, nil
}

func (c cursor) advance(at time.Time, keys []string) error {
	if err := jsonl.AppendValues(c.path, answered{lesson.FormatVersion, at, keys}); err != nil {
		return fmt.Errorf("note what was reflected on: %w", err)
	}
	for _, key := range keys {
		c.done[key] = true
	}
	return nil
}
