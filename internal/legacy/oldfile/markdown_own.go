package oldfile

import (
	"bytes"
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Shown is a lesson as the Markdown file shows it.
type Shown struct {
	severity lesson.Severity
	lines    []string
}

// Show words a lesson for the Markdown file.
func Show(l lesson.Lesson) Shown { return Shown{shownSeverity(l), marked(entryLines(l)...)} }

// ParseOwnMarkdown is ParseMarkdown for a file that is exactly as Render made
// it. It finds no Entries, and gives the block's lessons by id, to be shown again.
func ParseOwnMarkdown(data []byte) (Markdown, map[string]Shown) {
	lines := linesOf(data)
	start, end := slices.Index(lines, blockStart), slices.Index(lines, blockEnd)
	if start < 0 || end < start {
		return ParseMarkdown(data, NewStock(nil)), nil
	}
	shown := make(map[string]Shown, MarkdownLimit)
	var severity lesson.Severity
	var id string
	for i := start + 1; i < end; i++ {
		switch line := lines[i]; {
		case strings.HasPrefix(line, markerStart):
			if id != "" {
				shown[id] = Shown{severity, lines[start:i]}
			}
			start, id = i, ""
		case strings.HasPrefix(line, "## "):
			severity = priority(line)
		case strings.HasPrefix(line, domainLabel) && strings.Count(line, idLabel) == 1:
			_, id, _ = strings.Cut(strings.TrimSuffix(line, "*"), idLabel)
		}
	}
	before := lines[:slices.Index(lines, blockStart)]
	return Markdown{before: trimBlank(before), after: trimBlank(lines[end+1:]), crlf: bytes.Contains(data, []byte("\r\n"))}, shown
}
