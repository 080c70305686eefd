package compile

import (
	"path"
	"slices"
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

// limits are the words by which a clause narrows its neighbour.
const limits = exceptions + "|exception|exceptions|excluding|unless|until|till|if|when|whenever|while|during|once|as long as|provided|at least|only in|only on|only for|only applies"

// qualified applies to a rule a neighbouring clause that is no rule itself. A
// reason or an alternative changes nothing; a place or an exception becomes part
// of the rule; any other limit makes it unsure.
func (p *parser) qualified(r rule, c phrase.Span, sameSentence bool) rule {
	contrasted := c.Skip(",").Opens("but|however|though|although")
	c = c.Skip(leadIns + "|however")
	switch {
	case len(c) == 0 || len(r.checks) == 0 || c.Is(askFirst):
		return r
	case isWrapper(c) && r.all(func(check lesson.Check) bool { return check.Command != nil }):
		return p.wrapped(r, c)
	case c.Opens(exceptions):
		return r.placed(c)
	case contrasted || c.Has(grants+"|"+grantsAfter+"|are ok|are allowed|its fine|thats fine|its ok"):
		return p.excepted(r, c)
	case c.Opens("because|since|cause|so that|otherwise"), c.Opens(reasons) && !c.Has("only|unless|except"):
		return r
	case c.Opens(conditions) && sameSentence:
		return r.placed(c)
	case c.Opens(chooses+"|always use") && !c.Has("unless|until|"+exceptions):
		if _, where, found := c.Cut("in|under|inside"); found && r.concerns(c) {
			return r.outside(where)
		}
		return r
	}
	r.unsure = r.unsure || c.Opens(limits) && (sameSentence || !c.Opens("if|when|whenever")) || c.Has("unless|except|exception|only applies") ||
		sameSentence && (c.Has(limits) || c[len(c)-1].Word == "only" || c.Opens("only"))
	return r
}

// isWrapper recognises "only via `docker exec`" and "always run it through ssh".
func isWrapper(c phrase.Span) bool {
	rest := c.Skip("except|" + demands + "|" + runVerbs + "|it|them|go")
	return rest.Opens("through|via") || rest.Opens(through) && c.Has("only|always|it") && isProgramAt(rest[1:])
}

// wrapped lets the commands of a rule run through a wrapper. If that cannot be
// read, a plain ban would stop what was asked for, so no check is left.
func (p *parser) wrapped(r rule, c phrase.Span) rule {
	_, wrapper, _ := c.Cut(through)
	var commands []lesson.Command
	for _, check := range r.checks {
		commands = append(commands, *check.Command)
	}
	allowed := p.unlessVia(commands, wrapper)
	r.checks, r.unsure = allowed.checks, r.unsure || allowed.unsure || allowed.within != nil
	return r
}

// cutOff returns the limits that the message sets on the text, outside the text:
// the opening of its sentence, and an exception after it.
func (p *parser) cutOff() (remarks []remark) {
	if len(p.sentences) == 0 {
		return nil
	}
	says := func(s, part phrase.Span) bool {
		return strings.Contains(strings.ToLower(s.Written()), strings.ToLower(part.Written()))
	}
	isNew := func(c phrase.Span) bool {
		return !slices.ContainsFunc(p.sentences, func(s phrase.Span) bool { return says(s, c) })
	}
	for i, s := range p.around {
		if !says(s, p.sentences[0]) {
			continue
		}
		if s = s.Skip(leadIns); len(s) > 0 {
			if opening := asSetting(s, clauses(s)[0]); opening.Opens(conditions) && isNew(clauses(s)[0]) {
				remarks = append(remarks, remark{words: opening})
			}
		}
		for _, later := range p.around[i:min(i+2, len(p.around))] {
			for _, c := range clauses(later) {
				if c.Skip(leadIns).Opens(exceptions+"|unless|exception") && isNew(c) {
					remarks = append(remarks, remark{words: c})
				}
			}
		}
	}
	return remarks
}

// excepted reads a clause that allows something: "but yarn in apps/admin".
func (p *parser) excepted(r rule, c phrase.Span) rule {
	subject, where, found := c.Cut("in|under|inside")
	subject = subject.Skip(grants + "|" + chooses + "|" + demands).Until(grantsAfter + "|fine|ok")
	if found && (len(subject) == 0 || len(subject) == 1 && (r.concerns(subject) || subject.Opens(pronouns+"|its|thats|not"))) {
		return r.outside(where)
	}
	// "Never force push, a plain push is fine" allows what was never forbidden.
	other := p.predicate(subject.Skip(determiners), lesson.Deny)
	apart := len(other.checks) > 0 && !slices.ContainsFunc(r.checks, func(check lesson.Check) bool {
		return slices.ContainsFunc(other.checks, func(allowed lesson.Check) bool { return covers(allowed, check) })
	})
	narrow := r.checks[0].Command != nil && !r.coversProgram() && !found && !c.Has(conditions+"|"+pronouns+"|its|thats") && c.Has(grantsAfter) && other.checks == nil
	r.unsure = r.unsure || !apart && !narrow
	return r
}

// concerns reports whether s names a program that the rule forbids outright.
func (r rule) concerns(s phrase.Span) bool {
	return slices.ContainsFunc(r.checks, func(check lesson.Check) bool {
		return check.Command != nil && slices.ContainsFunc(s.Skip(chooses), func(t phrase.Token) bool { return strings.EqualFold(t.Raw, check.Command.Program) })
	})
}

// placed applies words such as "in api/, except in api/old/" to a rule. Whatever
// else they say makes it unsure.
func (r rule) placed(s phrase.Span) rule {
	if isIdle(s) || len(r.checks) == 0 {
		return r
	}
	here, excepted, hasException := s.Skip(harmless).Cut(exceptions)
	if where, ok := here.Skip("when working|when|for|only").After("in|under|inside|inside of|within|anywhere in|anywhere under"); ok {
		r = r.inside(where)
	} else {
		r = r.withTail(here)
	}
	if hasException {
		r = r.outside(excepted)
	}
	return r
}

func (r rule) inside(where phrase.Span) rule {
	paths, rest := readPlace(where)
	if paths != nil && r.all(func(c lesson.Check) bool { return c.Kind == lesson.ContentCheck && c.Paths == nil }) {
		return r.each(func(c *lesson.Check) { c.Paths = paths }).withTail(rest)
	}
	return r.limitedTo(where, "")
}

func (r rule) outside(where phrase.Span) rule {
	paths, rest := readPlace(where)
	if paths != nil && r.all(func(c lesson.Check) bool { return c.Kind == lesson.ContentCheck || c.Kind == lesson.PathCheck }) {
		return r.each(func(c *lesson.Check) { c.Except = slices.Concat(c.Except, paths) }).withTail(rest)
	}
	return r.limitedTo(where, "!")
}

// limitedTo takes only folders that are named as such: "tests" is a kind of file.
func (r rule) limitedTo(where phrase.Span, sign string) rule {
	paths, rest := readPlace(where)
	_, err := guard.Folders(paths)
	class, _ := where.Skip(determiners + "|" + places).Lookup(fileClasses)
	if paths == nil || err != nil || class != nil && !where.Has("folder|dir|directory") || slices.ContainsFunc(paths, isNoFolder) ||
		sign == "" && r.within != nil || !r.all(func(c lesson.Check) bool { return c.Kind != lesson.StopCheck && c.Kind != lesson.MessageCheck }) {
		r.unsure = true
		return r
	}
	for _, folder := range paths {
		r.within = append(slices.Clone(r.within), sign+strings.TrimSuffix(strings.TrimSuffix(folder, "/**"), "/")+"/")
	}
	return r.withTail(rest)
}

// isNoFolder recognises a file, and alternatives such as "prod/qa".
func isNoFolder(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return !strings.HasSuffix(name, "/") && (path.Ext(name) != "" || branches.Holds(first) || first == "ci") || name[0] == '/' || name[0] == '*'
}

func (r rule) all(holds func(lesson.Check) bool) bool {
	return !slices.ContainsFunc(r.checks, func(c lesson.Check) bool { return !holds(c) })
}

func (r rule) each(change func(*lesson.Check)) rule {
	r.checks = slices.Clone(r.checks)
	for i := range r.checks {
		change(&r.checks[i])
	}
	return r
}

// withTail makes the rule unsure if words are left that may narrow it.
func (r rule) withTail(tail phrase.Span) rule {
	r.unsure = r.unsure || !isIdle(tail)
	return r
}

func isIdle(tail phrase.Span) bool {
	tail = tail.Skip(harmless)
	return len(tail) == 0 || (tail.Opens(reasons) || tail.Opens("use|just use")) && !tail.Has("unless|except")
}

// keepsManner reports whether the checks express the "directly" or "by hand" of
// their clause. A path check sees only direct edits, and a command is run by hand
// whenever the agent runs it; but some indirect way must be left open.
func (p *parser) keepsManner(r rule, c phrase.Span) bool {
	return r.all(func(check lesson.Check) bool {
		switch {
		case check.Kind == lesson.ContentCheck:
			return !c.Has("directly|direct|manually|by hand") || len(check.Paths)+len(check.Except) > 0
		case check.Kind != lesson.CommandCheck:
			return true
		}
		return !c.Has("locally|automatically|for debugging") && (!c.Has("directly|direct") || len(p.instead)+len(check.Command.Branches)+len(check.Command.UnlessVia) > 0)
	})
}
