package report

import "rlhf/internal/lesson"

// Glance is the few figures of a status line.
type Glance struct {
	Lessons int `json:"lessons"`
	// Recalled counts the lessons that a session was given, and Stopped its calls that guards stopped.
	Recalled int `json:"recalled"`
	Stopped  int `json:"stopped"`
	Reviews  int `json:"reviews"`
}

// Glance counts, and decodes no lesson. The session may be empty.
func (r Reporter) Glance(session string) (Glance, error) {
	queue, err := r.BrowseReview(0, 0)
	g := Glance{Lessons: r.mem.ActiveLessons(), Reviews: queue.Total}
	if err != nil || session == "" {
		return g, err
	}
	past, err := r.mem.Own.RecentActivity(lesson.SessionHash(session))
	recalled := map[string]bool{}
	for _, each := range past {
		switch each.Kind {
		case lesson.Recalled:
			for _, id := range each.Lessons {
				recalled[id] = true
			}
		case lesson.Blocked:
			g.Stopped++
		case lesson.Passed:
			g.Stopped = max(0, g.Stopped-1)
		}
	}
	g.Recalled = len(recalled)
	return g, err
}
