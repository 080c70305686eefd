package rules

import (
	"reflect"
	"slices"
	"time"

	"rlhf/internal/english/reader"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
)

// Ignored returns the rules that the user has had to repeat in a correction,
// since a time and since they were written, the most repeated first.
func (b *Book) Ignored(from time.Time) ([]report.IgnoredRule, error) {
	ignored := []report.IgnoredRule{}
	if b.mem.Own.ActiveLessons() == 0 {
		return ignored, nil
	}
	held, err := b.held()
	if err != nil {
		return nil, err
	}
	last, known := b.lastLook(), b.answers()
	for _, p := range b.read(last.Nested, nil).passages {
		since := last.written(p)
		if from.After(since) {
			since = from
		}
		for _, r := range b.rulesOf(p, known) {
			r = r.given(held[r.ID])
			repeats, err := b.repeats(r, p, since)
			if err != nil {
				return nil, err
			}
			if repeats.Count > 0 {
				ignored = append(ignored, report.IgnoredRule{ID: r.ID, File: r.File, Line: r.Line, Text: r.Text, State: string(r.State), Repeated: repeats})
			}
		}
	}
	slices.SortStableFunc(ignored, func(a, b report.IgnoredRule) int { return b.Repeated.Count - a.Repeated.Count })
	return ignored, nil
}

// repeats counts the feedback behind the user's lessons that say the same as a rule, or check the same.
func (b *Book) repeats(r Rule, p *passage, since time.Time) (repeats lesson.Occurrences, _ error) {
	near, err := b.mem.Own.NearInWords(r.Text)
	if err != nil {
		return repeats, err
	}
	var texts reader.Reader
	counted := map[string]bool{}
	for _, l := range near {
		same, _ := texts.Compare(r.Text, l.Text)
		if !same && p.IsRule {
			same, _ = texts.Compare(p.Wording, l.Text)
		}
		if l.Source == lesson.FromAgent || !same && !shareACheck(r.Guard, l.Guard) {
			continue
		}
		for _, id := range l.Feedback {
			said, found, err := b.mem.Own.Feedback(id)
			if err != nil {
				return repeats, err
			}
			if found && !counted[id] && !said.At.Before(since) {
				counted[id] = true
				if repeats.Count++; said.At.After(repeats.Last) {
					repeats.Last = said.At
				}
			}
		}
	}
	return repeats, nil
}

func shareACheck(a, b *lesson.Guard) bool {
	return a != nil && b != nil && slices.ContainsFunc(a.Checks, func(one lesson.Check) bool {
		return slices.ContainsFunc(b.Checks, func(other lesson.Check) bool {
			other.Mode, other.Instead = one.Mode, one.Instead
			return reflect.DeepEqual(one, other)
		})
	})
}
