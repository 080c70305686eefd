// Package words turns text into the units that search and matching work on.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Fold makes text comparable: compatibility forms, lower case, plain apostrophes.
func Fold(text string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), "’", "'")
}

// Split returns the folded words of text, in order.
func Split(text string) (found []string) {
	for text = Fold(text); text != ""; {
		token, kind := First(text)
		if text = text[len(token):]; kind >= Word {
			found = append(found, token)
		}
	}
	return found
}

// Stem returns the English stem of a folded word.
func Stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Terms returns what text is searched by: the stems of its telling words, and
// each pair of neighbouring characters in scripts without spaces.
func Terms(text string) []string {
	var terms []string
	for _, word := range Split(text) {
		first, size := utf8.DecodeRuneInString(word)
		switch {
		case Unspaced(first):
			terms = appendPairs(terms, []rune(word))
		case IsStop(word), size == len(word) && !unicode.IsDigit(first), len(word) > maxTermBytes:
		default:
			terms = append(terms, Stem(word))
		}
	}
	return terms
}

const maxTermBytes = 80

func appendPairs(terms []string, run []rune) []string {
	if len(run) == 1 && !unicode.Is(unicode.Hiragana, run[0]) {
		return append(terms, string(run))
	}
	for i := 1; i < len(run); i++ {
		terms = append(terms, string(run[i-1:i+1]))
	}
	return terms
}

// Among reports whether a word is in a list that white space divides.
func Among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
