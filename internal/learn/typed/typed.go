// Package typed keeps what the user has typed in their current sessions, as
// the hooks heard it. An agent's quotes are checked against this, and not
// against a transcript, which the agent could have written.
package typed

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"rlhf/internal/disk"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
)

// keepFor is how long after its last message a session counts as current.
const keepFor = 24 * time.Hour

const folder = "typed"

func file(p project.Project, session string) (string, error) {
	return p.PrivatePath(folder, lesson.SessionHash(session)+".jsonl")
}

// Note adds a message, which must be redacted, to its session.
func Note(p project.Project, message lesson.Feedback) error {
	path, err := file(p, message.Session)
	if err != nil {
		return err
	}
	return jsonl.NoteValues(path, message)
}

// End erases a session's messages, and those that any project's sessions left
// behind by ending without a word.
func End(p project.Project, session string, now time.Time) {
	path, err := file(p, session)
	if err != nil {
		return
	}
	_ = os.Remove(path) // most sessions that end have one; a leftover expires
	projects := filepath.Dir(filepath.Dir(filepath.Dir(path)))
	entries, _ := os.ReadDir(projects)
	for _, entry := range entries {
		disk.Sweep(filepath.Join(projects, entry.Name(), folder), now.Add(-keepFor))
	}
}

// Current returns the messages of the project's current sessions, oldest first.
func Current(p project.Project, now time.Time) (messages []lesson.Feedback) {
	dir, err := p.PrivatePath(folder)
	if err != nil {
		return nil
	}
	for _, path := range disk.Sweep(dir, now.Add(-keepFor)) {
		said, _ := jsonl.ReadValues[lesson.Feedback](path) // the session may have just ended
		messages = append(messages, said...)
	}
	slices.SortStableFunc(messages, func(a, b lesson.Feedback) int { return a.At.Compare(b.At) })
	return messages
}
