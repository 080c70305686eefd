package store

import (
	"cmp"
	"math"
	"slices"
	"time"

	"rlhf/internal/guard/cue"
	"rlhf/internal/lesson"
)

// MostSalient returns active lessons of a scene, or of any scene, among which
// are the limit most salient.
func (s *Store) MostSalient(scene string, limit int, now time.Time) ([]lesson.Lesson, error) {
	return s.mostSalient("(?1 = '' OR scene = ?1)", scene, limit, now)
}

// MostSalientWith is MostSalient for the lessons of one need.
func (s *Store) MostSalientWith(need cue.Need, limit int, now time.Time) ([]lesson.Lesson, error) {
	return s.mostSalient("need = ?1", int(need), limit, now)
}

// mostSalient asks twice, since ranks compare only among lessons that fade, or that do not.
func (s *Store) mostSalient(condition string, value any, limit int, now time.Time) (found []lesson.Lesson, _ error) {
	// Growing a list of lessons costs more than reading them.
	const usualLimit = 512
	where := "status = 'active' AND " + condition + " AND fades = ?2 AND rank >= ?3 ORDER BY rank DESC, row DESC LIMIT ?4"
	collect := func(r Row) error {
		if found == nil {
			found = make([]lesson.Lesson, 0, max(1, min(limit, usualLimit, s.ActiveLessons())))
		}
		found = append(found, r.Lesson)
		return nil
	}
	leastRank := -math.MaxFloat64
	if err := s.eachRow(where, []any{value, false, leastRank, limit}, collect); err != nil {
		return nil, err
	}
	if limit > 0 && len(found) == limit {
		// What has faded below all of these has no chance. Ranks count whole seconds.
		leastRank = lesson.FadingRank(found[limit-1].Salience(now), now.Add(-2*time.Second))
	}
	err := s.eachRow(where, []any{value, true, leastRank, limit}, collect)
	return found, err
}

// Listed names a lesson, and says whether it has changed since MarkUnchanged.
type Listed struct {
	ID      string
	Changed bool
	rank    float64
}

// BySalience lists the most salient active lessons in order, without reading them.
func (s *Store) BySalience(limit int, now time.Time) (found []Listed, _ error) {
	const query = "SELECT id, changed != 0, rank FROM lessons WHERE status = 'active' AND fades = ? AND rank > ? ORDER BY rank DESC, row DESC LIMIT ?"
	var next Listed
	columns := []any{&next.ID, &next.Changed, &next.rank}
	err := s.index.each(query, []any{false, -math.MaxFloat64, limit}, columns, func() error {
		// This is the rank of an equal lesson that fades, and a second more to win the tie.
		next.rank = lesson.FadingRank(min(next.rank, 1), now.Add(time.Second))
		found = append(found, next)
		return nil
	})
	if err != nil {
		return nil, err
	}
	leastRank := -math.MaxFloat64
	if limit > 0 && len(found) == limit {
		leastRank = found[limit-1].rank
	}
	err = s.index.each(query, []any{true, leastRank, limit}, columns, func() error { found = append(found, next); return nil })
	slices.SortStableFunc(found, func(a, b Listed) int { return cmp.Compare(b.rank, a.rank) })
	return found[:min(limit, len(found))], err
}
