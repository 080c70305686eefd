package retry

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rlhf/internal/disk"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
)

// PendingFolder lies in a project's private folder, and has a file for each session
// with a failure that waits for its fix. Only these files hold words.
const PendingFolder = "failed"

const (
	// soon is how long a failure waits.
	soon = 10 * time.Minute
	// maxPending is the most failed attempts at one job that wait.
	maxPending = 5
)

// failure is an attempt that failed.
type failure struct {
	attempt
	Symptom symptom   `json:"symptom"`
	Agent   string    `json:"agent,omitempty"`
	At      time.Time `json:"at"`
}

// pending is the file of one session's failures, all at the same job.
type pending string

func pendingOf(p project.Project, session string) (pending, error) {
	path, err := p.PrivatePath(PendingFolder, lesson.SessionHash(session)+".jsonl")
	return pending(path), err
}

func (p pending) read(now time.Time) ([]failure, error) {
	failures, err := jsonl.ReadValues[failure](string(p))
	return slices.DeleteFunc(failures, func(f failure) bool { return now.Sub(f.At).Abs() > soon }), err
}

func (p pending) replace(failures ...failure) error {
	if err := os.Remove(string(p)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(failures) == 0 {
		return nil
	}
	return jsonl.NoteValues(string(p), failures[:min(len(failures), maxPending)]...)
}

// Drop erases the failures that wait in a session.
func Drop(p project.Project, session string) error {
	file, err := pendingOf(p, session)
	if err != nil {
		return nil //nolint:nilerr // with no user folder, nothing waits
	}
	return file.replace()
}

// Sweep erases the failures that any project's sessions left behind.
func Sweep(now time.Time) {
	for _, dir := range project.PrivateDirs() {
		disk.Sweep(filepath.Join(dir, PendingFolder), now.Add(-soon))
	}
}
