package memory

import (
	"cmp"
	"slices"

	"rlhf/internal/english/relate"
	"rlhf/internal/lesson"
)

// relatives finds the active lesson that says the same as l, and those that
// say the opposite.
func (s *Service) relatives(l lesson.Lesson) (same *lesson.Lesson, opposed []lesson.Lesson, err error) {
	near, err := s.nearInWords(l.Text)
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
func (s *Service) parsed(text string) relate.Statement {
	const most = 10_000
	statement, ok := s.statements[text]
	if !ok {
		if s.statements == nil || len(s.statements) >= most {
			s.statements = map[string]relate.Statement{}
		}
		statement = relate.Parse(text)
		s.statements[text] = statement
	}
	return statement
}
