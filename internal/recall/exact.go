package recall

import (
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/store"
	"rlhf/internal/words"
)

const (
	// exactFloor is the least score of an exact match.
	exactFloor = 0.5
	// maxIdentifiers bounds the work for a prompt that is full of code.
	maxIdentifiers = 6
)

// exactRows returns, in order, the rows that hold every term of the query or
// of a rare identifier in it.
func exactRows(corpus store.Corpus, query string, terms []string) (rows []uint32, err error) {
	// "How old are you" is no search for "old".
	if len(terms) != 1 || !slices.Contains(words.Split(query), "you") {
		if rows, err = holders(corpus, terms); err != nil {
			return nil, err
		}
	}
	named, err := namedRows(corpus, query)
	rows = append(rows, named...)
	slices.Sort(rows)
	return slices.Compact(rows), err
}

// namedRows returns the rows that hold a rare identifier of the query.
func namedRows(corpus store.Corpus, query string) (rows []uint32, _ error) {
	texts, _, _ := corpus.Size()
	for _, name := range identifiers(query, isIdentifier) {
		terms := words.Terms(name)
		// What is left of "is_a" or "1.x" is no longer that identifier.
		if len(terms) < min(2, len(words.Split(name))) {
			continue
		}
		found, err := holders(corpus, terms)
		if err != nil {
			return nil, err
		}
		if len(found) <= 5+texts/100 {
			rows = append(rows, found...)
		}
	}
	return rows, nil
}

// holders returns, in order, the rows that hold all the terms.
func holders(corpus store.Corpus, terms []string) ([]uint32, error) {
	lists := make([][]store.Posting, len(terms))
	for i, term := range terms {
		var err error
		if lists[i], err = corpus.Postings(term); err != nil || len(lists[i]) == 0 {
			return nil, err
		}
	}
	_, _, lastRow := corpus.Size()
	held := make([]uint8, lastRow+1)
	var rows []uint32
	for i, list := range lists {
		for _, p := range list {
			if row := p.Row(); row <= lastRow && int(held[row]) == i {
				if held[row]++; i == len(lists)-1 {
					rows = append(rows, row)
				}
			}
		}
	}
	slices.Sort(rows)
	return rows, nil
}

// identifiers returns the first few distinct names in text that are wanted.
func identifiers(text string, wanted func(string) bool) []string {
	const joiners, longest = "_./-", 80
	isBreak := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	}
	var names []string
	for path := range strings.FieldsFuncSeq(text, isBreak) {
		// A lesson may name a file without its folder.
		path = strings.Trim(path, joiners)
		name := path[strings.LastIndexByte(path, '/')+1:]
		if len(name) >= 4 && len(name) <= longest && wanted(name) && !slices.Contains(names, name) {
			if names = append(names, name); len(names) == maxIdentifiers {
				break
			}
		}
	}
	return names
}

// isIdentifier recognises ERR_4012, schema.sql, PAY-123 and getUserById.
func isIdentifier(name string) bool {
	if !strings.ContainsFunc(name, unicode.IsLetter) {
		return false
	}
	humps := 0
	for i := 1; i < len(name); i++ {
		if unicode.IsLower(rune(name[i-1])) && unicode.IsUpper(rune(name[i])) {
			humps++
		}
	}
	// One hump after a capital is a product, such as GitHub.
	return strings.ContainsAny(name, "_.0123456789") || humps > 1 || humps == 1 && unicode.IsLower(rune(name[0]))
}

// isErrorCode recognises ERR_4012 and TS2345.
func isErrorCode(name string) bool {
	return unicode.IsUpper(rune(name[0])) && !strings.ContainsFunc(name, unicode.IsLower) && strings.ContainsAny(name, "_0123456789")
}
