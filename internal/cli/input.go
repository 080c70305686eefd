package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/words"
)

// stdin returns the input, and tells a person at a terminal what is awaited.
func (a *runner) stdin(what string) io.Reader {
	if isTerminal(a.In) {
		end := "Ctrl-D"
		if runtime.GOOS == "windows" {
			end = "Ctrl-Z and Enter"
		}
		a.say("reading %s from the terminal; end with %s", what, end)
	}
	return a.In
}

// textLine is one JSON line with a "text" field.
type textLine struct {
	number int
	blank  bool
	fields gjson.Result
	text   string
	// err is what is wrong with this line alone.
	err error
}

// eachTextLine visits every line of r, blank and bad ones too.
func eachTextLine(r io.Reader, visit func(textLine) error) error {
	number := 0
	for raw, err := range jsonl.Lines(words.Decode(r)) {
		if err != nil {
			return fmt.Errorf("read stdin: %w", err)
		}
		number++
		line := parseTextLine(raw)
		line.number = number
		if err := visit(line); err != nil {
			return err
		}
	}
	return nil
}

func parseTextLine(raw jsonl.Line) textLine {
	if raw.TooLong {
		return textLine{err: jsonl.ErrTooLong}
	}
	// Files that were joined with cat have a byte order mark at each seam.
	data := bytes.TrimSpace(bytes.TrimPrefix(raw.Bytes, []byte("\uFEFF")))
	if len(data) == 0 {
		return textLine{blank: true}
	}
	if data[0] != '{' || !json.Valid(data) {
		return textLine{err: errors.New(`not a JSON object; each line must be like {"text":"Never use yarn"}`)}
	}
	fields := gjson.ParseBytes(data)
	text := fields.Get("text")
	if text.Type != gjson.String {
		return textLine{fields: fields, err: errors.New(`"text" is missing, or is not a string`)}
	}
	return textLine{fields: fields, text: text.Str}
}
