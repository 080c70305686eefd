package store

import "rlhf/internal/lesson"

// WithStatus returns the lessons that have a status, oldest first.
func (s *Store) WithStatus(status lesson.Status) ([]lesson.Lesson, error) {
	return s.lessons("status = ? ORDER BY row", string(status))
}

// CountStatus counts the lessons that have a status.
func (s *Store) CountStatus(status lesson.Status) (count int, err error) {
	_, err = s.index.one("SELECT count(*) FROM lessons WHERE status = ?", []any{string(status)}, &count)
	return count, err
}

// OfferedBy returns the lessons that a channel offers now.
func (s *Store) OfferedBy(channel string) ([]lesson.Lesson, error) {
	return s.lessons("status != 'withdrawn' AND body ->> '$.offer.channel' = ? ORDER BY row", channel)
}

// Written returns the lessons that came from rules files, in use or not.
func (s *Store) Written() ([]lesson.Lesson, error) {
	return s.lessons("body ->> '$.written' IS NOT NULL ORDER BY row")
}
