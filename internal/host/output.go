package host

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An error is told at the start of a tool's output or, more often, at its end.
const (
	outputHead = 4 << 10
	outputTail = 12 << 10
	outputCut  = "\n…\n"
	// MaxOutputBytes bounds an Event's Output.
	MaxOutputBytes = outputHead + len(outputCut) + outputTail
)

// Excerpt prepares an Event's Output. Of a long text it keeps the head and the tail.
func Excerpt(text string) string {
	if text = strings.TrimSpace(text); len(text) <= MaxOutputBytes {
		return text
	}
	end, start := outputHead, len(text)-outputTail
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[:end] + outputCut + text[start:]
}

// UTF16Length counts as JavaScript does, where an emoji is two characters.
func UTF16Length(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
