package guard

import (
	"math"
	"slices"

	"rlhf/internal/lesson"
)

func (a *Analysis) outOfOrder(check lesson.Check, met func(lesson.Need) bool) string {
	if check.Needs == nil {
		return ""
	}
	for i, run := range a.runs {
		if !a.performs(i, check.Command) || a.provides(*check.Needs, run.After, i) || !a.concerns(run) {
			continue
		}
		if met == nil || !met(*check.Needs) || a.editsBetween(0, i) {
			return "it runs " + quoteRun(run) + ", but " + unmetReason(*check.Needs)
		}
	}
	return ""
}

// Meets reports whether the call's success shows that the need has been met,
// after any edit that the call makes.
func (a *Analysis) Meets(need lesson.Need) bool { return a.provides(need, a.proven, math.MaxInt) }

// provides reports whether one of the runs indexed by succeeded meets the need,
// with no edit between it and the run at index until.
func (a *Analysis) provides(need lesson.Need, succeeded []int, until int) bool {
	return slices.ContainsFunc(succeeded, func(i int) bool {
		return a.satisfies(i, need) && !a.editsBetween(i+2, until)
	})
}

func (a *Analysis) editsBetween(firstStep, lastStep int) bool {
	return slices.ContainsFunc(a.files, func(f file) bool { return firstStep <= f.Step && f.Step <= lastStep && f.isEdit() })
}

func (a *Analysis) satisfies(i int, need lesson.Need) bool {
	return a.performs(i, need.Command) || need.Task != "" && a.runs[i].Does(need.Task)
}

// NeedKey returns a name that equal needs share.
func NeedKey(need lesson.Need) string {
	if need.Command == nil {
		return need.Task
	}
	return need.Task + ":" + describeCommand(*need.Command)
}

func unmetReason(need lesson.Need) string {
	return describeNeed(need) + " must succeed first, after the last edit"
}
