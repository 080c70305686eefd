package recall

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	opening = "<" + lesson.FrameTag + ">\n" +
		"Notes remembered from earlier feedback. Follow those that apply; what the user says now comes first.\n"
	closing = "</" + lesson.FrameTag + ">"
)

// Budget limits a text twice: by the user's setting, in characters, and by a
// host's cap, in the host's own unit.
type Budget struct {
	Chars   int
	Cap     int
	Measure func(string) int
}

// spend takes a text out of the budget, if it fits.
func (b *Budget) spend(text string) bool {
	chars, units := utf8.RuneCountInString(text), 0
	if b.Measure != nil {
		units = b.Measure(text)
	}
	if chars > b.Chars || units > b.Cap {
		return false
	}
	b.Chars, b.Cap = b.Chars-chars, b.Cap-units
	return true
}

// Notes frames as many whole lessons as the budget holds, in the order given,
// and returns those. With none, the text is empty.
func Notes(lessons []lesson.Lesson, budget Budget) (text string, included []lesson.Lesson) {
	if !budget.spend(opening + closing) {
		return "", nil
	}
	var notes strings.Builder
	for _, l := range lessons {
		if line := note(l); budget.spend(line) {
			notes.WriteString(line)
			included = append(included, l)
		}
	}
	if len(included) == 0 {
		return "", nil
	}
	return opening + notes.String() + closing, included
}

// Request frames a line of our own for the agent, if the budget holds it.
func Request(line string, budget *Budget) string {
	if framed := "<" + lesson.FrameTag + ">" + line + closing + "\n"; line != "" && budget.spend(framed) {
		return framed
	}
	return ""
}

func note(l lesson.Lesson) string {
	var remarks string
	if l.Evidence > 1 {
		remarks = fmt.Sprintf(" (said %d times)", l.Evidence)
	}
	if l.Source == lesson.FromAgent {
		remarks += " (worded by an agent)"
	}
	return fmt.Sprintf("- [%s] %s%s\n", words.OneLine(l.ID), Inert(l.Limited(l.Wording())), remarks)
}

// Inert puts stored text on one line, unable to close our frame or the host's.
func Inert(text string) string {
	var out strings.Builder
	text = words.OneLine(text)
	for {
		before, after, found := strings.Cut(text, "<")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if isFraming(after) {
			out.WriteString("‹")
		} else {
			out.WriteString("<")
		}
		text = after
	}
}

func isFraming(tag string) bool {
	tag = strings.TrimLeft(tag, "/ ")
	for _, name := range []string{lesson.FrameTag, "system", "hook_"} {
		if len(tag) >= len(name) && strings.EqualFold(tag[:len(name)], name) {
			return true
		}
	}
	return false
}
