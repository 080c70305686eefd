package enforce

import (
	"slices"

	"rlhf/internal/enforce/result"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// OnResults returns the enforced lessons that can be held against changed files.
func (e Enforcer) OnResults() (rules []lesson.Lesson, err error) {
	overrider := e.mem.Overriders()
	for _, holder := range e.mem.Stores() {
		lessons, err := holder.Triggered(lesson.OnFile, lesson.OnStop)
		if err != nil {
			return nil, err
		}
		rules = append(rules, slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return !e.holdsOnResults(holder, l, overrider) })...)
	}
	exceptions := e.mem.Exceptions()
	for i, l := range rules {
		rules[i] = exceptions.OnFiles(l)
	}
	return rules, nil
}

// AnyOnResults reports whether OnResults has any, and stops at the first.
func (e Enforcer) AnyOnResults() (bool, error) {
	overrider := e.mem.Overriders()
	for _, holder := range e.mem.Stores() {
		holds := func(l lesson.Lesson) bool { return e.holdsOnResults(holder, l, overrider) }
		if found, err := holder.AnyTriggered(holds, lesson.OnFile, lesson.OnStop); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (e Enforcer) holdsOnResults(holder *memory.Store, l lesson.Lesson, overrider func(*memory.Store, lesson.Lesson) string) bool {
	l.Within = l.Guard.Within
	return l.Enforced() && e.mem.InSession(l) && result.ConcernsFiles(l) && overrider(holder, l) == ""
}
