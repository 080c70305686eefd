package notice

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rlhf/internal/jsonl"
	"rlhf/internal/project"
)

// maxShown keeps a long reflection from filling the screen.
const maxShown = 10

type queued struct {
	Text string `json:"text"`
}

func queueFile(p project.Project) (string, error) {
	dir, err := p.PrivateDir()
	return filepath.Join(dir, "notices.jsonl"), err
}

// Queue leaves lines for the project's next hook to show.
func Queue(p project.Project, lines ...string) error {
	var all []queued
	for _, line := range lines {
		if line != "" {
			all = append(all, queued{line})
		}
	}
	if len(all) == 0 {
		return nil
	}
	path, err := queueFile(p)
	if err != nil {
		return err
	}
	data, err := jsonl.Encode(all...)
	return errors.Join(err, jsonl.Note(path, data))
}

// Take returns the lines that wait, to one caller only.
func Take(p project.Project) (lines []string, err error) {
	path, err := queueFile(p)
	if err != nil {
		return nil, nil //nolint:nilerr // with no user folder, nothing was queued
	}
	taken := fmt.Sprint(path, ".", os.Getpid())
	if err := os.Rename(path, taken); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(taken)
	for line := range bytes.Lines(data) {
		var one queued
		if json.Unmarshal(line, &one) == nil {
			lines = append(lines, one.Text)
		}
	}
	if more := len(lines) - maxShown; more > 0 {
		lines = append(lines[:maxShown], fmt.Sprintf("and %d more (see them: rlhf review)", more))
	}
	return lines, errors.Join(err, os.Remove(taken))
}
