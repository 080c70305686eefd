package rulesfile

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"rlhf/internal/words"
)

const byteOrderMark = "\uFEFF"

// document is a Markdown file's bytes, which are spliced and never re-encoded.
type document struct {
	text string
	// The block runs from start to end, which is before the last line's newline.
	// An end of 0 means that there is none.
	start, end int
	// openFence is the line of a code fence that is never closed, or 0.
	openFence     int
	importsAgents bool
}

func parse(text string) (document, error) {
	d := document{text: text}
	body := strings.TrimPrefix(text, byteOrderMark)
	offset, number, begun := len(text)-len(body), 0, 0
	var fence string
	for line := range lines(body) {
		number++
		switch {
		case d.openFence > 0:
			if bare := strings.Trim(line, " \t\r\n>"); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				d.openFence = 0
			}
		case isMarker(line, beginMark):
			if begun > 0 || d.end > 0 {
				return d, brokenMarker(number, "a second rlhf:begin marker")
			}
			d.start, begun = offset, number
		case isMarker(line, endMark):
			if begun == 0 {
				return d, brokenMarker(number, "an rlhf:end marker with no rlhf:begin of its own")
			}
			// Words after the marker are the user's.
			length := len(strings.TrimRight(line, "\r\n"))
			if at := strings.Index(line, "-->"); at >= 0 {
				length = at + len("-->")
			}
			d.end, begun = offset+length, 0
		case begun == 0:
			if fence = fenceOpenedBy(line); fence != "" {
				d.openFence = number
			}
			d.importsAgents = d.importsAgents || importsAgents(line)
		}
		offset += len(line)
	}
	if begun > 0 {
		return d, brokenMarker(begun, "an rlhf:begin marker with no rlhf:end")
	}
	return d, nil
}

// lines is strings.Lines, except that a lone CR ends a line too, as in Markdown.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := strings.IndexAny(text, "\r\n") + 1
			if end == 0 {
				end = len(text)
			} else if strings.HasPrefix(text[end-1:], "\r\n") {
				end++
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}

func brokenMarker(line int, what string) error {
	return fmt.Errorf("line %d has %s\nleave one pair of markers around the lessons, or delete the markers and the lessons, and try again", line, what)
}

// isCode reports a line that is indented as a code block.
func isCode(line string) bool {
	return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
}

func isMarker(line, mark string) bool {
	if !strings.Contains(line, "rlhf:") || isCode(line) {
		return false
	}
	rest, found := strings.CutPrefix(words.OneLine(line), mark)
	return found && (rest == "" || rest[0] == ' ' || rest[0] == '-')
}

// fenceOpenedBy also finds a fence in a list or a quotation.
func fenceOpenedBy(line string) string {
	line = strings.TrimLeft(line, " \t>-*+0123456789.)")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

func importsAgents(line string) bool {
	if !strings.Contains(line, agentsFile) || isCode(line) {
		return false
	}
	line, _, _ = strings.Cut(line, "<!--")
	for i, text := range strings.Split(line, "`") {
		if found := strings.Fields(text); i%2 == 0 && (slices.Contains(found, "@"+agentsFile) || slices.Contains(found, "@./"+agentsFile)) {
			return true
		}
	}
	return false
}

// newline is the line ending of the document's first line.
func (d document) newline() string {
	switch first, _, found := strings.Cut(d.text, "\n"); {
	case found && strings.HasSuffix(first, "\r"):
		return "\r\n"
	case !found && strings.Contains(first, "\r"):
		return "\r"
	}
	return "\n"
}

func isEmpty(text string) bool { return text == "" || text == byteOrderMark }

// with returns the text with the block in place of its own, or else at its end.
func (d document) with(block string) (string, error) {
	newline := d.newline()
	block = strings.ReplaceAll(block, "\n", newline)
	switch {
	case block == "":
		return d.without(), nil
	case words.OneLine(d.text[d.start:d.end]) == words.OneLine(block):
		return d.text, nil // An editor may have changed the white space.
	case d.end > 0:
		return d.text[:d.start] + block + d.text[d.end:], nil
	case d.openFence > 0:
		return "", fmt.Errorf("the code fence at line %d is never closed, and would hide the lessons\nclose it and try again", d.openFence)
	case isEmpty(d.text):
		return d.text + block + newline, nil
	case strings.HasSuffix(d.text, "\n"):
		return d.text + newline + block + newline, nil
	}
	// The file still has no final newline, which lets without restore it exactly.
	return d.text + newline + newline + block, nil
}

// without takes out the block, and the blank line that with put before it.
func (d document) without() string {
	if d.end == 0 {
		return d.text
	}
	before, after, newline := d.text[:d.start], d.text[d.end:], d.newline()
	if after == "" && strings.HasSuffix(before, newline+newline) {
		return strings.TrimSuffix(before, newline+newline)
	}
	after = strings.TrimPrefix(after, newline)
	if (after == "" || strings.HasPrefix(after, newline)) && strings.HasSuffix(before, "\n"+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}
