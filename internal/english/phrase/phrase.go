// Package phrase finds listed phrases in text: anywhere in a folded Text, or
// word by word in a Span, which keeps what was written. Its lists are constants,
// so a cold process has nothing to compile or build before it can match.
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

// Items returns the list's phrases.
func (l List) Items() []string {
	if l == "" {
		return nil
	}
	return strings.Split(string(l), "|")
}

// Prefixes reports whether s, as it is written, begins with a phrase of the list.
func (l List) Prefixes(s string) bool {
	for p := range l.All {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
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
	s = strings.Map(markAsSign, words.Fold(s))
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
	token, kind := joined(s[at:])
	rest := s[at+len(token):]
	switch {
	case kind >= words.Word:
		return spelledOut(strings.ReplaceAll(token, "'", "")), len(token)
	case token == "`" && strings.Contains(rest, "`"):
		return "_", strings.IndexByte(rest, '`') + 2
	case token == "." && rest != "" && rest[0] >= 'a' && rest[0] <= 'z' && (at == 0 || s[at-1] == ' '):
		return "", 1
	case strings.ContainsAny(token, ",.;:!?\n—–。、¿¡"), token == "-" && at > 0 && s[at-1] == ' ' && strings.HasPrefix(rest, " "):
		return ",", len(token)
	}
	return "", len(token)
}

// joined returns the first token of s, with the rest of its path or identifier.
func joined(s string) (string, words.Kind) {
	token, kind := words.First(s)
	for end := len(token); kind == words.Word && end < len(s) && strings.ContainsRune("'._/-", rune(s[end])); end = len(token) {
		part, partKind := words.First(s[end+1:])
		if partKind != words.Word {
			break
		}
		token = s[:end+1+len(part)]
	}
	return token, kind
}

// markAsSign parts words at combining marks, as the detector was trained to see them.
func markAsSign(r rune) rune {
	if r > unicode.MaxLatin1 && unicode.IsMark(r) {
		return '~'
	}
	return r
}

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
	if end := t.first(l); end < len(t) {
		return t[:end] + ", $ ", true
	}
	return t, false
}

// From returns t from the first phrase of l on, to search but not to open.
func (t Text) From(l List) Text { return t[t.first(l)-1:] }

func (t Text) first(l List) int {
	at := len(t)
	for p := range l.All {
		if i := t.index(p); i >= 0 {
			at = min(at, i)
		}
	}
	return at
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
		if _, kind := words.First(s[at:]); kind < words.Word {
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
