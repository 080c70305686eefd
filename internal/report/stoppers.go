package report

import (
	"cmp"
	"errors"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Stopper is a lesson whose guard stopped calls in a period. It may have gone
// out of use since; one that no store has any more has only its ID and Calls.
type Stopper struct {
	ID     string        `json:"id"`
	Text   string        `json:"text"`
	Status lesson.Status `json:"status,omitempty"`
	Calls  int           `json:"calls"`
}

// stoppers come with the most calls first.
func (r Reporter) stoppers(days []store.SessionDay) ([]Stopper, error) {
	calls := map[string]int{}
	for _, day := range days {
		for id, n := range day.BlocksBy {
			calls[id] += n
		}
	}
	stoppers := []Stopper{}
	for id, n := range calls {
		_, l, err := r.mem.Find(id)
		if err != nil && !errors.Is(err, lesson.ErrNotFound) && !errors.Is(err, store.ErrAmbiguous) {
			return nil, err
		}
		if l.ID != id {
			l = lesson.Lesson{}
		}
		stoppers = append(stoppers, Stopper{id, l.Text, l.Status, n})
	}
	slices.SortFunc(stoppers, func(a, b Stopper) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.ID, b.ID)) })
	return stoppers, nil
}

// Fate is empty for a lesson that is in use, and otherwise says why it is not.
func (s Stopper) Fate() string {
	if s.Status == lesson.Active {
		return ""
	}
	return cmp.Or(string(s.Status), "no longer stored")
}
