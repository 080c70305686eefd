// Package notice tells the user of each change to their memory, in one line
// with its undo. What was learned outside a hook waits for the next one.
package notice

import (
	"fmt"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// Line describes an outcome. It is empty if nothing changed.
func Line(outcome memory.Outcome) string {
	l := outcome.Lesson
	switch {
	case outcome.Idle, outcome.Action == memory.Retracted && len(outcome.Replaced) == 0:
		return ""
	case outcome.Action == memory.Held:
		return fmt.Sprintf("%s waits for you, since %s (approve: rlhf review keep %s)", quoted(l, 100), l.Request.Why, l.ID)
	case outcome.Action == memory.Retracted:
		return fmt.Sprintf("forgot %s (undo: %s)", each(outcome.Replaced, " and ", func(l lesson.Lesson) string { return quoted(l, 100) }),
			each(outcome.Replaced, "; ", func(l lesson.Lesson) string { return "rlhf restore " + l.ID }))
	case outcome.Action == memory.Suspended:
		return fmt.Sprintf("paused the guard %s, since you may have taken it back (enforce it again: rlhf guard enable %s; drop the rule: rlhf forget %[2]s)", quoted(l, 80), l.ID)
	}
	return change(outcome) + enforcement(l)
}

func change(outcome memory.Outcome) string {
	l := outcome.Lesson
	text := quoted(l, 100) + reach(outcome)
	switch {
	case len(outcome.Absorbed) > 0:
		return fmt.Sprintf("merged %s into %s (undo: rlhf undo %s)", quoted(outcome.Absorbed[0], 60), text, outcome.Absorbed[0].ID)
	case outcome.Action == memory.Merged:
		return fmt.Sprintf("heard %d times now: %s (not the same? rlhf undo %s)", l.Evidence, text, l.ID)
	case outcome.Action == memory.Updated:
		return fmt.Sprintf("updated %s (drop it: rlhf forget %s)", text, l.ID)
	case outcome.Action == memory.Superseded:
		old, undo := outcome.Replaced[0], "rlhf undo "+l.ID
		if old.InForce() {
			undo = "rlhf forget " + l.ID
		} else if outcome.Everywhere {
			undo = "rlhf undo " + old.ID
		}
		return fmt.Sprintf("learned %s in place of %s (undo: %s)", text, each(outcome.Replaced, " and ", func(l lesson.Lesson) string { return quoted(l, 60) }), undo)
	case l.Source == lesson.FromAgent:
		return fmt.Sprintf("the agent noted %s (undo: rlhf forget %s)", text, l.ID)
	}
	return fmt.Sprintf("learned %s (undo: rlhf forget %s)", text, l.ID)
}

func reach(outcome memory.Outcome) string {
	switch {
	case outcome.Everywhere:
		return " for all your projects"
	case outcome.Lesson.Status == lesson.ForSession:
		return " for this session only"
	}
	return ""
}

func enforcement(l lesson.Lesson) string {
	switch {
	case l.Enforced() && l.Guard.Mode == lesson.Ask:
		return fmt.Sprintf("; asking you first, under: %s (rlhf guard disable %s)", guard.Describe(*l.Guard), l.ID)
	case l.Enforced():
		return fmt.Sprintf("; enforcing: %s (rlhf guard disable %s)", guard.Describe(*l.Guard), l.ID)
	case l.Guard != nil && l.Guard.State == lesson.GuardProposed:
		return fmt.Sprintf("; could enforce: %s (rlhf guard enable %s)", guard.Describe(*l.Guard), l.ID)
	}
	return ""
}

func quoted(l lesson.Lesson, chars int) string {
	return "“" + words.Clip(words.OneLine(l.Text), chars) + "”"
}

func each(lessons []lesson.Lesson, separator string, name func(lesson.Lesson) string) string {
	names := make([]string, len(lessons))
	for i, l := range lessons {
		names[i] = name(l)
	}
	return strings.Join(names, separator)
}
