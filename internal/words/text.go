package words

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads r as text: UTF-8, or what its byte order mark says.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(textunicode.UTF8.NewDecoder()))
}

// ReadAll returns up to limit bytes of what Decode gives. Plain UTF-8, which
// is nearly all that there is, takes no decoder and no buffers.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, limit))
	if err != nil || utf8.Valid(raw) && !bytes.HasPrefix(raw, []byte("\uFEFF")) {
		return raw, err
	}
	if int64(len(raw)) < limit {
		r = bytes.NewReader(nil) // it has ended
	}
	return io.ReadAll(io.LimitReader(Decode(io.MultiReader(bytes.NewReader(raw), r)), limit))
}

// OneLine collapses white space, and drops the control characters that could
// drive a terminal.
func OneLine(text string) string {
	if isPlainLine(text) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// isPlainLine reports whether text is printable ASCII words with single spaces between them.
func isPlainLine(text string) bool {
	last := byte(' ')
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == ' ' && last == ' ' {
			return false
		}
		last = b
	}
	return last != ' '
}

// Clip shortens text to at most limit characters, at a word's end where one
// is near, and marks the cut with an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	const nearby = 24
	if space := strings.LastIndexAny(text[:end+1], " \n"); space > 0 && end-space < nearby {
		end = space
	}
	return text[:end] + "…"
}

// Tail keeps the last limit characters of text, and marks the cut.
func Tail(text string, limit int) string {
	start := len(text)
	for n := 0; n < limit && start > 0; n++ {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	if start == 0 {
		return text
	}
	return "…" + text[start:]
}

// Decoded is Decode for bytes that are already in memory.
func Decoded(data []byte) []byte {
	text, _ := io.ReadAll(Decode(bytes.NewReader(data))) // memory cannot fail to be read
	return text
}
