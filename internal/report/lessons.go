package report

import (
	"cmp"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// Detail is a lesson with what lies behind it.
type Detail struct {
	memory.Entry
	Evidences []lesson.Feedback `json:"feedback_records"`
	History   []lesson.Event    `json:"history"`
	lesson.Effect
}

// Show returns a lesson, its feedback, its history and its effect.
func (r Reporter) Show(prefix string) (Detail, error) {
	holder, l, err := r.mem.Find(prefix)
	if err != nil {
		return Detail{}, err
	}
	detail := Detail{Entry: holder.Entry(l), Evidences: []lesson.Feedback{}}
	if l.InForce() {
		detail.OverriddenBy = r.mem.Overriders()(holder, l)
	}
	for _, id := range l.Feedback {
		feedback, found, err := holder.Feedback(id)
		// The feedback behind a lesson of the user's stays in the project that heard it.
		if err == nil && !found && r.mem.Own.Readable() {
			feedback, found, err = r.mem.Own.Feedback(id)
		}
		if err != nil {
			return Detail{}, err
		}
		if found {
			detail.Evidences = append(detail.Evidences, feedback)
		}
	}
	if detail.History, err = holder.History(l.ID); err != nil {
		return Detail{}, err
	}
	usage, err := r.mem.Own.Usage(l.ID)
	detail.Effect = l.Effect(usage, detail.History)
	return detail, err
}

// Pending is a lesson that waits for the user's eye.
type Pending struct {
	memory.Entry
	// Doubt says why the lesson may be wrong; it is empty for one that is merely new.
	Doubt string `json:"doubt,omitempty"`
}

// ReviewQueue returns the lessons that the user has not looked at, the
// doubtful ones first, then the newest.
func (r Reporter) ReviewQueue() ([]Pending, error) {
	queue := []Pending{}
	for _, holder := range r.mem.Stores() {
		lessons, err := holder.Unreviewed()
		if err != nil {
			return nil, err
		}
		for _, l := range lessons {
			queue = append(queue, Pending{holder.Entry(l), Doubt(l)})
		}
	}
	slices.SortStableFunc(queue, func(a, b Pending) int {
		return cmp.Or(cmp.Compare(min(1, len(b.Doubt)), min(1, len(a.Doubt))), b.LastSeen.Compare(a.LastSeen))
	})
	return queue, nil
}

// Doubt says why a lesson may be wrong, or nothing.
func Doubt(l lesson.Lesson) string {
	switch {
	case l.Status == lesson.Pending:
		return "it does nothing until you keep it, since " + l.Request.Why
	case l.Guard != nil && l.Guard.State == lesson.GuardProposed && l.Source != lesson.FromAgent:
		return "it has a guard that waits to be enabled"
	case l.Source == lesson.FromAgent:
		return "an agent worded it"
	case l.Evidence == 1 && !l.Standing:
		return "it was said once, and not as a rule"
	}
	return ""
}

// Page is a part of a list of lessons, and the length of the whole.
type Page struct {
	Entries []memory.Entry
	Total   int
}

// Browse pages through the lessons of a status, in one scene or in any. The
// project's come first; in each store those that do not fade, then by salience.
func (r Reporter) Browse(status lesson.Status, scene string, offset, limit int) (Page, error) {
	return r.page(store.Ranked(status, scene), offset, limit)
}

// BrowseReview pages through the lessons that await review, newest first in each store.
func (r Reporter) BrowseReview(offset, limit int) (Page, error) {
	return r.page(store.ToReview(), offset, limit)
}

// Affected returns the lessons that a pending proposal would add to, replace or retract.
func (r Reporter) Affected(l lesson.Lesson) (affected []lesson.Lesson) {
	if l.Status != lesson.Pending || l.Request == nil {
		return nil
	}
	for _, id := range lesson.Joined(l.Request.Replaces, []string{l.Request.SameAs}) {
		if _, other, err := r.mem.Find(id); err == nil {
			affected = append(affected, other)
		}
	}
	return affected
}

func (r Reporter) page(runs []store.Run, offset, limit int) (page Page, err error) {
	for _, holder := range r.mem.Stores() {
		for _, run := range runs {
			found, total, err := holder.Page(run, max(0, offset-page.Total), limit-len(page.Entries))
			if err != nil {
				return Page{}, err
			}
			page.Total += total
			for _, l := range found {
				page.Entries = append(page.Entries, holder.Entry(l))
			}
		}
	}
	return page, nil
}

// MostSaid returns the project's active lessons in the user's own words, the
// most often stated first.
func (r Reporter) MostSaid() (said []lesson.Lesson, err error) {
	if !r.mem.Own.Readable() {
		return nil, nil
	}
	err = r.mem.Own.EachLesson(func(l lesson.Lesson) error {
		if l.Status == lesson.Active && l.Source == lesson.FromUser {
			said = append(said, l)
		}
		return nil
	})
	slices.SortStableFunc(said, func(a, b lesson.Lesson) int {
		return cmp.Or(cmp.Compare(b.Evidence, a.Evidence), b.LastSeen.Compare(a.LastSeen))
	})
	return said, err
}
