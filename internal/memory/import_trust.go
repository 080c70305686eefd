package memory

import "rlhf/internal/lesson"

// disown takes from somebody else's event all that would speak for the user:
// quotes that nobody here has checked, approvals, and what a pending proposal
// asks to do to other lessons. It reports whether there was any.
func disown(ev *lesson.Event) (changed bool) {
	for _, quotes := range particularsOf(ev).quotes {
		changed, *quotes = changed || len(*quotes) > 0, nil
	}
	l := ev.Lesson
	if l == nil {
		return changed
	}
	changed = changed || l.ApprovedBy != "" || l.Request != nil
	if l.ApprovedBy = ""; l.Request != nil {
		l.Request = &lesson.Request{Why: "it was still waiting in the store that it was imported from", Retracts: l.Request.Retracts}
		if l.Request.Retracts {
			l.Status = lesson.Forgotten
		}
	}
	return changed
}

// provisional reports a lesson that only the user can put to lasting use.
func provisional(l lesson.Lesson) bool {
	return l.Request != nil || l.Status == lesson.ForSession || l.Session != ""
}
