package recall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/english"
	"rlhf/internal/store/search"
	"rlhf/internal/words"
)

const (
	// maxWords bounds the encoder's work.
	maxWords = 48
	// maxRunes does the same for scripts without spaces.
	maxRunes = 480
	// maxScanned bounds how much of a paste is read.
	maxScanned = 16 << 10
)

// Ask returns the part of a prompt to search by: a pasted log would drown the
// question. It is empty for a prompt with no subject, such as "go on".
func Ask(m *english.Message) string {
	head := m.Typed[:min(len(m.Typed), maxScanned)]
	voice := cmp.Or(m.Voice().Text, head)
	asked := string(search.Ends([]rune(strings.Join(search.Ends(strings.Fields(voice), maxWords), " ")), maxRunes))
	if isChatter(asked) || isVague(asked) {
		asked = ""
	}
	// What was cut may hold the very name that a lesson is about.
	lost := func(kind func(string) bool) func(string) bool {
		return func(name string) bool { return kind(name) && !strings.Contains(asked, name) }
	}
	names := slices.Concat(identifiers(voice, lost(isIdentifier)), identifiers(head, lost(isErrorCode)))
	for _, name := range names[:min(len(names), maxIdentifiers/2)] {
		if !strings.Contains(asked, name) {
			asked += " " + name
		}
	}
	return strings.TrimSpace(asked)
}

// requestBeside returns the first or the last line of a message, whichever
// reads more like a person's, if the rest of what is asked would outweigh it.
// Not every paste can be told by its shape, but people write above or below it.
func requestBeside(m *english.Message, asked string) string {
	lines := slices.DeleteFunc(strings.Split(m.Voice().Text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) < 2 {
		return ""
	}
	line := lines[0]
	if last := lines[len(lines)-1]; spokenWords(last) > spokenWords(line) {
		line = last
	}
	if line = Ask(english.ReadTyped(line)); spokenWords(line) < 3 || 4*len(line) > 3*len(asked) {
		return ""
	}
	return line
}

// spokenWords counts a line's plain words, less those with digits or symbols in them.
func spokenWords(line string) (count int) {
	for field := range strings.FieldsSeq(line) {
		word := strings.Trim(field, ".,?!")
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case words.Unspaced(first):
			count += utf8.RuneCountInString(word) / 2
		case strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '’' }):
			count--
		default:
			count++
		}
	}
	return count
}
