// Package vocab labels text with a scene, tags, an outcome and a lesson type.
package vocab

import (
	"slices"
	"sync"

	"rlhf/internal/config"
	"rlhf/internal/lesson"
)

// Vocabulary is the built-in labels with a project's own. It is safe for
// concurrent use.
type Vocabulary struct {
	scenes, domains, activities, successes, failures, types func() *matcher
}

// New returns the vocabulary that cfg describes. Its tables are built on first use.
func New(cfg config.Config) *Vocabulary {
	return &Vocabulary{
		scenes:     lazily(unless(cfg.ReplaceScenes, scenes), cfg.Scenes),
		domains:    lazily(unless(cfg.ReplaceTags, domains), cfg.Tags),
		activities: lazily(unless(cfg.ReplaceTags, activities), nil),
		successes:  lazily(successes, nil),
		failures:   lazily(failures, nil),
		types:      lazily(types, nil),
	}
}

func lazily(builtIn []class, extra map[string][]string) func() *matcher {
	return sync.OnceValue(func() *matcher { return newMatcher(builtIn, extra) })
}

func unless(replaced bool, builtIn []class) []class {
	if replaced {
		return nil
	}
	return builtIn
}

// Label places text in the vocabulary. Tags is never nil, and text without a
// signal has no outcome.
func (v *Vocabulary) Label(text string, signal lesson.Signal) lesson.Labels {
	p := read(text)
	domains, activities := v.domains().all(p), v.activities().all(p)
	tags := append([]string{}, domains...)
	for _, activity := range activities {
		if !slices.Contains(tags, activity) {
			tags = append(tags, activity)
		}
	}
	outcome := v.outcome(p, signal)
	return lesson.Labels{
		Scene:    v.scenes().best(p, lesson.General),
		Domain:   firstOr(domains, lesson.General),
		Activity: firstOr(activities, lesson.General),
		Tags:     tags,
		Outcome:  outcome,
		Severity: SeverityOf(outcome),
	}
}

func (v *Vocabulary) outcome(text passage, signal lesson.Signal) string {
	switch signal {
	case lesson.Positive:
		return firstOr(v.successes().all(text), "standard-success")
	case lesson.Negative:
		return firstOr(v.failures().all(text), "general-error")
	default:
		return ""
	}
}

// Type says what kind of lesson text is. Praise is never a risk, and is a
// pattern to repeat unless its words say otherwise.
func (v *Vocabulary) Type(text string, signal lesson.Signal) lesson.Type {
	found, fallback := v.types().all(read(text)), lesson.Fact
	switch signal {
	case lesson.Positive:
		found = slices.DeleteFunc(found, func(name string) bool { return name == string(lesson.Risk) })
		fallback = lesson.Pattern
	case lesson.Negative:
		fallback = lesson.Risk
	case lesson.None:
	}
	return lesson.Type(firstOr(found, string(fallback)))
}

// Scenes lists every scene that Label can give.
func (v *Vocabulary) Scenes() []string {
	names := slices.Clone(v.scenes().names)
	if !slices.Contains(names, lesson.General) {
		names = append(names, lesson.General)
	}
	return names
}

// SeverityOf returns an outcome's severity: low for a success, and medium for
// an unknown outcome or none.
func SeverityOf(outcome string) lesson.Severity {
	switch outcome {
	case "hallucination":
		return lesson.Critical
	case "factual-error":
		return lesson.High
	case "inefficiency", "quick-success", "deep-success", "creative-success", "standard-success":
		return lesson.Low
	default:
		return lesson.Medium
	}
}

func firstOr(names []string, fallback string) string {
	if len(names) == 0 {
		return fallback
	}
	return names[0]
}
