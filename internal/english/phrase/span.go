package phrase

import (
	"strings"
)

// A Token is a word, a clause's edge (",") or a piece of inline code ("_").
type Token struct {
	// Raw is as it was written; Word is in lower case, respelled, without apostrophes.
	Raw, Word string
	// Mark is the quotation mark around code, or the punctuation of an edge.
	Mark string
	// rest is the words from this one to the sentence's end, each before a space.
	rest string
}

// Is reports whether t and other stand at the same place in sentences that end alike.
func (t Token) Is(other Token) bool { return t.rest == other.rest }

// IsCode reports whether t was quoted.
func (t Token) IsCode() bool { return t.Word == "_" }

// A Span is a run of neighbouring tokens of one sentence.
type Span []Token

func (s Span) text() string {
	if len(s) == 0 {
		return ""
	}
	last := s[len(s)-1]
	return s[0].rest[:len(s[0].rest)-len(last.rest)+len(last.Word)+1]
}

// Written returns the span as the user wrote it.
func (s Span) Written() string {
	raws := make([]string, len(s))
	for i, t := range s {
		raws[i] = t.Raw
	}
	return strings.ReplaceAll(strings.Join(raws, " "), " ,", ",")
}

// Opening returns the length of the longest phrase of l with which s begins.
func (s Span) Opening(l List) int {
	text, longest := s.text(), ""
	if text == "" {
		return 0
	}
	first := s[0].Word
	for list := string(l); ; {
		at := strings.Index(list, first)
		if at < 0 {
			break
		}
		p, rest, _ := strings.Cut(list[at:], "|")
		if (at == 0 || list[at-1] == '|') && len(p) > len(longest) && len(p) < len(text) && text[len(p)] == ' ' && strings.HasPrefix(text, p) {
			longest = p
		}
		list = rest
	}
	if longest == "" {
		return 0
	}
	return strings.Count(longest, " ") + 1
}

// Opens reports whether s begins with a phrase of l.
func (s Span) Opens(l List) bool { return s.Opening(l) > 0 }

// Is reports whether s is one phrase of l.
func (s Span) Is(l List) bool { return len(s) > 0 && s.Opening(l) == len(s) }

// After returns what follows the phrase of l with which s begins.
func (s Span) After(l List) (Span, bool) {
	n := s.Opening(l)
	return s[n:], n > 0
}

// Skip drops every leading phrase of l.
func (s Span) Skip(l List) Span {
	for more := true; more; {
		s, more = s.After(l)
	}
	return s
}

// Cut splits s around the first phrase of l.
func (s Span) Cut(l List) (before, after Span, found bool) {
	for i := range s {
		if n := s[i:].Opening(l); n > 0 {
			return s[:i], s[i+n:], true
		}
	}
	return s, nil, false
}

// Until returns s up to the first phrase of l.
func (s Span) Until(l List) Span {
	before, _, _ := s.Cut(l)
	return before
}

// Has reports whether a phrase of l is in s.
func (s Span) Has(l List) bool { return len(s.Until(l)) < len(s) }

// Split returns the non-empty runs between the phrases of l.
func (s Span) Split(l List) []Span {
	var parts []Span
	for len(s) > 0 {
		var part Span
		if part, s, _ = s.Cut(l); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// An Entry of a table gives the phrases that say a thing, and then what they mean.
type Entry [2]List

// Lookup returns the meanings of the longest phrase of the table with which s
// begins, and what follows the phrase.
func (s Span) Lookup(table []Entry) (means []string, rest Span) {
	best, longest := List(""), 0
	for _, e := range table {
		if n := s.Opening(e[0]); n > longest {
			best, longest = e[1], n
		}
	}
	if longest == 0 {
		return nil, s
	}
	return best.Items(), s[longest:]
}

// Meaning returns what the table says of exactly these words, or nothing.
func Meaning(words string, table []Entry) List {
	for _, e := range table {
		if e[0].Holds(words) {
			return e[1]
		}
	}
	return ""
}
