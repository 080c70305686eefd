package hook

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"rlhf/internal/app"
	"rlhf/internal/jsonl"
	"rlhf/internal/project"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Failure is a hook call that went wrong.
type Failure struct {
	At    time.Time `json:"at"`
	Host  string    `json:"host"`
	Event string    `json:"event,omitempty"`
	// Dir is the agent's working directory, or the hook's if the payload was unreadable.
	Dir   string `json:"dir,omitempty"`
	Error string `json:"error"`
}

// maxFailureBytes is the size at which the log is rotated. One older part is kept.
const maxFailureBytes = 256 << 10

// FailureLog is in the user's folder, since the store may be what is broken.
func FailureLog() (string, error) { return project.UserPath(app.FailureLog) }

// recordFailure has nobody to tell if it fails in turn.
func recordFailure(failure Failure, cause error) {
	path, err := FailureLog()
	if err != nil {
		return
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFailureBytes {
		_ = os.Rename(path, path+app.Rotated)
	}
	if failure.Dir == "" {
		failure.Dir, _ = os.Getwd()
	}
	failure.At, failure.Error = time.Now().UTC(), words.Clip(words.OneLine(redact.Text(cause.Error())), 500)
	_ = jsonl.NoteValues(path, failure)
}

// Failures returns the failures since a time, of every project, oldest first.
func Failures(since time.Time) ([]Failure, error) {
	path, err := FailureLog()
	if err != nil {
		return nil, err
	}
	older, olderErr := jsonl.ReadValues[Failure](path + app.Rotated)
	newer, err := jsonl.ReadValues[Failure](path)
	return slices.DeleteFunc(append(older, newer...), func(failure Failure) bool { return failure.At.Before(since) }), errors.Join(olderErr, err)
}

// ClearFailures removes the chosen failures from the log, and counts them.
func ClearFailures(chosen func(Failure) bool) (cleared int, err error) {
	path, err := FailureLog()
	if err != nil {
		return 0, err
	}
	keep := func(line []byte) []byte {
		var failure Failure
		if json.Unmarshal(line, &failure) == nil && !chosen(failure) {
			return line
		}
		cleared++
		return nil
	}
	err = errors.Join(store.RewriteLines(path+app.Rotated, keep), store.RewriteLines(path, keep))
	return cleared, err
}
