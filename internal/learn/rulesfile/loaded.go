package rulesfile

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Loaded is the lines of the blocks that a host reads by itself.
type Loaded map[string]bool

// LoadedBy reads a host's instruction files at the top of a checkout. A file
// that is unreadable or has broken markers counts as holding nothing.
func LoadedBy(setup host.Setup, worktree string) Loaded {
	loaded := Loaded{}
	for _, name := range setup.RulesFiles {
		text, err := read(filepath.Join(worktree, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if setup.RulesBytes > 0 {
			text = text[:min(len(text), setup.RulesBytes)]
		}
		if d := loaded.add(text); d.importsAgents && setup.RulesImports {
			imported, _ := read(filepath.Join(worktree, agentsFile))
			loaded.add(imported)
		}
		break
	}
	return loaded
}

func (l Loaded) add(text string) document {
	if !strings.Contains(text, "rlhf:") && !strings.Contains(text, agentsFile) {
		return document{}
	}
	d, err := parse(text)
	if err != nil || d.end == 0 {
		return d
	}
	for line := range lines(text[d.start:d.end]) {
		l[words.OneLine(line)] = true
	}
	return d
}

// Holds reports whether the host reads the lesson in its current wording.
func (l Loaded) Holds(one lesson.Lesson) bool { return len(l) > 0 && l[item(one)] }

// Stating returns a test for whether a file states a lesson in its own text, outside the block.
func Stating(path string) func(lesson.Lesson) bool {
	text, _ := read(path) // a file that cannot be read states nothing
	stated := map[string]bool{}
	for _, rule := range Read(text) {
		stated[lesson.Canonical(rule)] = true
	}
	return func(l lesson.Lesson) bool { return stated[lesson.Canonical(l.Text)] }
}
