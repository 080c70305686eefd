package store

import (
	"math"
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
