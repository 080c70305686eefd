package guard

import "rlhf/internal/lesson"

// Trips reports whether the action trips the guard, and says what in it does.
// The function met tells what has succeeded since the session's last edit; if
// it is nil, nothing has. The guard's state and mode are the caller's concern.
func Trips(g lesson.Guard, a *Analysis, met func(lesson.Need) bool) (why string, tripped bool) {
	a = a.inside(g.Within)
	for _, check := range g.Checks {
		switch check.Kind {
		case lesson.CommandCheck:
			why = a.forbiddenCommand(check, g.InsteadOf(check))
		case lesson.PathCheck:
			why = a.forbiddenPath(check)
		case lesson.ContentCheck:
			why = a.forbiddenContent(check)
		case lesson.MessageCheck:
			why = a.forbiddenMessage(check)
		case lesson.OrderCheck:
			why = a.outOfOrder(check, met)
		case lesson.StopCheck, lesson.ChangeCheck:
		}
		if why != "" {
			return why, true
		}
	}
	return "", false
}
