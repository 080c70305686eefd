package compile

import (
	"rlhf/internal/lesson"
)

// sequence reads a sentence that puts one thing before another.
func (p *parser) sequence(s span) (rule, bool) {
	first, gate, ok := halves(s)
	if !ok || s.has(permission) || first.skip(leadIns).skip(demands).opens(asks) {
		return rule{}, false
	}
	needs, unread := p.readNeeds(first)
	if needs == nil {
		return rule{}, false
	}
	r := rule{mode: lesson.Deny}.withTail(unread)
	gate = gate.skip("you|we|every|each|any|a|making a|doing a|ever|run|running|youre|you are|its")
	commands, tail := p.readCommands(gate, true)
	stops := commands == nil && (gate.opens(finishing) || gate.has("done|finished"))
	edits := gate.opens(afterEdits)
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
		tail = gate.skip(afterEdits)
	}
	return r.withTail(tail.until(",")), true
}

const afterEdits = "change|changes|edit|edits|code change|code changes|making changes|make changes|editing|changing code"

// halves returns what must come first, and what must wait for it.
func halves(s span) (first, gate span, ok bool) {
	for i := range s {
		if i > 0 && s[i-1].word != "," {
			continue
		}
		c := s[i:].skip(leadIns)
		if rest, negated := c.after(forbids + "|youre not|you are not|its not|nothing is"); negated && !c.opens("dont forget|never forget|do not forget|no ,") {
			if gate, first, ok = rest.until(",").cut("without|until|unless|before|till"); ok {
				return first, gate, true
			}
			continue
		}
		if rest, leading := c.after("before"); leading {
			gate, first, ok = rest.cut(",|always|run|make sure")
			return first, gate, ok
		}
		if rest, only := c.after("only"); only {
			gate, first, ok = rest.cut("after|once|when|if")
			return first, gate, ok
		}
		if first, gate, ok = c.cut("first , then|first then"); ok {
			return first, gate, true
		}
		if first, gate, ok = c.cut("before|prior to|after every|after each|after any|after making|after you make"); ok && !first.has(forbids) {
			afterwards := c[len(first)].word == "after"
			if afterwards == gate.skip("any|a").opens(afterEdits) && (!first.has(",") || first.until(",").has("run")) {
				return first, gate, true
			}
		}
	}
	return nil, nil, false
}

// readNeeds reads a list of tasks and commands that must have succeeded.
func (p *parser) readNeeds(s span) (needs []lesson.Need, tail span) {
	const (
		openers = leadIns + "|" + demands + "|" + determiners + "|run|running|ran|rerun|re-run|do|doing|youve|have|full|whole|entire|passing|checking|check that|verify|that|it|actually"
		closers = "pass|passes|passing|passed|is green|are green|succeeds|is clean|must pass|has to pass|have to pass|should pass|first|it|the code|your code|your changes|suite"
	)
	for {
		s = s.skip(openers)
		var rest span
		if line, after := p.readLine(s, true); line != "" && !s.opens("test") {
			commands := parsed([]string{line})
			if commands == nil {
				return needs, tail
			}
			// Operands such as "./..." vary from run to run.
			if len(commands[0].Sub) > 0 && commands[0].Sub[len(commands[0].Sub)-1] != "run" || len(commands[0].Args) > 0 && isOperand(commands[0].Args[0]) && commands[0].Args[0][0] == '.' {
				commands[0].Args = nil
			}
			needs, rest = append(needs, lesson.Need{Command: &commands[0]}), after
		} else if task, after := s.lookup(tasks); task != nil {
			needs, rest = append(needs, lesson.Need{Task: task[0]}), after
		} else {
			return needs, tail
		}
		tail = rest.skip(closers)
		var more bool
		if s, more = tail.after("and|,"); !more {
			return needs, tail
		}
	}
}
