// Package recall finds the lessons that bear on some text, and words them for
// an agent.
package recall

import (
	"math"
	"slices"

	"rlhf/internal/store"
	"rlhf/internal/store/search"
)

const (
	// halfMatch is the BM25, in rare terms, that scores 0.5 for a query of one term.
	halfMatch = 0.84
	// dilution is how fast that bar rises with the query's length: a long query
	// meets any lesson in a term or two by chance.
	dilution = 0.3
	// curiosity raises the bar for a question of general knowledge.
	curiosity = 1.4
)

// Match is one text that a search found, and why.
type Match struct {
	Row uint32 `json:"-"`
	// Score runs from 0 to 1, and is made of Keyword and Vector.
	Score float64 `json:"score"`
	// Keyword is BM25 on the scale of the score.
	Keyword float64 `json:"keyword_score"`
	// Vector is Similarity on the scale of the score.
	Vector float64 `json:"vector_score"`
	// Similarity is the dot product of the aimed query and the text; 0 if
	// the text has no vector.
	Similarity float64 `json:"similarity"`
	// Request is the lesson's sample request that was nearest, if one was.
	Request string `json:"nearest_request,omitempty"`
}

// Keywords holds the BM25 score of every text of a corpus for one query.
type Keywords struct {
	scores []float32
	// unit is the BM25 of one rare term in a query of this length, and half the one that scores 0.5.
	unit, half float64
	// exact lists, in order, the rows that hold the whole query or a rare
	// identifier of it.
	exact []uint32
}

// SearchKeywords scores a corpus. The query is only ever a bag of words, so no
// input is a syntax error.
func SearchKeywords(corpus store.Corpus, query string) (Keywords, error) {
	terms := search.QueryTerms(query)
	texts, length, _ := corpus.Size()
	found, err := scoreKeywords(corpus, terms, max(1, float64(length)/float64(max(1, texts))))
	if err != nil || found.scores == nil {
		return found, err
	}
	if found.half = halfMatch * found.unit; isCurious(query) {
		found.half *= curiosity
	}
	found.exact, err = exactRows(corpus, query, terms)
	return found, err
}

func scoreKeywords(corpus store.Corpus, terms []string, meanLength float64) (Keywords, error) {
	texts, _, lastRow := corpus.Size()
	if texts == 0 {
		return Keywords{}, nil
	}
	found := Keywords{scores: make([]float32, lastRow+1)}
	var asked float64
	for _, term := range terms {
		postings, err := corpus.Postings(term)
		if err != nil {
			return Keywords{}, err
		}
		weight := search.Rarity(texts, max(1, len(postings))) * search.Importance(term)
		asked += weight
		// A posting's low byte decides its score, so each is worked out once.
		var worth [256]float32
		for _, p := range postings {
			if worth[byte(p)] == 0 {
				worth[byte(p)] = search.Worth(p, weight, meanLength)
			}
			// Another process may have added rows since the size was read.
			if p.Row() <= lastRow {
				found.scores[p.Row()] += worth[byte(p)]
			}
		}
	}
	rare := search.Rarity(texts, 1+texts/200)
	found.unit = rare * math.Pow(max(1, asked/rare), dilution)
	return found, nil
}

// rareWords is a row's BM25, counted in rare terms.
func (k Keywords) rareWords(row uint32) float64 {
	if int(row) >= len(k.scores) {
		return 0
	}
	return float64(k.scores[row]) / k.unit
}

// Score returns one row's BM25 on a scale from 0 to 1.
func (k Keywords) Score(row uint32) float64 { return k.assure(row, k.plain(row)) }

func (k Keywords) plain(row uint32) float64 {
	if int(row) >= len(k.scores) {
		return 0
	}
	return level(float64(k.scores[row]), k.half)
}

// assure lifts the score of an exact match over the default threshold.
func (k Keywords) assure(row uint32, score float64) float64 {
	if _, exact := slices.BinarySearch(k.exact, row); exact {
		return exactFloor + (1-exactFloor)*score
	}
	return score
}

// bestExact returns the rows of up to limit exact matches, best first.
func (k Keywords) bestExact(limit int) []uint32 {
	scores := make([]float32, len(k.exact))
	for i, row := range k.exact {
		scores[i] = float32(k.plain(row))
	}
	best := search.Top(scores, limit)
	for i, at := range best {
		best[i] = k.exact[at]
	}
	return best
}

// Best returns the rows of up to limit matches, best first.
func (k Keywords) Best(limit int) []uint32 { return search.Top(k.scores, limit) }
