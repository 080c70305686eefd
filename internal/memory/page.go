package memory

import (
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Page is a part of a list of lessons, and the length of the whole.
type Page struct {
	Entries []Entry
	Total   int
}

// Browse pages through the lessons of a status, in one scene or in any. The
// project's come first; in each store those that do not fade, then by salience.
func (s *Service) Browse(status lesson.Status, scene string, offset, limit int) (Page, error) {
	return s.page(store.Ranked(status, scene), offset, limit)
}

// BrowseReview pages through the lessons that await review, newest first in each store.
func (s *Service) BrowseReview(offset, limit int) (Page, error) {
	return s.page(store.ToReview(), offset, limit)
}

// Doubt says why an unreviewed lesson may be wrong, or is empty if it is merely new.
func Doubt(e Entry) string { return doubt(e.Lesson) }

// Affected returns the lessons that a pending proposal would add to, replace or retract.
func (s *Service) Affected(l lesson.Lesson) (affected []lesson.Lesson) {
	if l.Status != lesson.Pending || l.Request == nil {
		return nil
	}
	for _, id := range lesson.Joined(l.Request.Replaces, []string{l.Request.SameAs}) {
		if _, other, err := s.find(id); err == nil {
			affected = append(affected, other)
		}
	}
	return affected
}

func (s *Service) page(runs []store.Run, offset, limit int) (page Page, err error) {
	for _, holder := range s.readable() {
		for _, run := range runs {
			found, total, err := holder.store.Page(run, max(0, offset-page.Total), limit-len(page.Entries))
			if err != nil {
				return Page{}, err
			}
			page.Total += total
			for _, l := range found {
				page.Entries = append(page.Entries, holder.entry(l))
			}
		}
	}
	return page, nil
}

// shadowed returns those of a store's active lessons that an earlier store has in use too.
func (s *Service) shadowed(earlier []*Service) (map[string]bool, error) {
	if len(earlier) == 0 {
		return nil, nil
	}
	ids, err := s.store.ActiveIDs()
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, other := range earlier {
		for _, id := range ids {
			active, err := other.store.IsActive(id)
			if err != nil {
				return nil, err
			}
			if active {
				found[id] = true
			}
		}
	}
	return found, nil
}
