package cue

import (
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

const (
	// outputEnd is how much is read at each end of a long output.
	outputEnd = 32 << 10
	// maxShown is how much of the files that a call shows is searched for an error's text.
	maxShown = 1 << 20
)

// complaints returns the part of an output that may report an error. What a
// call merely shows, such as a source file or a diff, does not.
func (c *Call) complaints(output string, failed bool) string {
	if len(output) > 2*outputEnd {
		output = output[:outputEnd] + "\n" + output[len(output)-outputEnd:]
	}
	runs := innermost(c.action.Runs())
	switch {
	case len(runs) == 0 && failed, slices.ContainsFunc(runs, func(run shell.Run) bool { return !onlyShows(run) }):
		return output
	case len(c.seen) > 0 && !slices.ContainsFunc(c.seen, func(s guard.Seen) bool { return !isLog(s) }):
		return output
	}
	var own strings.Builder
	for line := range strings.Lines(output) {
		speaker, _, _ := strings.Cut(line, ": ")
		if slices.ContainsFunc(runs, func(run shell.Run) bool { return speaker == run.Program || run.Program == "git" && speaker == "fatal" }) {
			own.WriteString(line)
		}
	}
	return own.String()
}

func isLog(s guard.Seen) bool { return path.Ext(s.Name()) == ".log" }

// merelyShown reports whether a call that does other things too has printed an
// error's text only by quoting it, searching for it or showing a file that holds it.
func (c *Call) merelyShown(pieces [][]string, times int) bool {
	runs := c.action.Runs()
	for i, run := range runs {
		isFilter := i > 0 && slices.ContainsFunc(runs[:i], func(source shell.Run) bool { return !onlyShows(source) && source.Feeds(run.Program) })
		repeats := onlyShows(run) && !isFilter || run.Program == "git" && run.Sub() == "commit"
		if repeats && occurrences(wordsOf(strings.Join(run.Args, " ")), pieces) > 0 {
			return true
		}
	}
	// A failed edit quotes the text that it could not find.
	for _, write := range c.action.Writes() {
		times -= occurrences(wordsOf(write.Removed), pieces)
	}
	left := int64(maxShown)
	for _, s := range c.seen {
		captured := slices.ContainsFunc(c.seen, func(other guard.Seen) bool { return other.Path() == s.Path() && other.Access() != lesson.Read })
		if !captured && !isLog(s) && left > 0 {
			text := readStart(s.Path(), left)
			left, times = left-int64(len(text)), times-occurrences(wordsOf(text), pieces)
		}
	}
	return times <= 0
}

// readStart returns nothing for what is not a plain, readable file.
func readStart(name string, most int64) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, most))
	return string(text)
}

// withoutColour drops a terminal's control sequences, which may split a word.
func withoutColour(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		if !found && plain.Len() == 0 {
			return text
		}
		plain.WriteString(before)
		end := strings.IndexFunc(after, func(r rune) bool { return r >= '@' && r <= '~' })
		if end < 0 {
			return plain.String()
		}
		text = after[end+1:]
	}
}
