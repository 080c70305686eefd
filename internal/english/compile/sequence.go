package compile

import (
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// sequence reads a sentence that puts one thing before another.
func (p *parser) sequence(s phrase.Span) (rule, bool) {
	first, gate, ok := halves(s)
	if !ok || s.Has(permission) || first.Skip(leadIns).Skip(demands).Opens(asks) || isAsking(first) {
		return rule{}, false
	}
	// What ends in "run" or "exec" is a wrapper, which does not come first.
	if line, _ := p.readLine(first, true); strings.HasSuffix(line, " run") && jobOf(strings.TrimSuffix(line, " run")) != "" || strings.HasSuffix(line, " exec") {
		return rule{}, false
	}
	needs, unread := p.readNeeds(first)
	if needs == nil {
		return rule{}, false
	}
	r := rule{mode: lesson.Deny}.withTail(unread)
	gate = gate.Skip("you|we|every|each|any|a|making a|doing a|ever|run|running|youre|you are|its")
	commands, tail := p.readCommands(gate, true)
	stops := commands == nil && (gate.Opens(finishing) || gate.Has("done|finished"))
	edits := gate.Opens(afterEdits)
	if commands == nil && !stops && !edits {
		return rule{}, false
	}
	for _, need := range needs {
		if commands == nil {
			r.checks = append(r.checks, lesson.Check{Kind: lesson.StopCheck, Needs: &need})
		}
		for _, c := range commands {
			r.checks = append(r.checks, lesson.Check{Kind: lesson.OrderCheck, Command: &c, Needs: &need})
		}
	}
	if edits {
		tail = gate.Skip(afterEdits)
	}
	// Only the clauses that hold the two halves have been read.
	for _, c := range clauses(s) {
		r.unsure = r.unsure || c.Skip(leadIns).Opens(limits+"|in|on|for") && !c.Has("before") || c.Opens("but")
	}
	return r.withTail(tail.Until(",")).withTail(tail[len(tail.Until(exceptions+"|unless")):]), true
}

const afterEdits = "change|changes|edit|edits|code change|code changes|making changes|make changes|editing|changing code"

// halves returns what must come first, and what must wait for it.
func halves(s phrase.Span) (first, gate phrase.Span, ok bool) {
	for i := range s {
		if i > 0 && s[i-1].Word != "," {
			continue
		}
		c := s[i:].Skip(leadIns)
		if rest, negated := c.After(forbids + "|youre not|you are not|its not|nothing is"); negated && !c.Opens("dont forget|never forget|do not forget|no ,") {
			if gate, first, ok = rest.Until(",").Cut("without|until|unless|before|till"); ok {
				return first, gate, true
			}
			continue
		}
		if rest, leading := c.After("before"); leading {
			gate, first, ok = rest.Cut(",|always|run|make sure")
			return first, gate, ok
		}
		if rest, only := c.After("only"); only {
			gate, first, ok = rest.Cut("after|once|when|if")
			return first, gate, ok
		}
		if first, gate, ok = c.Cut("first , then|first then"); ok {
			return first, gate, true
		}
		if first, gate, ok = c.Cut("before|prior to|after every|after each|after any|after making|after you make"); ok && !first.Has(forbids) {
			afterwards := c[len(first)].Word == "after"
			if afterwards == gate.Skip("any|a").Opens(afterEdits) && (!first.Has(",") || first.Until(",").Has("run")) {
				return first, gate, true
			}
		}
	}
	return nil, nil, false
}

// readNeeds reads a list of tasks and commands that must have succeeded.
func (p *parser) readNeeds(s phrase.Span) (needs []lesson.Need, tail phrase.Span) {
	const (
		openers = leadIns + "|" + demands + "|" + determiners + "|run|running|ran|rerun|re-run|do|doing|youve|have|full|whole|entire|passing|checking|check that|verify|that|it|actually"
		closers = "pass|passes|passing|passed|is green|are green|succeeds|is clean|must pass|has to pass|have to pass|should pass|first|it|the code|your code|your changes|suite"
	)
	for {
		s = s.Skip(openers)
		var rest phrase.Span
		if line, after := p.readLine(s, true); line != "" && !s.Opens("test") {
			commands := parsed([]string{line})
			if commands == nil {
				return needs, tail
			}
			// Operands such as "./..." vary from run to run.
			if len(commands[0].Sub) > 0 && commands[0].Sub[len(commands[0].Sub)-1] != "run" || len(commands[0].Args) > 0 && isOperand(commands[0].Args[0]) && commands[0].Args[0][0] == '.' {
				commands[0].Args = nil
			}
			needs, rest = append(needs, lesson.Need{Command: &commands[0]}), after
		} else if task, after := s.Lookup(tasks); task != nil {
			needs, rest = append(needs, lesson.Need{Task: task[0]}), after
		} else {
			return needs, tail
		}
		tail = rest.Skip(closers)
		var more bool
		if s, more = tail.After("and|,"); !more {
			return needs, tail
		}
	}
}
