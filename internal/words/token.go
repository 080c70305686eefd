package words

import (
	"unicode"
	"unicode/utf8"
)

// Kind is what a token is made of.
type Kind int

// The kinds of token. The last two are words.
const (
	// Space and Sign are one character each.
	Space Kind = iota
	Sign
	// Word is letters and digits, and any apostrophe between them.
	Word
	// Run is a stretch of a script that is written without spaces.
	Run
)

// First returns the token with which text begins. It is the one tokenizer:
// search terms, phrases and written words all put its tokens together. A change
// to it calls for a new index and for training the detector again.
func First(text string) (token string, kind Kind) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case text == "", unicode.IsSpace(first):
		return text[:size], Space
	case !isWordRune(first):
		return text[:size], Sign
	}
	if kind = Word; Unspaced(first) {
		kind = Run
	}
	for i, r := range text {
		inWord := isWordRune(r) || r == '\'' && startsWithLetter(text[i+1:])
		if inRun := Unspaced(r) || kind == Run && unicode.IsMark(r); !inWord || inRun != (kind == Run) {
			return text[:i], kind
		}
	}
	return text, kind
}

// Unspaced reports whether r belongs to a script whose words cannot be found
// by splitting at spaces.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}
