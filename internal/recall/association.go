package recall

import (
	"math"

	"rlhf/internal/memory"
)

// fewLessons is the largest store in which association beats chance.
const fewLessons = 12

// byAssociation finds, in a small memory, the lessons with no sample requests
// that the query adapter leads to. About one real prompt in 25 reaches its bar.
func (r *Recaller) byAssociation(query Query, holder *memory.Store) (hits []Hit, _ error) {
	lessons := r.mem.ActiveLessons()
	if lessons > fewLessons {
		return nil, nil
	}
	all := query
	all.Threshold, all.Limit = new(0.0), fewLessons
	found, err := r.byWording(all, holder)
	for _, hit := range found {
		hit.Score = overBar(hit.Similarity, 0.32+0.12*math.Log(float64(lessons)))
		if len(hit.Requests()) == 0 && hit.Similarity > 0 && hit.Score >= r.threshold(query) {
			hits = append(hits, hit)
		}
	}
	return hits, err
}
