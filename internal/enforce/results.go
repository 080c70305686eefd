package enforce

import (
	"slices"

	"rlhf/internal/enforce/result"
	"rlhf/internal/lesson"
)

// OnResults returns the enforced lessons that can be held against changed files.
func (e Enforcer) OnResults() (rules []lesson.Lesson, err error) {
	overrider := e.mem.Overriders()
	for _, holder := range e.mem.Stores() {
		lessons, err := holder.Triggered(lesson.OnFile, lesson.OnStop)
		if err != nil {
			return nil, err
		}
		rules = append(rules, slices.DeleteFunc(lessons, func(l lesson.Lesson) bool {
			l.Within = l.Guard.Within
			return !l.Enforced() || !e.mem.InSession(l) || !result.ConcernsFiles(l) || overrider(holder, l) != ""
		})...)
	}
	exceptions := e.mem.Exceptions()
	for i, l := range rules {
		rules[i] = exceptions.OnFiles(l)
	}
	return rules, nil
}
