// Package notice tells the user of each change to their memory, in one line
// with its undo. What was learned outside a hook waits for the next one.
package notice

import (
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// Line describes an outcome, and what it did to any guard. It is empty if nothing changed.
func Line(outcome memory.Outcome) string {
	line := Summary(outcome)
	if outcome.Action == memory.Suspended || outcome.Action == memory.Retracted {
		outcome.Guards = slices.DeleteFunc(slices.Clone(outcome.Guards), func(c lifecycle.GuardChange) bool { return c.After == nil })
	}
	for _, more := range Guards(outcome.Guards) {
		line += "; " + more
	}
	return line
}

// Guards describes each change to what is enforced, except the first guard of
// a new lesson, which is told with that lesson.
func Guards(changes []lifecycle.GuardChange) (lines []string) {
	const most = 10
	for _, c := range changes {
		line := fmt.Sprintf("the guard of %s %s ", c.ID, quoted(lesson.Lesson{Draft: lesson.Draft{Text: c.Text}}, 60))
		switch {
		case c.New && c.Why == "":
			continue
		case c.After != nil && c.Before != nil:
			line += "changed from " + acting(c.Before) + " to " + acting(c.After)
		case c.After != nil:
			line += "now acts: " + acting(c.After)
		case c.Before != nil:
			line += "no longer acts: " + acting(c.Before)
		default:
			line += "does not act"
		}
		if c.Why != "" {
			line += ", since " + c.Why
		}
		if c.Paused {
			line += " (it is paused; enforce it: rlhf guard enable " + c.ID + ")"
		}
		lines = append(lines, line)
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("%d more guards changed; see rlhf guard list", len(lines)-most))
	}
	return lines
}

func acting(g *lesson.Guard) string {
	how := string(g.Mode)
	if g.Instead != "" {
		how += "; instead: " + words.OneLine(g.Instead)
	}
	return guard.Describe(*g) + " (" + how + ")"
}

// Summary is the part of Line that concerns the outcome's own lesson.
func Summary(outcome memory.Outcome) string {
	l := outcome.Lesson
	switch {
	case outcome.Idle:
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
