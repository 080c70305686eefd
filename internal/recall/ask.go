package recall

import (
	"cmp"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/store/search"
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
