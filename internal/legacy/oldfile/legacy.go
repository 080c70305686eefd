// Package oldfile reads the files of the two skills that rlhf replaces, and
// renders the views that keep their formats alive.
package oldfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// The legacy files, relative to the store.
const (
	CellsFile    = "memory_cells.jsonl"
	LessonsDir   = "lessons"
	MarkdownFile = "lessons-learned.md"
	SummaryFile  = "feedback/feedback-summary.json"
	PendingFile  = "feedback/pending_cortex_sync.jsonl"
)

// OtherLogs are the feedback logs of related tools, relative to the project.
var OtherLogs = []string{".rlhf/feedback-log.jsonl", ".claude/feedback-loop/feedback-log.jsonl"}

// Entry is a lesson as a legacy file holds it. What the file does not say is zero.
type Entry struct {
	lesson.Draft
	lesson.Labels
	Type   lesson.Type
	Signal lesson.Signal
	// Worded marks text that a person wrote as advice. Other text is raw
	// feedback, which may be noise.
	Worded bool
	// Heading is that of a hand-written entry.
	Heading string
	// Seeded marks a cell that was cut from a section of the Markdown file.
	Seeded bool
	// Salience is a cell's, as of LastSeen.
	Salience            float64
	Evidence            int
	FirstSeen, LastSeen time.Time
	// Sources are the ids of the feedback behind it, which no log need hold.
	Sources []string
	// Raw is a cell's line, which the view will replace.
	Raw string
}

// Key identifies a wording, whatever its case, spacing and punctuation.
func Key(text string) string {
	if split := words.Split(text); len(split) > 0 {
		text = strings.Join(split, " ")
	}
	return digest(text, 8)
}

func digest(text string, size int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:size])
}

// ReadFile returns the text of a file, and nothing for one that does not exist.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	data = words.Decoded(data)
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data, nil
}

// known returns word as one of the values, or nothing.
func known[T ~string](values []T, word string) T {
	if value := T(strings.ToLower(strings.TrimSpace(word))); slices.Contains(values, value) {
		return value
	}
	return ""
}

func orEmpty(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

// The spellings of time that the old readers parse.
const (
	secondsLayout = "2006-01-02T15:04:05Z"
	millisLayout  = "2006-01-02T15:04:05.000Z"
)
