package report

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Search asks for the lessons of a status, in one scene or in any, that match a text.
type Search struct {
	Text, Scene string
	Status      lesson.Status
	// Recalled are the lessons that recall finds for the text, best first.
	Recalled []memory.Entry
}

// minIDPrefix keeps a short word such as "add" from being taken for an id.
const minIDPrefix = 4

// Search pages through the lessons whose id starts with the text, then the
// recalled ones, then those in which each word of the text begins a word.
func (r Reporter) Search(search Search, offset, limit int) (Page, error) {
	type match struct {
		holder *memory.Store
		id     string
	}
	var byID, recalled, byWords []match
	prefix, starts := strings.ToLower(strings.Trim(search.Text, "[]")), wordStarts(search.Text)
	rank := map[string]int{}
	for i, entry := range search.Recalled {
		rank[entry.ID] = i + 1
	}
	for _, holder := range r.mem.Stores() {
		for _, run := range store.Ranked(search.Status, search.Scene) {
			err := holder.EachText(run, func(id, text string) {
				switch {
				case id == prefix || len(prefix) >= minIDPrefix && strings.HasPrefix(id, prefix):
					byID = append(byID, match{holder, id})
				case rank[id] > 0:
					recalled = append(recalled, match{holder, id})
				case hasWordStarts(text, starts):
					byWords = append(byWords, match{holder, id})
				}
			})
			if err != nil {
				return Page{}, err
			}
		}
	}
	slices.SortStableFunc(recalled, func(a, b match) int { return rank[a.id] - rank[b.id] })
	all := slices.Concat(byID, recalled, byWords)
	page := Page{Total: len(all)}
	for _, m := range all[min(offset, len(all)):min(offset+limit, len(all))] {
		l, err := m.holder.Lesson(m.id)
		if err != nil {
			return Page{}, err
		}
		page.Entries = append(page.Entries, m.holder.Entry(l))
	}
	return page, nil
}

// wordStarts drops endings, so that "tables" finds "table".
func wordStarts(text string) []string {
	starts := words.Split(text)
	for i, word := range starts {
		if stem := words.Stem(word); strings.HasPrefix(word, stem) {
			starts[i] = stem
		}
	}
	return starts
}

func hasWordStarts(text string, starts []string) bool {
	folded := words.Fold(text)
	for _, start := range starts {
		begins := func(word string) bool { return strings.HasPrefix(word, start) }
		// In a script with no spaces, a word may begin anywhere.
		if !strings.Contains(folded, start) || !strings.ContainsFunc(start, words.Unspaced) && !slices.ContainsFunc(words.Split(text), begins) {
			return false
		}
	}
	return len(starts) > 0
}
