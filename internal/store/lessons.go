package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"rlhf/internal/guard/cue"
	"rlhf/internal/lesson"
)

// ErrAmbiguous reports a prefix that several ids share.
var ErrAmbiguous = errors.New("several lessons start with")

// Row is a lesson with its row, by which the search structures know it.
type Row struct {
	Row uint32
	lesson.Lesson
}

func isNotFound(err error) bool { return errors.Is(err, lesson.ErrNotFound) }

func (s *Store) eachRow(where string, args []any, visit func(Row) error) error {
	var row uint32
	var body string
	var found Row
	return s.index.each("SELECT row, body FROM lessons WHERE "+where, args, []any{&row, &body}, func() error {
		found = Row{Row: row}
		if err := decodeLesson(body, &found.Lesson); err != nil {
			return s.index.damaged(err)
		}
		return visit(found)
	})
}

func (s *Store) lessons(where string, args ...any) (found []lesson.Lesson, err error) {
	err = s.eachRow(where, args, func(e Row) error {
		found = append(found, e.Lesson)
		return nil
	})
	return found, err
}

// Row returns the lesson with exactly this id, and its row.
func (s *Store) Row(id string) (found Row, err error) {
	err = s.eachRow("id = ?", []any{id}, func(e Row) error { found = e; return nil })
	if err == nil && found.Row == 0 {
		err = fmt.Errorf("%w: %q", lesson.ErrNotFound, id)
	}
	return found, err
}

func (tx *Tx) saveLesson(before, after Row) error {
	body, err := json.Marshal(after.Lesson)
	if err != nil {
		return err
	}
	was, is := withRequests(before.Lesson), withRequests(after.Lesson)
	// Since MarkUnchanged, changed is 1 for a lesson that was there before, and 2 for a new one.
	const upsert = `INSERT INTO lessons (id, status, fades, rank, scene, changed, body, unembedded, unreviewed, need)
		VALUES (?1, ?2, ?3, ?4, ?5, 2, ?6, 1, ?8, ?9)
		ON CONFLICT (id) DO UPDATE SET status = ?2, fades = ?3, rank = ?4, scene = ?5, changed = max(changed, 1), body = ?6, unembedded = unembedded OR ?7, unreviewed = ?8, need = ?9
		RETURNING row`
	args := []any{after.ID, string(after.Status), after.Fades(), after.Rank(), after.Scene, string(body), was != is, after.AwaitsReview(), int(cue.NeedAtStart(after.Lesson))}
	if _, err := tx.index.one(upsert, args, &after.Row); err != nil {
		return err
	}
	if err := errors.Join(tx.saveTriggers(before, after), tx.saveCues(before, after)); err != nil {
		return err
	}
	return errors.Join(tx.Lessons().replace(after.Row, searchText(before.Lesson), searchText(after.Lesson)), tx.WithRequests().replace(after.Row, was, is))
}

func withRequests(l lesson.Lesson) string {
	if l.Status != lesson.Active {
		return ""
	}
	return strings.Join(append([]string{l.Wording()}, l.Requests()...), "\n")
}

func searchText(l lesson.Lesson) string {
	if l.Status != lesson.Active {
		return ""
	}
	return l.Wording()
}

// Lesson returns the lesson with exactly this id, whatever its status.
func (s *Store) Lesson(id string) (lesson.Lesson, error) {
	found, err := s.Row(id)
	return found.Lesson, err
}

// LessonAt returns the lesson in a row of the Lessons corpus.
func (s *Store) LessonAt(row uint32) (lesson.Lesson, error) {
	found, err := s.lessons("row = ?", row)
	if err != nil || len(found) == 0 {
		return lesson.Lesson{}, cmp.Or(err, lesson.ErrNotFound)
	}
	return found[0], nil
}

// Resolve returns the one lesson whose id starts with prefix.
func (s *Store) Resolve(prefix string) (lesson.Lesson, error) {
	prefix = strings.ToLower(prefix)
	found, err := s.lessons("id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 2", prefix)
	switch {
	case err != nil:
		return lesson.Lesson{}, err
	case len(found) == 0 || prefix == "":
		return lesson.Lesson{}, fmt.Errorf("%w: %q", lesson.ErrNotFound, prefix)
	case len(found) > 1 && found[0].ID != prefix:
		return lesson.Lesson{}, fmt.Errorf("%w %q, such as %s and %s", ErrAmbiguous, prefix, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

// EachLesson visits every lesson, whatever its status, oldest first.
func (s *Store) EachLesson(visit func(lesson.Lesson) error) error {
	return s.eachRow("1 ORDER BY row", nil, func(e Row) error { return visit(e.Lesson) })
}

// Faded returns up to limit active lessons that are due for the archive.
func (s *Store) Faded(limit int, now time.Time) ([]lesson.Lesson, error) {
	return s.lessons("status IN ('active', 'session') AND fades = 1 AND rank < ? LIMIT ?", lesson.FadingRank(lesson.ArchiveBelow, now), limit)
}

// Unreviewed returns the lessons that await the user's review.
func (s *Store) Unreviewed() ([]lesson.Lesson, error) {
	return s.lessons("unreviewed ORDER BY row DESC")
}

// Predecessors returns the lessons that this one has superseded or absorbed.
func (s *Store) Predecessors(id string) ([]lesson.Lesson, error) {
	return s.lessons("status IN ('superseded', 'merged') AND body ->> 'successor' = ? ORDER BY row", id)
}

// Citing returns the lessons that were made from a piece of feedback, whatever their status.
func (s *Store) Citing(feedbackID string) ([]lesson.Lesson, error) {
	if used, err := s.Used(feedbackID); err != nil || !used {
		return nil, err
	}
	return s.lessons("instr(body, ?1) AND ?1 IN (SELECT value FROM json_each(body, '$.feedback')) ORDER BY row", feedbackID)
}

// HasChanged reports whether any lesson has changed since MarkUnchanged.
func (s *Store) HasChanged() (bool, error) {
	return s.index.one("SELECT 1 FROM lessons WHERE changed LIMIT 1", nil, new(int))
}

// HasRevised is HasChanged, less the lessons that are new since.
func (s *Store) HasRevised() (bool, error) {
	return s.index.one("SELECT 1 FROM lessons WHERE changed AND changed = 1 LIMIT 1", nil, new(int))
}

// EachChanged visits the lessons that have changed since MarkUnchanged.
func (s *Store) EachChanged(visit func(lesson.Lesson) error) error {
	return s.eachRow("changed ORDER BY row", nil, func(e Row) error { return visit(e.Lesson) })
}

// MarkUnchanged notes that the views show every lesson as it is.
func (tx *Tx) MarkUnchanged() error {
	return tx.index.exec("UPDATE lessons SET changed = 0 WHERE changed")
}
