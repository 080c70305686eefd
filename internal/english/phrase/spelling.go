package phrase

import (
	"strings"
	"unicode/utf8"
)

// spelledOut expands the short forms that the detector was trained to see expanded.
func spelledOut(word string) string {
	switch word {
	case "u":
		return "you"
	case "ur":
		return "your"
	case "pls", "plz":
		return "please"
	case "thx", "ty", "thanx":
		return "thanks"
	}
	return word
}

// Mended returns the word that marks a rule, if word is one of the usual slips for it.
//
//nolint:misspell // The slips are what it looks for.
func Mended(word string) (string, bool) {
	switch word {
	case "alwyas", "allways", "alway", "alwasy", "alwys", "alawys", "aways":
		return "always", true
	case "nevr", "nver", "nvr", "neevr", "nevre", "nerver":
		return "never", true
	case "remeber", "rember", "remmeber", "remebmer", "rememeber":
		return "remember", true
	case "dnt", "dno't", "donot", "do'nt", "dont't", "dotn", "dnot":
		return "don't", true
	case "befor", "beofre", "b4":
		return "before", true
	}
	return word, false
}

// The grammar's own words, which are recognised through one slip of the finger.
const keywords List = "never|always|instead|before|without|commit|committing|anything|running|pushing|directly|manually|install|modify|please"

func respelled(word string) string {
	if mended, ok := Mended(word); ok {
		return strings.ReplaceAll(mended, "'", "")
	}
	switch word {
	case "w/o":
		return "without"
	case "w/":
		return "with"
	case "teh": //nolint:misspell // A typo to recognise.
		return "the"
	case "uise", "ues": //nolint:misspell // A typo to recognise.
		return "use"
	case "&", "+", "&&":
		return "and"
	case "/":
		return "or"
	}
	if len(word) >= 5 && utf8.RuneCountInString(word) == len(word) {
		for keyword := range keywords.All {
			if word[0] == keyword[0] && isSlip(word, keyword) {
				return keyword
			}
		}
	}
	return spelledOut(word)
}

// isSlip reports whether word is keyword less a letter, or with two swapped.
func isSlip(word, keyword string) bool {
	i := 0
	for i < len(word) && i < len(keyword) && word[i] == keyword[i] {
		i++
	}
	if len(word)+1 == len(keyword) {
		return word[i:] == keyword[i+1:]
	}
	return len(word) == len(keyword) && i+1 < len(word) && word[i] == keyword[i+1] && word[i+1] == keyword[i] && word[i+2:] == keyword[i+2:]
}
