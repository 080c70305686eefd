package recall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/english/detect"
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
func Ask(text string) string {
	head := text[:min(len(text), maxScanned)]
	voice := cmp.Or(detect.Voice(text), head)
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
	var foreign, english, unknown int
	for _, word := range words.Split(text) {
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case words.Unspaced(first):
			foreign += (utf8.RuneCountInString(word) + 1) / 2
		case isForeignWord(word), strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }):
			foreign++
		case words.IsStop(word) && len(word) > 2:
			english++
		default:
			unknown++
		}
	}
	// Most words of any language in Latin script are on neither list.
	return 4*foreign > 6*english+unknown
}

// isForeignWord knows the commonest words of the main languages in Latin script.
func isForeignWord(word string) bool {
	switch word {
	case "le", "la", "les", "un", "une", "des", "du", "de", "et", "est", "que", "qui", "pas", "ne", "dans", "pour", "sur",
		"ce", "je", "tu", "il", "au", "avec", "merci", "mon", "moi", "vous", "el", "los", "las", "una", "para", "por",
		"con", "se", "es", "del", "como", "gracias", "hola", "uma", "em", "da", "obrigado", "der", "das", "und", "ist",
		"nicht", "ein", "eine", "einen", "zu", "den", "ich", "bitte", "wie", "danke", "mir", "auf", "che", "di", "della",
		"grazie", "het", "een", "niet", "jest", "nie", "jak", "bir", "yang", "tidak", "saya", "untuk":
		return true
	}
	return false
}
