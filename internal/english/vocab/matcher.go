package vocab

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"rlhf/internal/words"
)

// A matcher counts the keywords of some classes in a text.
type matcher struct {
	names []string
	// phrases are filed under their first word.
	phrases map[string][]phrase
	// fragments are in scripts without spaces, so they match inside a run.
	fragments []phrase
}

type phrase struct {
	class int
	words []string
}

// passage is a text prepared for matching.
type passage struct {
	// forms holds, for each word, the word and the bases it may be a form of.
	forms [][]string
	// unspaced is the text if it has a script without spaces.
	unspaced string
}

func newMatcher(builtIn []class, extra map[string][]string) *matcher {
	m := &matcher{phrases: map[string][]phrase{}}
	// The project's own classes go first, and so win ties.
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		for _, keyword := range extra[name] {
			m.add(name, split(keyword))
		}
	}
	for _, c := range builtIn {
		for keyword := range strings.FieldsSeq(c.keywords) {
			m.add(c.name, strings.Split(keyword, "+"))
		}
	}
	return m
}

func (m *matcher) add(name string, keyword []string) {
	if !slices.Contains(m.names, name) {
		m.names = append(m.names, name)
	}
	p := phrase{slices.Index(m.names, name), keyword}
	switch {
	case len(keyword) == 0:
	case slices.ContainsFunc(keyword, isUnspaced):
		m.fragments = append(m.fragments, p)
	default:
		m.phrases[keyword[0]] = append(m.phrases[keyword[0]], p)
	}
}

// hits returns the number of distinct keywords of each class in text.
func (m *matcher) hits(text passage) []int {
	counts := make([]int, len(m.names))
	var seen []*phrase
	for i, forms := range text.forms {
		for _, form := range forms {
			candidates := m.phrases[form]
			for j := range candidates {
				if p := &candidates[j]; p.starts(text.forms[i:]) && !slices.Contains(seen, p) {
					seen = append(seen, p)
					counts[p.class]++
				}
			}
		}
	}
	for _, p := range m.fragments {
		if text.unspaced != "" && strings.Contains(text.unspaced, strings.Join(p.words, "")) {
			counts[p.class]++
		}
	}
	return counts
}

func (p *phrase) starts(forms [][]string) bool {
	return len(forms) >= len(p.words) &&
		slices.EqualFunc(forms[:len(p.words)], p.words, slices.Contains[[]string])
}

// all returns the classes that have a keyword in text, in order.
func (m *matcher) all(text passage) []string {
	var names []string
	for i, count := range m.hits(text) {
		if count > 0 {
			names = append(names, m.names[i])
		}
	}
	return names
}

// best returns the class with the most distinct keywords in text.
func (m *matcher) best(text passage, fallback string) string {
	name, most := fallback, 0
	for i, count := range m.hits(text) {
		if count > most {
			name, most = m.names[i], count
		}
	}
	return name
}

func isUnspaced(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return words.Unspaced(first)
}
