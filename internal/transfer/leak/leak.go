// Package leak finds the secrets in stored files, and removes them with each file's format intact.
package leak

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"rlhf/internal/jsonl"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/transfer/backup"
	"rlhf/internal/words"
)

// File is a file to search.
type File struct {
	Path string `json:"path"`
	// Part, if set, locates all that is rlhf's in the file's text.
	Part func(text string) (from, to int) `json:"-"`
}

// Leak is a file's lines that hold a secret.
type Leak struct {
	File
	Lines []int `json:"lines"`
}

// String names the file and its first lines.
func (l Leak) String() string {
	const maxListed = 20
	var numbers []string
	for _, line := range l.Lines[:min(len(l.Lines), maxListed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	text := l.Path + ":" + strings.Join(numbers, ", ")
	if more := len(l.Lines) - maxListed; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// JournalLine removes the secrets from a line of a journal, or from any other JSON.
func JournalLine(line []byte) []byte { return backup.WithoutSecrets(backup.Journal, line) }

// FeedbackLine removes the secrets from a feedback record, which keeps its id.
func FeedbackLine(line []byte) []byte { return backup.WithoutSecrets(backup.Feedback, line) }

// lineCleaner is nil for a file that is not a log.
func (f File) lineCleaner() func([]byte) []byte {
	switch name := filepath.Base(f.Path); {
	case f.Part != nil || !strings.Contains(name, ".jsonl") || f.isOneDocument():
		return nil
	case name == filepath.Base(store.FeedbackLog), name == filepath.Base(oldfile.PendingFile):
		return FeedbackLine
	}
	return JournalLine
}

// isOneDocument is true of a log that an editor has saved as UTF-16 or as an indented array.
func (f File) isOneDocument() bool {
	file, err := os.Open(f.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 2)
	_, _ = io.ReadFull(file, head) // a shorter file is neither
	return isUTF16(head) || string(head) == "[\n" || string(head) == "[\r"
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
}

// Find finds nothing in a file that is missing, or is a device or the like.
func (f File) Find() (Leak, error) {
	found := Leak{File: f}
	if info, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return found, nil
	}
	clean := f.lineCleaner()
	if clean == nil {
		before, after, err := f.cleaned()
		found.Lines = changedLines(before, after)
		return found, err
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return found, err
	}
	defer file.Close()
	number := 0
	for line, err := range jsonl.Lines(file) {
		if err != nil {
			return found, err
		}
		if number++; !line.TooLong && !bytes.Equal(clean(line.Bytes), line.Bytes) {
			found.Lines = append(found.Lines, number)
		}
	}
	return found, nil
}

// Remove replaces the file atomically.
func (f File) Remove() error {
	info, err := os.Stat(f.Path)
	if err != nil {
		return err
	}
	if clean := f.lineCleaner(); clean != nil {
		err = store.RewriteLines(f.Path, clean)
		// The date of a session's messages says when they expire.
		if filepath.Base(filepath.Dir(f.Path)) == "typed" {
			_ = os.Chtimes(f.Path, time.Time{}, info.ModTime()) // the session may have just ended
		}
		return err
	}
	before, after, err := f.cleaned()
	if err != nil || before == after {
		return err
	}
	if filepath.Base(f.Path) == oldfile.MarkdownFile {
		after = oldfile.RedactMarkdown(before, redact.Secrets)
	}
	return atomic.WriteFile(f.Path, strings.NewReader(after))
}

// cleaned returns a whole file's text, with its secrets and without.
func (f File) cleaned() (before, after string, err error) {
	data, err := os.ReadFile(f.Path)
	if err == nil && isUTF16(data) {
		data, err = io.ReadAll(words.Decode(bytes.NewReader(data)))
	}
	before = string(data)
	switch name := filepath.Base(f.Path); {
	case err != nil:
		return "", "", err
	case f.Part != nil:
		from, to := f.Part(before)
		return before, before[:from] + redact.Secrets(before[from:to]) + before[to:], nil
	case strings.Contains(name, ".toml"):
		return before, cleanTOML(before), nil
	case !strings.Contains(name, ".json"):
		return before, redact.Secrets(before), nil
	case json.Valid(jsonl.Trim(data)):
		document, kind := jsonl.Trim(data), backup.State
		if strings.Contains(name, ".jsonl") || filepath.Base(filepath.Dir(f.Path)) == oldfile.LessonsDir {
			kind = backup.Journal
		}
		return before, strings.Replace(before, string(document), string(backup.WithoutSecrets(kind, document)), 1), nil
	}
	return before, cleanQuoted(before, jsonStrings), nil
}

// changedLines numbers the lines of before that are not in after, where a
// private key's many lines have become one.
func changedLines(before, after string) (numbers []int) {
	if before == after {
		return nil
	}
	kept := map[string]int{}
	for line := range strings.Lines(after) {
		kept[line]++
	}
	number := 0
	for line := range strings.Lines(before) {
		number++
		if kept[line]--; kept[line] < 0 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
