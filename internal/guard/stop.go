package guard

import (
	"rlhf/internal/lesson"
)

// Unmet reports whether the guard forbids ending the turn, and why.
func Unmet(g lesson.Guard, met func(lesson.Need) bool) (why string, tripped bool) {
	for _, check := range g.Checks {
		if check.Kind == lesson.StopCheck && check.Needs != nil && (met == nil || !met(*check.Needs)) {
			return unmetReason(*check.Needs), true
		}
	}
	return "", false
}
