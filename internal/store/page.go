package store

import (
	"encoding/json"
	"slices"

	"rlhf/internal/lesson"
)

// Run is some lessons in an order that the index can page through.
type Run struct {
	where, order string
	args         []any
}

// Ranked returns the lessons of a status, in one scene or in any: those that
// do not fade and those that do, each most salient first.
func Ranked(status lesson.Status, scene string) []Run {
	var runs []Run
	for _, fades := range []bool{false, true} {
		run := Run{"status = ? AND fades = ?", "rank DESC, row DESC", []any{string(status), fades}}
		// Without a scene, the index alone can count and skip.
		if scene != "" {
			run.where, run.args = run.where+" AND scene = ?", append(run.args, scene)
		}
		runs = append(runs, run)
	}
	return runs
}

// ToReview returns the lessons that await review, newest first.
func ToReview() []Run { return []Run{{where: "unreviewed", order: "row DESC"}} }

// Page returns up to limit lessons of a run from offset on, and the run's length.
func (s *Store) Page(run Run, offset, limit int) (found []lesson.Lesson, total int, err error) {
	_, err = s.index.one("SELECT count(*) FROM lessons WHERE "+run.where, run.args, &total)
	if err != nil || offset >= total || limit == 0 {
		return nil, total, err
	}
	args := append(slices.Clone(run.args), limit, offset)
	found, err = s.lessons(run.where+" ORDER BY "+run.order+" LIMIT ? OFFSET ?", args...)
	return found, total, err
}

// EachText visits the id and the text of each lesson of a run, and decodes no more.
func (s *Store) EachText(run Run, visit func(id, text string)) error {
	var id, text string
	query := "SELECT id, body ->> 'text' FROM lessons WHERE " + run.where + " ORDER BY " + run.order
	return s.index.each(query, run.args, []any{&id, &text}, func() error {
		visit(id, text)
		return nil
	})
}

// Eventful returns the active lessons that have a guard, were said again, or
// are among ids. It decodes no others.
func (s *Store) Eventful(ids []string) ([]lesson.Lesson, error) {
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	// The + keeps SQLite from walking the index of statuses instead.
	return s.lessons(`+status = 'active' AND row IN (
		SELECT lesson FROM triggers
		UNION SELECT row FROM lessons WHERE id IN (SELECT value FROM json_each(?))
		UNION SELECT row FROM lessons WHERE row IN (SELECT lesson FROM history GROUP BY lesson HAVING count(*) > 1)
			AND (body ->> 'evidence' > 1 OR body ->> 'unhelpful_marks' NOT NULL))`, string(list))
}

// ActiveIDs returns the ids of the lessons in use.
func (s *Store) ActiveIDs() (ids []string, err error) {
	var id string
	err = s.index.each("SELECT id FROM lessons WHERE status = 'active'", nil, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// IsActive reports whether the lesson with exactly this id is in use.
func (s *Store) IsActive(id string) (bool, error) {
	return s.index.one("SELECT 1 FROM lessons WHERE id = ? AND +status = 'active'", []any{id}, new(int))
}
