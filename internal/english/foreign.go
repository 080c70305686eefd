package english

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/words"
)

// IsForeign reports whether a text is mostly not English. An English encoder
// puts all texts of another language close together, whatever they say.
func IsForeign(text string) bool { return countLanguages(text).mostlyForeign() }

// WrittenInAnotherLanguage is a stricter IsForeign, for judging the writer. A
// name, a quotation, code or one borrowed word says nothing about them.
func (m *Message) WrittenInAnotherLanguage() bool {
	// Two words, or more characters than one word of a script without spaces has.
	const leastWords, leastCharacters = 2, 7
	count := countLanguages(withoutNames(withoutQuoted(m.Voice().Text)))
	return count.mostlyForeign() && (count.foreign >= leastWords || count.characters >= leastCharacters)
}

// languageCount sorts a text's words. Scripts without spaces count in characters, and in pairs of them.
type languageCount struct{ foreign, native, unknown, pairs, characters int }

func countLanguages(text string) (count languageCount) {
	for _, word := range words.Split(text) {
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case words.Unspaced(first):
			count.pairs += (utf8.RuneCountInString(word) + 1) / 2
			count.characters += utf8.RuneCountInString(word)
		case Foreign.Holds(word), strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }):
			count.foreign++
		case words.IsStop(word) && len(word) > 2:
			count.native++
		default:
			count.unknown++
		}
	}
	return count
}

// mostlyForeign allows for most words of any language in Latin script being on neither list.
func (c languageCount) mostlyForeign() bool {
	return 4*(c.foreign+c.pairs) > 6*c.native+c.unknown
}

// withoutQuoted drops inline code and whatever is between double quotes.
func withoutQuoted(text string) string {
	var closer rune
	return strings.Map(func(r rune) rune {
		switch {
		case closer != 0:
			if r == closer || r == '\n' {
				closer = 0
			}
		case r == '`', r == '"':
			closer = r
		case r == '“':
			closer = '”'
		default:
			return r
		}
		return ' '
	}, text)
}

// withoutNames drops paths, options and, after the first word, capitalised ones.
func withoutNames(text string) string {
	fields := strings.Fields(text)
	rest := slices.DeleteFunc(fields[min(1, len(fields)):], func(field string) bool {
		first, _ := utf8.DecodeRuneInString(field)
		isName := unicode.IsUpper(first) || first == '-' || strings.ContainsAny(field, `/\_=`)
		return isName && !strings.ContainsFunc(field, words.Unspaced)
	})
	return strings.Join(fields[:min(1, len(fields))+len(rest)], " ")
}
