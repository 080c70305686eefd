package memory

import (
	"cmp"
	"errors"
	"slices"

	"rlhf/internal/english/relate"
	"rlhf/internal/lesson"
	"rlhf/internal/store/search"
)

// Relatives finds the active lesson that says the same as l, and those that
// say the opposite.
func (s *Store) Relatives(l lesson.Lesson) (same *lesson.Lesson, opposed []lesson.Lesson, err error) {
	near, err := s.NearInWords(l.Text)
	if err != nil {
		return nil, nil, err
	}
	statement := s.parsed(l.Text)
	for _, other := range near {
		if other.ID == l.ID || areApart(l, other) {
			continue
		}
		switch relate.Compare(s.parsed(other.Text), statement) {
		case relate.Same:
			same = cmp.Or(same, &other)
		case relate.Opposite:
			opposed = append(opposed, other)
		}
	}
	return same, opposed, nil
}

// areApart reports whether two lessons both stand, whatever their words.
func areApart(a, b lesson.Lesson) bool {
	return slices.Contains(a.Apart, b.ID) || slices.Contains(b.Apart, a.ID) ||
		!slices.Equal(slices.Sorted(slices.Values(a.Within)), slices.Sorted(slices.Values(b.Within)))
}

// parsed spares a long job from parsing the same neighbours again and again.
func (s *Store) parsed(text string) relate.Statement {
	const most = 10_000
	statement, ok := s.mem.statements[text]
	if !ok {
		if s.mem.statements == nil || len(s.mem.statements) >= most {
			s.mem.statements = map[string]relate.Statement{}
		}
		statement = relate.Parse(text)
		s.mem.statements[text] = statement
	}
	return statement
}

// NearInWords returns the active lessons at the given rows, and then those
// that share the most words with a text.
func (s *Store) NearInWords(text string, rows ...uint32) (near []lesson.Lesson, err error) {
	const most = 8
	byWords, err := search.Nearest(s.Lessons(), text, most)
	if err != nil {
		return nil, err
	}
	rows = slices.Concat(rows, byWords)
	for i, row := range rows {
		l, err := s.LessonAt(row)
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
