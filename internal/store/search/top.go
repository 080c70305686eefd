package search

import (
	"cmp"
	"slices"
)

// Top returns the indexes of up to limit positive scores, best first, and of
// equals the last.
func Top(scores []float32, limit int) []uint32 {
	var best []uint32
	trim := func() {
		slices.SortFunc(best, func(a, b uint32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
		best = best[:min(limit, len(best))]
	}
	floor := float32(0)
	for i := len(scores) - 1; i >= 0 && limit > 0; i-- {
		if scores[i] > floor {
			if best = append(best, uint32(i)); len(best)/2 > limit {
				trim()
				floor = scores[best[limit-1]]
			}
		}
	}
	trim()
	return best
}
