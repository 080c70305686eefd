package search

import (
	"math"
	"slices"

	"rlhf/internal/store"
)

// nearestPostings bounds what a common term costs: only its newest holders count.
const nearestPostings = 250

// Nearest returns the rows of up to limit texts that share the most telling
// terms with a text, best first. Unlike a search, its cost does not grow with
// the corpus, so it can be done for every lesson of a store.
func Nearest(corpus store.Corpus, text string, limit int) ([]uint32, error) {
	texts, length, _ := corpus.Size()
	meanLength := max(1, float64(length)/float64(max(1, texts)))
	// Each hit is a row above a score's bits, so that sorting groups them by row.
	var hits []uint64
	for _, term := range QueryTerms(text) {
		postings, err := corpus.Postings(term)
		if err != nil {
			return nil, err
		}
		weight := Rarity(texts, max(1, len(postings))) * Importance(term)
		for _, p := range postings[max(0, len(postings)-nearestPostings):] {
			hits = append(hits, uint64(p.Row())<<32|uint64(math.Float32bits(Worth(p, weight, meanLength))))
		}
	}
	slices.Sort(hits)
	var rows []uint32
	var scores []float32
	for _, hit := range hits {
		if row := uint32(hit >> 32); len(rows) == 0 || rows[len(rows)-1] != row {
			rows, scores = append(rows, row), append(scores, 0)
		}
		scores[len(scores)-1] += math.Float32frombits(uint32(hit))
	}
	best := Top(scores, limit)
	for i, at := range best {
		best[i] = rows[at]
	}
	return best, nil
}
