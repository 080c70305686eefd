package recall

import (
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store/search"
)

// Related returns the lessons in use, in any store, that are nearest to one.
func (r *Recaller) Related(l lesson.Lesson) (related []lesson.Lesson, _ error) {
	const most = 5
	for _, holder := range r.mem.Stores() {
		byMeaning, err := r.nearInMeaning(holder, l)
		if err != nil {
			return nil, err
		}
		near, err := holder.NearInWords(l.Text, byMeaning...)
		if err != nil {
			return nil, err
		}
		related = append(related, slices.DeleteFunc(near, func(other lesson.Lesson) bool { return other.ID == l.ID })...)
	}
	return related[:min(len(related), most)], nil
}

// nearInMeaning returns rows, the nearest first. With no model there are none.
func (r *Recaller) nearInMeaning(holder *memory.Store, l lesson.Lesson) (rows []uint32, err error) {
	// Searching only the newest lessons bounds the cost in a very large store.
	const most, leastCosine, newest = 4, 0.45, 10_000
	file := r.encoder.Lessons(holder)
	if file == nil {
		return nil, nil
	}
	vector := r.encoder.Passage(l.Wording())
	if vector == nil {
		return nil, nil
	}
	_, _, last := holder.Lessons().Size()
	first := last - min(last, newest)
	cosines, err := file.Scan(vector, first, last)
	for _, at := range search.Top(cosines, most) {
		if cosines[at] >= leastCosine {
			rows = append(rows, first+at)
		}
	}
	return rows, err
}
