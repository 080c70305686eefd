package memory

import (
	"errors"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store/search"
)

// Related returns the lessons in use, in any store, that are nearest to one.
func (s *Service) Related(l lesson.Lesson) (related []lesson.Lesson, _ error) {
	const most = 5
	for _, holder := range s.readable() {
		byMeaning, err := holder.nearInMeaning(l)
		if err != nil {
			return nil, err
		}
		near, err := holder.nearInWords(l.Text, byMeaning...)
		if err != nil {
			return nil, err
		}
		related = append(related, slices.DeleteFunc(near, func(other lesson.Lesson) bool { return other.ID == l.ID })...)
	}
	return related[:min(len(related), most)], nil
}

// nearInWords returns the active lessons at the given rows, and then those
// that share the most words with a text.
func (s *Service) nearInWords(text string, rows ...uint32) (near []lesson.Lesson, err error) {
	const most = 8
	byWords, err := search.Nearest(s.store.Lessons(), text, most)
	if err != nil {
		return nil, err
	}
	rows = slices.Concat(rows, byWords)
	for i, row := range rows {
		l, err := s.store.LessonAt(row)
		// Garbage among the vectors can name a row that has no lesson.
		if err != nil && !errors.Is(err, lesson.ErrNotFound) {
			return nil, err
		}
		if l.Status == lesson.Active && !slices.Contains(rows[:i], row) {
			near = append(near, l)
		}
	}
	return near, nil
}

// nearInMeaning returns rows, the nearest first. With no model there are none.
func (s *Service) nearInMeaning(l lesson.Lesson) (rows []uint32, err error) {
	// Searching only the newest lessons bounds the cost in a very large store.
	const most, leastCosine, newest = 4, 0.45, 10_000
	file := s.lessonVectors()
	if file == nil {
		return nil, nil
	}
	vector := s.encoder.passage(l.Wording())
	if vector == nil {
		return nil, nil
	}
	_, _, last := s.store.Lessons().Size()
	first := last - min(last, newest)
	cosines, err := file.Scan(vector, first, last)
	for _, at := range search.Top(cosines, most) {
		if cosines[at] >= leastCosine {
			rows = append(rows, first+at)
		}
	}
	return rows, err
}
