// Package backup is the format of `rlhf export jsonl`: a header, the lines of
// a store's three logs, and an end marker that counts them.
package backup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Version is that of the backup's own lines; each record has its own.
const Version = 1

const formatName = "rlhf-backup"

// Log names one of a store's logs.
type Log string

// The logs.
const (
	Journal  Log = "journal"
	Feedback Log = "feedback"
	Activity Log = "activity"
)

// Counts are numbers of lines, by log.
type Counts map[Log]int

// ErrNewer reports a backup that a later release made.
var ErrNewer = errors.New("the backup is in a newer format than this rlhf reads; upgrade rlhf")

// Writer writes a backup.
type Writer struct {
	out    io.Writer
	line   []byte
	Counts Counts
	// TooLong counts the lines past the limit, which a note stands in for.
	TooLong int
}

// NewWriter writes the header.
func NewWriter(out io.Writer, now time.Time) (*Writer, error) {
	_, err := fmt.Fprintf(out, `{"format":%q,"v":%d,"at":%q}`+"\n", formatName, Version, now.Format(time.RFC3339))
	return &Writer{out: out, Counts: Counts{Journal: 0, Feedback: 0, Activity: 0}}, err
}

// Add writes one line of a log, redacted. A blank one is left out.
func (w *Writer) Add(log Log, line jsonl.Line) error {
	text := Redact(log, line.Bytes)
	if len(text) == 0 && !line.TooLong {
		return nil
	}
	if isObject(text) {
		w.line = fmt.Appendf(w.line[:0], `{"log":%q,"record":%s}`+"\n", log, text)
	} else {
		w.line = fmt.Appendf(w.line[:0], `{"log":%q,"damaged":%s}`+"\n", log, quote(string(text)))
	}
	if line.TooLong || len(w.line) > lesson.MaxLineBytes {
		w.TooLong++
		w.line = fmt.Appendf(w.line[:0], `{"log":%q,"damaged":"(a line of %d bytes)"}`+"\n", log, line.End-line.Start)
	}
	w.Counts[log]++
	_, err := w.out.Write(w.line)
	return err
}

// Close writes the end marker.
func (w *Writer) Close() error {
	return json.NewEncoder(w.out).Encode(map[string]Counts{"end": w.Counts})
}

func isObject(text []byte) bool { return len(text) > 0 && text[0] == '{' && json.Valid(text) }

func quote(text string) []byte {
	line, _ := jsonl.Encode(text) // every string encodes
	return line[:len(line)-1]
}
