// Package vocab labels text with a scene, tags, an outcome and a lesson type.
package vocab

import (
	"maps"
	"slices"
	"strings"

	"rlhf/internal/config"
	"rlhf/internal/lesson"
)

// Vocabulary is the built-in labels with a project's own. It is safe for
// concurrent use.
type Vocabulary struct{ scenes, domains, activities []class }

// New returns the vocabulary that cfg describes.
func New(cfg config.Config) *Vocabulary {
	return &Vocabulary{
		scenes:     merged(cfg.Scenes, scenes, cfg.ReplaceScenes),
		domains:    merged(cfg.Tags, domains, cfg.ReplaceTags),
		activities: merged(nil, activities, cfg.ReplaceTags),
	}
}

// merged puts the project's own classes first, so that they win ties.
func merged(own map[string][]string, builtIn []class, replace bool) (all []class) {
	for _, name := range slices.Sorted(maps.Keys(own)) {
		c := class{name: name}
		for _, keyword := range own[name] {
			c.keywords += strings.Join(split(keyword), "+") + " "
		}
		all = append(all, c)
	}
	if replace {
		return all
	}
	for _, c := range builtIn {
		if i := slices.IndexFunc(all, func(other class) bool { return other.name == c.name }); i >= 0 {
			all[i].keywords += c.keywords
		} else {
			all = append(all, c)
		}
	}
	return all
}

// Label places text in the vocabulary. Tags is never nil, and text without a
// signal has no outcome.
func (v *Vocabulary) Label(text string, signal lesson.Signal) lesson.Labels {
	p := read(text)
	domains, activities := p.all(v.domains), p.all(v.activities)
	tags := append([]string{}, domains...)
	for _, activity := range activities {
		if !slices.Contains(tags, activity) {
			tags = append(tags, activity)
		}
	}
	outcome := outcomeOf(p, signal)
	return lesson.Labels{
		Scene:    p.best(v.scenes),
		Domain:   firstOr(domains, lesson.General),
		Activity: firstOr(activities, lesson.General),
		Tags:     tags,
		Outcome:  outcome,
		Severity: SeverityOf(outcome),
	}
}

func outcomeOf(text passage, signal lesson.Signal) string {
	switch signal {
	case lesson.Positive:
		return firstOr(text.all(successes), "standard-success")
	case lesson.Negative:
		return firstOr(text.all(failures), "general-error")
	default:
		return ""
	}
}

// Type says what kind of lesson text is. Praise is never a risk, and is a
// pattern to repeat unless its words say otherwise.
func (v *Vocabulary) Type(text string, signal lesson.Signal) lesson.Type {
	found, fallback := read(text).all(types), lesson.Fact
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
	var names []string
	for _, c := range v.scenes {
		names = append(names, c.name)
	}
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
