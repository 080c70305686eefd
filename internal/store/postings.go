package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"slices"

	"rlhf/internal/words"
)

// Posting says that a text holds a term: 24 bits of row, 2 of the term's
// count and 6 of the text's length. A term's postings are one blob, because
// ranking with FTS5 reads a row for each match, which a hook cannot afford.
type Posting uint32

func newPosting(row uint32, count, length int) Posting {
	return Posting(row<<8 | uint32(min(count, 3))<<6 | uint32(min(length, 63)))
}

// Row identifies the text.
func (p Posting) Row() uint32 { return uint32(p) >> 8 }

// Count is how often the text holds the term.
func (p Posting) Count() int { return int(p >> 6 & 3) }

// Length is the number of terms in the text.
func (p Posting) Length() int { return int(p & 63) }

type postingList struct {
	postings []Posting
	changed  bool
}

type collection struct {
	Texts, Terms int
	LastRow      uint32
}

// Corpus is a set of texts that can be searched by term.
type Corpus struct {
	store  *Store
	prefix string
	size   *collection
}

// Lessons is the corpus of active lessons.
func (s *Store) Lessons() Corpus { return Corpus{s, "l", &s.indexed().Lessons} }

// WithRequests is the same lessons, each with its sample requests.
func (s *Store) WithRequests() Corpus { return Corpus{s, "r", &s.indexed().WithRequests} }

// Size returns the number of texts, their total length, and the highest row.
func (c Corpus) Size() (texts, terms int, lastRow uint32) {
	return c.size.Texts, c.size.Terms, c.size.LastRow
}

// Postings lists the texts that hold a term. The caller must not change it.
func (c Corpus) Postings(term string) ([]Posting, error) {
	list, err := c.list(term)
	if err != nil {
		return nil, err
	}
	return list.postings, nil
}

func (c Corpus) list(term string) (*postingList, error) {
	s, key := c.store, c.prefix+term
	if list, ok := s.postings[key]; ok {
		return list, nil
	}
	var blob sql.RawBytes
	list := &postingList{}
	err := s.index.each("SELECT list FROM postings WHERE term = ?", []any{key}, []any{&blob}, func() error {
		list.postings = make([]Posting, len(blob)/4)
		for i := range list.postings {
			list.postings[i] = Posting(binary.LittleEndian.Uint32(blob[4*i:]))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if s.postings == nil {
		s.postings = map[string]*postingList{}
	}
	s.postings[key] = list
	return list, nil
}

func (c Corpus) replace(row uint32, was, is string) error {
	if was == is {
		return nil
	}
	return errors.Join(c.remove(row, was), c.add(row, is))
}

func (c Corpus) add(row uint32, text string) error {
	c.size.LastRow = max(c.size.LastRow, row)
	return c.change(text, +1, func(list []Posting, count, length int) []Posting {
		return append(list, newPosting(row, count, length))
	})
}

func (c Corpus) remove(row uint32, text string) error {
	return c.change(text, -1, func(list []Posting, _, _ int) []Posting {
		return slices.DeleteFunc(list, func(p Posting) bool { return p.Row() == row })
	})
}

func (c Corpus) change(text string, sign int, update func(list []Posting, count, length int) []Posting) error {
	if text == "" {
		return nil
	}
	terms := words.Terms(text)
	c.size.Texts += sign
	c.size.Terms += sign * len(terms)
	counts := map[string]int{}
	for _, term := range terms {
		counts[term]++
	}
	for term, count := range counts {
		list, err := c.list(term)
		if err != nil {
			return err
		}
		list.postings, list.changed = update(list.postings, count, len(terms)), true
	}
	return nil
}

func (tx *Tx) savePostings() error {
	var blob []byte
	for key, list := range tx.postings {
		if !list.changed {
			continue
		}
		list.changed, blob = false, blob[:0]
		for _, posting := range list.postings {
			blob = binary.LittleEndian.AppendUint32(blob, uint32(posting))
		}
		query, args := "INSERT OR REPLACE INTO postings VALUES (?, ?)", []any{key, blob}
		if len(blob) == 0 {
			query, args = "DELETE FROM postings WHERE term = ?", args[:1]
		}
		if err := tx.index.exec(query, args...); err != nil {
			return err
		}
	}
	return nil
}
