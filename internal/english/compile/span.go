package compile

import (
	"strings"

	"rlhf/internal/english/phrase"
)

// A token is a word, a clause's edge (",") or a piece of inline code ("_").
type token struct {
	raw, word string
	// rest is the words from this one to the sentence's end, each before a space.
	rest string
}

func (t token) isCode() bool { return t.word == "_" }

// A span is a run of neighbouring tokens of one sentence.
type span []token

func (s span) text() string {
	if len(s) == 0 {
		return ""
	}
	last := s[len(s)-1]
	return s[0].rest[:len(s[0].rest)-len(last.rest)+len(last.word)+1]
}

// written returns the span as the user wrote it.
func (s span) written() string {
	raws := make([]string, len(s))
	for i, t := range s {
		raws[i] = t.raw
	}
	return strings.ReplaceAll(strings.Join(raws, " "), " ,", ",")
}

// opening returns the length of the longest phrase of l with which s begins.
func (s span) opening(l phrase.List) int {
	text, longest := s.text(), ""
	if text == "" {
		return 0
	}
	first := s[0].word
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

func (s span) opens(l phrase.List) bool { return s.opening(l) > 0 }

func (s span) is(l phrase.List) bool { return len(s) > 0 && s.opening(l) == len(s) }

// after returns what follows the phrase of l with which s begins.
func (s span) after(l phrase.List) (span, bool) {
	n := s.opening(l)
	return s[n:], n > 0
}

// skip drops every leading phrase of l.
func (s span) skip(l phrase.List) span {
	for more := true; more; {
		s, more = s.after(l)
	}
	return s
}

// cut splits s around the first phrase of l.
func (s span) cut(l phrase.List) (before, after span, found bool) {
	for i := range s {
		if n := s[i:].opening(l); n > 0 {
			return s[:i], s[i+n:], true
		}
	}
	return s, nil, false
}

func (s span) until(l phrase.List) span {
	before, _, _ := s.cut(l)
	return before
}

func (s span) has(l phrase.List) bool { return len(s.until(l)) < len(s) }

// split returns the non-empty runs between the phrases of l.
func (s span) split(l phrase.List) []span {
	var parts []span
	for len(s) > 0 {
		var part span
		if part, s, _ = s.cut(l); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// An entry of a table gives the phrases that say a thing, and what they mean.
type entry struct{ says, means phrase.List }

// lookup returns the meanings of the longest phrase of the table with which s
// begins, and what follows the phrase.
func (s span) lookup(table []entry) (means []string, rest span) {
	best, longest := phrase.List(""), 0
	for _, e := range table {
		if n := s.opening(e.says); n > longest {
			best, longest = e.means, n
		}
	}
	if longest == 0 {
		return nil, s
	}
	return items(best), s[longest:]
}

func items(l phrase.List) []string { return strings.Split(string(l), "|") }

// meaning returns what the table says of exactly these words.
func meaning(words string, table []entry) []string {
	for _, e := range table {
		if e.says.Holds(words) {
			return items(e.means)
		}
	}
	return nil
}
