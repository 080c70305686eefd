package trace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rlhf/internal/disk"
	"rlhf/internal/jsonl"
	"rlhf/internal/project"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Folder is the trace's name in a project's private folder.
const Folder = "trace"

const (
	keepFor = 7 * 24 * time.Hour
	// maxBytes is the size at which a file takes the place of its older half.
	maxBytes  = 64 << 10
	maxSteps  = 160
	textChars = 200
)

// Note adds a moment, redacted, with no lock and no wait for the disk.
func Note(p project.Project, m Moment) error {
	// Calls have a file of their own, so that a long turn does not push out its prompt.
	name := m.Session
	if m.Kind == Call {
		name += "-calls"
	}
	path, err := p.PrivatePath(Folder, name)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path + ".jsonl"); err == nil && info.Size() >= maxBytes {
		_ = os.Rename(path+".jsonl", path+".1.jsonl") // another hook may have been first
	}
	m.Text, m.Steps = Excerpt(m.Text), slices.Clone(m.Steps[:min(len(m.Steps), maxSteps)])
	for i, step := range m.Steps {
		m.Steps[i].Detail = Excerpt(step.Detail)
		// A part of a secret is not recognised alone, so only words of the redacted text stay.
		m.Steps[i].Words = slices.DeleteFunc(slices.Clone(step.Words), func(word string) bool {
			return !strings.Contains(strings.ToLower(m.Text), strings.ToLower(word))
		})
	}
	return jsonl.NoteValues(path+".jsonl", m)
}

// Excerpt is the start of a text, without secrets.
func Excerpt(text string) string {
	if text == "" {
		return ""
	}
	// The margin lets a secret at the cut be seen whole.
	return words.Clip(words.OneLine(redact.Text(words.Clip(text, 20*textChars))), textChars)
}

// Read returns a project's moments of the last week, newest first.
func Read(p project.Project, now time.Time) (moments []Moment, err error) {
	dir, err := p.PrivatePath(Folder)
	if err != nil {
		return nil, err
	}
	for _, path := range disk.Sweep(dir, now.Add(-keepFor)) {
		more, failure := jsonl.ReadValues[Moment](path)
		moments, err = append(moments, more...), errors.Join(err, failure)
	}
	moments = slices.DeleteFunc(moments, func(m Moment) bool { return m.At.Before(now.Add(-keepFor)) })
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.At.Compare(b.At) })
	moments = joinCalls(moments)
	slices.Reverse(moments)
	return moments, err
}

// joinCalls makes one moment of the hooks before and after a call.
func joinCalls(moments []Moment) (joined []Moment) {
	before := map[string]int{}
	for _, m := range moments {
		if i, seen := before[m.Session+m.Call]; seen && m.Call != "" {
			joined[i].Steps = append(joined[i].Steps, m.Steps...)
			continue
		}
		before[m.Session+m.Call], joined = len(joined), append(joined, m)
	}
	return joined
}

// Sweep removes the traces of every project's sessions that have been still for a week.
func Sweep(now time.Time) {
	for _, dir := range project.PrivateDirs() {
		disk.Sweep(filepath.Join(dir, Folder), now.Add(-keepFor))
	}
}
