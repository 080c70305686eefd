package oldfile

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// standard forgives what a person who edits JSON leaves in it: comments and trailing commas.
func standard(data []byte) (_ []byte, ok bool) {
	if json.Valid(data) {
		return data, true
	}
	data, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	return data, err == nil
}

// jsonLines returns a file of JSON lines with one value on each, though it was
// saved as an array or with indents. What is not JSON comes as it is.
func jsonLines(data []byte) (lines [][]byte) {
	data = bytes.TrimSpace(data)
	if bytes.HasPrefix(data, []byte("[")) {
		if whole, ok := standard(data); ok {
			data = bytes.TrimSpace(whole)
		}
	}
	for ; len(data) > 0; data = bytes.TrimSpace(data) {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		if line = bytes.TrimSpace(line); line[0] == '{' && json.Valid(line) {
			lines, data = append(lines, line), rest
			continue
		}
		var value json.RawMessage
		decoder := json.NewDecoder(bytes.NewReader(data))
		if line[0] != '[' && string(line) != "{" || decoder.Decode(&value) != nil || len(gjson.ParseBytes(value).Array()) == 0 {
			if mended, ok := standard(bytes.TrimSuffix(line, []byte(","))); ok && line[0] == '{' {
				line = bytes.TrimSpace(mended)
			}
			lines, data = append(lines, line), rest
			continue
		}
		for _, item := range gjson.ParseBytes(value).Array() {
			var compact bytes.Buffer
			_ = json.Compact(&compact, []byte(item.Raw)) // it was decoded, so it is valid
			lines = append(lines, compact.Bytes())
		}
		data = data[decoder.InputOffset():]
	}
	return lines
}

// Unreadable counts the lines of a log or a cell file that are not JSON.
func Unreadable(data []byte) int {
	return len(slices.DeleteFunc(jsonLines(data), json.Valid))
}
