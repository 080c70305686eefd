package memory

import "rlhf/internal/lesson"

// LivesOn returns the lesson that one was approved or merged into, through any
// number of such steps. It reports false for any other, and for an unknown id.
func (r *Reader) LivesOn(prefix string) (live lesson.Lesson, moved bool) {
	_, live, err := r.Find(prefix)
	// An edited journal may hold a circle.
	seen := map[string]bool{}
	for err == nil && carriedOver(live) && !seen[live.ID] {
		seen[live.ID] = true
		var next lesson.Lesson
		if _, next, err = r.Find(live.Successor); err == nil {
			live, moved = next, true
		}
	}
	return live, moved
}

// carriedOver leaves out an approved retraction, whose successor is the lesson that it ended.
func carriedOver(l lesson.Lesson) bool {
	retracts := l.Request != nil && l.Request.Retracts
	return l.Successor != "" && (l.Status == lesson.Merged || l.Status == lesson.Approved && !retracts)
}
