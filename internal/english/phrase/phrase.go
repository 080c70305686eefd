// Package phrase finds listed phrases in text. Its lists are constants, so a
// cold process has nothing to compile or build before it can match.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/words"
)

// List is folded phrases separated by "|". A phrase matches whole words,
// except in scripts without spaces and where it ends in "*". In a phrase ","
// stands for a clause's edge, "^" and "$" for the text's, and "_" for inline code.
type List string

// All yields each phrase of the list.
func (l List) All(yield func(string) bool) {
	rest := string(l)
	for end := strings.IndexByte(rest, '|'); end >= 0; end = strings.IndexByte(rest, '|') {
		if !yield(rest[:end]) {
			return
		}
		rest = rest[end+1:]
	}
	yield(rest)
}

// Holds reports whether word is one of the list's phrases.
func (l List) Holds(word string) bool {
	for rest := string(l); word != ""; {
		i := strings.Index(rest, word)
		if i < 0 {
			break
		}
		start := len(l) - len(rest) + i
		if end := start + len(word); (start == 0 || l[start-1] == '|') && (end == len(l) || l[end] == '|') {
			return true
		}
		rest = rest[i+1:]
	}
	return false
}

// Text is text prepared for matching, such as " ^ , no , use pnpm , $ ".
type Text string

// Read prepares s. Apostrophes are dropped, so that "don't" and "dont" are one
// word, and a path or an identifier stays one word.
func Read(s string) Text {
	s = words.Fold(s)
	tokens := append(make([]string, 0, len(s)/4+4), "^", ",")
	for i := 0; i < len(s); {
		token, size := next(s, i)
		if token != "" && (token != "," || tokens[len(tokens)-1] != ",") {
			tokens = append(tokens, token)
		}
		i += size
	}
	if tokens[len(tokens)-1] != "," {
		tokens = append(tokens, ",")
	}
	return Text(" " + strings.Join(tokens, " ") + " $ ")
}

func next(s string, at int) (token string, size int) {
	r, size := utf8.DecodeRuneInString(s[at:])
	rest := s[at+size:]
	switch {
	case isLetter(r):
		size = wordLength(s[at:], words.Unspaced(r))
		return spelledOut(strings.ReplaceAll(s[at:at+size], "'", "")), size
	case r == '`' && strings.Contains(rest, "`"):
		return "_", strings.IndexByte(rest, '`') + 2
	case r == '.' && rest != "" && rest[0] >= 'a' && rest[0] <= 'z' && (at == 0 || s[at-1] == ' '):
		return "", size
	case strings.ContainsRune(",.;:!?\n—–。、¿¡", r), r == '-' && at > 0 && s[at-1] == ' ' && strings.HasPrefix(rest, " "):
		return ",", size
	}
	return "", size
}

func wordLength(s string, unspaced bool) int {
	for i, r := range s {
		if isLetter(r) && words.Unspaced(r) == unspaced {
			continue
		}
		after, _ := utf8.DecodeRuneInString(s[i+1:])
		if unspaced || !strings.ContainsRune("'._/-", r) || !isLetter(after) || words.Unspaced(after) {
			return i
		}
	}
	return len(s)
}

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

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Has reports whether any phrase of l is in t.
func (t Text) Has(l List) bool {
	var seen trigrams
	seen.add(t)
	for p := range l.All {
		if seen.admit(p) && t.index(p) >= 0 {
			return true
		}
	}
	return false
}

// Without returns t with a mark in place of each phrase of l.
func (t Text) Without(l List) Text {
	var seen trigrams
	seen.add(t)
	for p := range l.All {
		if !seen.admit(p) {
			continue
		}
		for i := t.index(p); i >= 0; i = t.index(p) {
			t = t[:i] + "~" + t[i+len(strings.TrimSuffix(p, "*")):]
		}
	}
	return t
}

// Opens reports whether t begins with a phrase of l.
func (t Text) Opens(l List) bool {
	_, ok := t.After(l)
	return ok
}

// After returns the word that follows the phrase of l with which t begins.
// The word is "," at the end of a clause.
func (t Text) After(l List) (word string, ok bool) {
	const head = len(" ^ , ")
	for p := range l.All {
		if p[0] != t[head] {
			continue
		}
		stem := strings.TrimSuffix(p, "*")
		if strings.HasPrefix(string(t[head:]), stem) && t.bounded(p, head) {
			word, _, _ = strings.Cut(strings.TrimLeft(string(t[head+len(stem):]), " "), " ")
			return word, true
		}
	}
	return "", false
}

// Before returns t up to the first phrase of l, and whether there is one.
func (t Text) Before(l List) (Text, bool) {
	end := len(t)
	for p := range l.All {
		if i := t.index(p); i >= 0 {
			end = min(end, i)
		}
	}
	if end == len(t) {
		return t, false
	}
	return t[:end] + ", $ ", true
}

// Words returns t's words without the marks for edges.
func (t Text) Words() []string {
	return slices.DeleteFunc(strings.Fields(string(t)), func(w string) bool {
		return w == "," || w == "^" || w == "$" || w == "~"
	})
}

// Len is t's length in words; two characters of an unspaced script count as one.
func (t Text) Len() int {
	n := 0
	for _, w := range t.Words() {
		if r, _ := utf8.DecodeRuneInString(w); words.Unspaced(r) {
			n += (utf8.RuneCountInString(w) - 1) / 2
		}
		n++
	}
	return n
}

func (t Text) index(p string) int {
	stem := strings.TrimSuffix(p, "*")
	for from := 0; ; {
		i := strings.Index(string(t[from:]), stem)
		if i < 0 {
			return -1
		}
		if t.bounded(p, from+i) {
			return from + i
		}
		from += i + 1
	}
}

func (t Text) bounded(p string, at int) bool {
	first, _ := utf8.DecodeRuneInString(p)
	last, _ := utf8.DecodeLastRuneInString(p)
	return (t[at-1] == ' ' || words.Unspaced(first)) && (last == '*' || words.Unspaced(last) || t[at+len(p)] == ' ')
}

// TrimLeading removes from s, as it was written, the longest phrase of l with
// which it begins, and reports whether there was one.
func TrimLeading(s string, l List) (string, bool) {
	rest, found := s, false
	var lead string
	for at := 0; at < len(s); {
		r, _ := utf8.DecodeRuneInString(s[at:])
		if !isLetter(r) {
			break
		}
		size := strings.IndexAny(s[at:], " ,:!，、：！")
		if size < 0 {
			size = len(strings.TrimRight(s[at:], "."))
		}
		lead += spelledOut(strings.ReplaceAll(words.Fold(s[at:at+size]), "'", ""))
		if !strings.Contains(string(l), lead) {
			break
		}
		at += size
		if l.Holds(lead) {
			rest, found = s[at:], true
		}
		if !strings.HasPrefix(s[at:], " ") {
			break
		}
		lead += " "
		at++
	}
	return rest, found
}
