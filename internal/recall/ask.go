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

// isForeign reports whether a text is mostly not English. An English encoder
// puts all texts of another language close together, whatever they say.
func isForeign(text string) bool {
	var foreign, native, unknown int
	for _, word := range words.Split(text) {
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case words.Unspaced(first):
			foreign += (utf8.RuneCountInString(word) + 1) / 2
		case english.Foreign.Holds(word), strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }):
			foreign++
		case words.IsStop(word) && len(word) > 2:
			native++
		default:
			unknown++
		}
	}
	// Most words of any language in Latin script are on neither list.
	return 4*foreign > 6*native+unknown
}
