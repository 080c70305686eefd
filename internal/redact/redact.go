// Package redact removes secrets and user names from text before it is stored.
package redact

import (
	"slices"

	"rlhf/internal/lesson"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// maxPasses keeps any text from stalling a hook.
const maxPasses = 8

// Text replaces secrets by Mark and home folders by "~", and keeps the rest.
// Redacting the result again changes nothing.
func Text(s string) string { return hide(s, true) }

// Secrets is Text for secrets alone: home folders stay.
func Secrets(s string) string { return hide(s, false) }

func hide(s string, homes bool) string {
	// One replacement can give another its context, so repeat until none applies.
	for range maxPasses {
		clean := hideNearby(hideNamedValues(hideShapes(applyRules(hideManifestData(s), homes))))
		if clean == s {
			break
		}
		s = clean
	}
	return s
}

// Draft redacts a lesson's wording.
func Draft(d lesson.Draft) lesson.Draft {
	d.Text, d.Mistake = Text(d.Text), Text(d.Mistake)
	return d
}

// Feedback redacts all free text in f. The caller's slices are not changed.
func Feedback(f lesson.Feedback) lesson.Feedback {
	f.Text = Text(f.Text)
	f.Turn.Request, f.Turn.Said = Text(f.Turn.Request), Text(f.Turn.Said)
	f.Turn.Actions = each(f.Turn.Actions, action)
	f.Drafts = each(f.Drafts, Draft)
	f.Tags = each(f.Tags, Text)
	return f
}

func action(a lesson.Action) lesson.Action {
	a.Tool, a.Command, a.Path = Text(a.Tool), Text(a.Command), Text(a.Path)
	return a
}

func each[T any](items []T, redact func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = redact(item)
	}
	return items
}
