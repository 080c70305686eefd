package compile

import (
	"path"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

const (
	grants      phrase.List = "you can|you may|go ahead and|feel free to|youre allowed to|you are allowed to|its ok to|its okay to|its fine to|ok to|okay to|fine to|i allow you to|you have my permission to|i give you permission to"
	grantsAfter phrase.List = "is fine|is ok|is okay|is allowed|are fine"
	forOnce     phrase.List = "this once|just this once|this time|just this time|for now|for this|for this one|just for this|just once|for once|one time|as an exception|anyway"
	skips       phrase.List = "skip|no need to|no need for|dont bother with|dont bother|dont need to|you dont need to|dont run|without"
)

// MayLift is a quick test that spares most prompts the loading of every guard.
func MayLift(m *english.Message) bool {
	return len(m.Own().Text) <= maxTextBytes && m.Own().Phrases().Has(grants+"|"+grantsAfter+"|"+forOnce)
}

// Lifts reports whether the user's message allows, for now, just what g forbids.
func Lifts(m *english.Message, g lesson.Guard) bool {
	if len(m.Own().Text) > maxTextBytes {
		return false
	}
	p := parser{sentences: stated(m.Own().Spans(), politeOrders)}
	for _, s := range p.sentences {
		for _, c := range clauses(s) {
			c = c.Skip("but|and|so|ok|okay|yes|please|actually")
			granted := c.Skip(forOnce).Skip("just").Opens(grants) || c.Has(grantsAfter)
			if (granted || s.Has(forOnce)) && p.allows(c.Skip(forOnce).Skip("just|go ahead|"+grants), g) {
				return true
			}
		}
	}
	return false
}

func (p *parser) allows(c phrase.Span, g lesson.Guard) bool {
	if _, skipped, found := c.Cut(skips); found && !c.Opens("dont skip|never|do not|dont commit|dont push") {
		needs, _ := p.readNeeds(skipped)
		if slices.ContainsFunc(g.Checks, func(check lesson.Check) bool { return check.Needs != nil && waives(needs, *check.Needs) }) {
			return true
		}
	}
	if c.Opens(forbids) || c.Until(grantsAfter).Has("is|was|are|were|failed|fails|worked|works|broke") || c.Has("not|never") && !c.Opens(runVerbs) {
		return false
	}
	allowed := p.predicate(c.Until(forOnce+"|"+grantsAfter+"|"+contrasts), lesson.Deny)
	for _, check := range g.Checks {
		if slices.ContainsFunc(allowed.checks, func(a lesson.Check) bool { return covers(a, check) }) {
			return true
		}
	}
	return false
}

func waives(skipped []lesson.Need, need lesson.Need) bool {
	return slices.ContainsFunc(skipped, func(s lesson.Need) bool {
		if need.Command == nil {
			return need.Task != "" && s.Task == need.Task
		}
		return s.Command != nil && s.Command.Program == need.Command.Program || s.Task != "" && strings.Contains(commandLine(*need.Command), s.Task)
	})
}

func commandLine(c lesson.Command) string {
	return strings.Join(slices.Concat([]string{c.Program}, c.Sub, c.Flags, c.Args), " ")
}

// covers reports whether what was allowed is an instance of what is forbidden.
func covers(allowed, forbidden lesson.Check) bool {
	if allowed.Kind != forbidden.Kind {
		return false
	}
	switch allowed.Kind {
	case lesson.CommandCheck:
		// "Use pip" allows "pip install", but "push" does not allow a force push.
		bare := commandLine(*allowed.Command) == forbidden.Command.Program && len(forbidden.Command.Flags) == 0 && jobOf(forbidden.Command.Program) != ""
		return bare || stops(forbidden, invocation(*allowed.Command), "")
	case lesson.ContentCheck, lesson.MessageCheck:
		return strings.EqualFold(strings.Trim(textOf(allowed), ".();"), strings.Trim(textOf(forbidden), ".();"))
	default:
		shared := slices.ContainsFunc(allowed.Access, func(a lesson.Access) bool { return slices.Contains(forbidden.Access, a) })
		return shared && slices.ContainsFunc(allowed.Paths, func(name string) bool { return isAmong(name, forbidden.Paths) })
	}
}

func isAmong(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(name))
		return matched || strings.Contains("/"+strings.Trim(name, "/")+"/", "/"+strings.Trim(pattern, "/")+"/")
	})
}

// ForOnce reports whether a message marks what it says as an exception.
func ForOnce(m *english.Message) bool { return m.Own().Phrases().Without("anyway").Has(forOnce) }
