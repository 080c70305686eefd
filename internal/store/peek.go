package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"rlhf/internal/lesson"
)

// Glance opens the index as it is, for reading: no lock, no catching up.
func (s *Store) Glance() error {
	if s.index != nil {
		return nil
	}
	return s.openIndex()
}

// Peek returns up to limit lessons whose ids start with prefix, from those in
// use or from the others.
func (s *Store) Peek(prefix string, active bool, limit int) ([]lesson.Lesson, error) {
	if err := s.Glance(); err != nil {
		return nil, err
	}
	const where = "id >= ?1 AND id < ?1 || char(1114111) AND (status = ?2) = ?3 ORDER BY id LIMIT ?4"
	return s.lessons(where, prefix, string(lesson.Active), active, limit)
}

// RecentActivity returns a session's records from the end of the activity log,
// which is long enough for several thousand prompts.
func (s *Store) RecentActivity(sessionHash string) (records []lesson.Activity, _ error) {
	const most = 1 << 20
	file, err := os.Open(s.Path(ActivityLog))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	tail := make([]byte, min(size, most))
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	for line := range bytes.Lines(tail) {
		var record lesson.Activity
		if bytes.Contains(line, []byte(sessionHash)) && json.Unmarshal(line, &record) == nil && record.Session == sessionHash {
			records = append(records, record)
		}
	}
	return records, nil
}
