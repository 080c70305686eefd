package backup

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

var errCut = errors.New("the backup has no end marker, so it was cut short; copy or export it again")

// Read visits each line of the logs in a backup. Only a nil result shows that
// the backup was whole, so read it once before acting on it.
func Read(r io.Reader, visit func(log Log, line []byte) error) error {
	state, number := reading{counts: Counts{}}, 0
	for line, err := range jsonl.Lines(words.Decode(r)) {
		if err != nil {
			return err
		}
		number++
		log, text, err := state.next(line)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if log == "" {
			continue
		}
		if err := visit(log, text); err != nil {
			return err
		}
	}
	if !state.ended {
		return errCut
	}
	return nil
}

// Resembles reports whether the start of a file is JSON or has a backup's
// header, so that a mangled backup is refused and not read as something else.
func Resembles(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(start, "[ \t\r\n"), []byte("{")) || bytes.Contains(start[:min(len(start), 1024)], quote(formatName))
}

type reading struct {
	begun, ended bool
	counts       Counts
}

// next checks a line, and returns no log for one that only frames the others.
func (r *reading) next(line jsonl.Line) (Log, []byte, error) {
	text := jsonl.Trim(line.Bytes)
	switch {
	case line.TooLong:
		return "", nil, jsonl.ErrTooLong
	case len(text) == 0:
		return "", nil, nil
	case r.ended:
		return "", nil, errors.New("there is more after the backup's end marker; import one backup at a time")
	case !r.begun:
		r.begun = true
		return "", nil, checkHeader(text)
	case !isObject(text) && !line.Whole:
		return "", nil, errCut
	case !isObject(text):
		return "", nil, errors.New("not a JSON object, so the backup is damaged; copy or export it again")
	}
	fields := gjson.ParseBytes(text)
	if log := Log(fields.Get("log").Str); log == Journal || log == Feedback || log == Activity {
		r.counts[log]++
		content, err := contentOf(fields)
		return log, content, err
	}
	r.ended = true
	return "", nil, r.checkEnd(fields.Get("end"))
}

func checkHeader(text []byte) error {
	switch header := gjson.ParseBytes(text); {
	case !isObject(text) || header.Get("format").Str != formatName:
		return errors.New("not the header of a backup from `rlhf export jsonl`\nfor JSON lines of feedback use `rlhf ingest`, and of lessons `rlhf learn -`")
	case header.Get("v").Int() > Version:
		return ErrNewer
	}
	return nil
}

func contentOf(fields gjson.Result) ([]byte, error) {
	if object := fields.Get("record"); object.IsObject() {
		if object.Get("v").Num > lesson.FormatVersion {
			return nil, ErrNewer
		}
		return []byte(object.Raw), nil
	}
	damaged := fields.Get("damaged").Str
	if damaged == "" || strings.Contains(damaged, "\n") {
		return nil, errors.New(`neither a "record" nor one "damaged" line; copy or export the backup again`)
	}
	if record.Decode([]byte(damaged)).Newer {
		return nil, ErrNewer
	}
	return []byte(damaged), nil
}

func (r *reading) checkEnd(end gjson.Result) error {
	if !end.IsObject() {
		return errors.New("neither a line of a log nor the end marker; copy or export the backup again")
	}
	for _, log := range []Log{Journal, Feedback, Activity} {
		if want := int(end.Get(string(log)).Int()); want != r.counts[log] {
			return fmt.Errorf("the backup should have %d %s lines, and has %d; copy or export it again", want, log, r.counts[log])
		}
	}
	return nil
}
