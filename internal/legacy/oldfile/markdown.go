package oldfile

import (
	"bytes"
	"slices"
	"strings"
)

// Markdown is lessons-learned.md without its generated parts.
type Markdown struct {
	// Entries are the lessons in the file, other than those of our own block.
	Entries []Entry
	// before and after are the lines around the place of our block.
	before, after []string
	crlf          bool
}

// ParseMarkdown reads a hand-written file, a generated one, or a mixture.
func ParseMarkdown(data []byte, stock Stock) Markdown {
	m := Markdown{crlf: bytes.Contains(data, []byte("\r\n"))}
	m.before, m.after = withoutBlock(linesOf(data))
	if start := slices.IndexFunc(m.before, isGeneratedNotice); start >= 0 && hasGeneratedLayout(m.before[start:]) {
		var written []string
		m.Entries, written = parseGenerated(m.before[start+1:], stock)
		m.before, m.after = m.before[:start], slices.Concat(written, []string{""}, m.after)
	}
	m.before, m.after = trimBlank(m.before), trimBlank(m.after)
	m.Entries = slices.Concat(m.Entries, parseWritten(m.before, stock), parseWritten(m.after, stock))
	return m
}

func linesOf(data []byte) []string {
	lines := make([]string, 0, bytes.Count(data, []byte("\n"))+1)
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// withoutBlock removes the lines that we wrote. Whatever a person added or
// changed among them moves to just after the block.
func withoutBlock(lines []string) (before, after []string) {
	first := slices.IndexFunc(lines, isMarker)
	if first < 0 {
		return lines, nil
	}
	ours := map[string]int{}
	var written keeper
	for _, line := range lines[first:] {
		sum := checksum(line)
		switch {
		case isMarker(line):
			clear(ours)
			for _, listed := range strings.Fields(line) {
				ours[listed]++
			}
			written.skip()
		case ours[sum] > 0:
			ours[sum]--
			written.skip()
		default:
			written.keep(line)
		}
	}
	return lines[:first], written.lines
}

func isMarker(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, markerStart) && strings.Index(line, "-->") == len(line)-len("-->")
}

// keeper collects a person's lines from among generated ones, without the
// blank lines that only set the generated ones apart.
type keeper struct {
	lines   []string
	skipped bool
}

func (k *keeper) skip() { k.skipped = true }

func (k *keeper) keep(line string) {
	if k.skipped {
		if isBlank(line) {
			return
		}
		k.lines, k.skipped = append(trimBlank(k.lines), ""), false
	}
	k.lines = append(k.lines, line)
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func trimBlank(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// fence follows the code fences of a text, line by line.
type fence struct{ opener string }

// covers reports whether the next line is a fence or lies inside one.
func (f *fence) covers(line string) bool {
	line = strings.TrimSpace(line)
	if f.opener != "" {
		if strings.HasPrefix(line, f.opener) && strings.Trim(line, f.opener[:1]) == "" {
			f.opener = ""
		}
		return true
	}
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			f.opener = line[:len(line)-len(info)]
		}
	}
	return f.opener != ""
}

// heading returns the level and text of a heading, or level 0.
func heading(line string) (level int, text string) {
	rest := strings.TrimLeft(line, "#")
	if len(rest) == len(line) || strings.TrimLeft(rest, " \t\u00a0") == rest {
		return 0, ""
	}
	return len(line) - len(rest), strings.TrimSpace(rest)
}

func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.Trim(line, "-*_= ") == ""
}
