package recall

import (
	"cmp"
	"math"
	"slices"

	"rlhf/internal/store/search"
)

// DefaultThreshold is the least score that counts as relevant.
const DefaultThreshold = 0.4

const (
	// halfSimilar is the similarity that scores 0.5. Each adapter has a gain that
	// brings its model to this scale.
	halfSimilar = 0.3
	// calibratedSize is the size of the stores that the gains were fitted on.
	calibratedSize = 130
	// padding keeps the bar of a tiny store from falling to nothing.
	padding = 12
)

// Scale turns the two kinds of evidence into one score, from 0 to 1.
type Scale struct {
	// Model is the encoder's name; empty if there is none.
	Model                       string
	KeywordWeight, VectorWeight float64
}

// Rank returns up to limit matches, best first, from the
// union of the best by keyword and the best by vector. similarities is indexed
// by row, with exactly 0 for a row that has no vector, and is nil with no model.
func (s Scale) Rank(keywords Keywords, similarities []float32, limit int) []Match {
	pool := max(limit, 32)
	rows := slices.Concat(keywords.Best(pool), keywords.bestExact(pool), search.Top(similarities, pool))
	slices.Sort(rows)
	half := halfSimilar * crowding(similarities)
	var matches []Match
	for _, row := range slices.Backward(slices.Compact(rows)) {
		match := Match{Row: row, Keyword: keywords.Score(row)}
		match.Score = match.Keyword
		if int(row) < len(similarities) && similarities[row] != 0 {
			match.Similarity = float64(similarities[row])
			match.Vector = level(match.Similarity, half)
			// Beside a model, one word in common is mostly chance: squaring
			// leaves little of it, and most of a strong match.
			keyword := keywords.plain(row) * keywords.plain(row)
			match.Keyword = keywords.assure(row, keyword)
			match.Score = (s.KeywordWeight*keyword + s.VectorWeight*match.Vector) / (s.KeywordWeight + s.VectorWeight)
			if s.KeywordWeight > 0 {
				match.Score = keywords.assure(row, match.Score)
			}
		}
		matches = append(matches, match)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:min(limit, len(matches))]
}

// level maps evidence to a score that is 0.5 at half. It stays low for the
// little that chance gives, and never reaches 1, so strong matches keep their order.
func level(evidence, half float64) float64 {
	if evidence <= 0 {
		return 0
	}
	return evidence * evidence / (evidence*evidence + half*half)
}

// crowding moves the bar with how close a store's nearest text comes by
// chance: the greatest of n normal draws grows with the root of log n.
func crowding(similarities []float32) float64 {
	texts := 0
	for _, similarity := range similarities {
		if similarity != 0 {
			texts++
		}
	}
	return math.Sqrt(math.Log(float64(texts+padding)) / math.Log(calibratedSize+padding))
}
