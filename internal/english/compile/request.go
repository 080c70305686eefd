package compile

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

const (
	politeRequests phrase.List = "can you|could you|would you|will you|can we"
	requestLeads               = politeRequests + "|lets|i want you to|i need you to|id like you to|i want to|i need to|we need to|you need to|you should|" +
		"go|go ahead|then|now|next|first|finally|afterwards|after that|yeah|yep|sure|no ,|quickly|try to|" + grants
	// fresh marks a new order after a ban, as opposed to one more thing that is banned.
	fresh phrase.List = "just|but|now|then|instead|please"
	// telling is found in a clause that says how things are, and asks for nothing.
	telling   phrase.List = "is|was|are|were|isnt|has|fails|failed|works|worked|broke|breaks|says|gives|doesnt|didnt|wont|keeps"
	subclause phrase.List = "so|because|since|which|where|when|if|that is|that are|to see|to check|before|after"
	// changeVerbs ask for a change to whichever file is named after them.
	changeVerbs             = editVerbs + "|" + deleteVerbs + "|" + createVerbs + "|" + addVerbs + "|fix|bump|set|replace|upgrade|pin|drop|refactor|regenerate|format|sort|clean|copy|implement|tweak|adjust|revert|use|enable|disable"
	sources     phrase.List = "like|based on|according to|per|see|using|same as|as in|to match|about"

	maxOrders = 24
)

// A Request is the orders in a user's message, each without its negated part.
type Request struct{ orders []order }

type order struct {
	words phrase.Span
	// named is what the words would forbid after a "never".
	named []lesson.Check
	// files are those that the words name, with what is to be done to them.
	files []tool.File
}

// ReadRequest finds what a message asks for now. A rule asks for nothing.
func ReadRequest(m *english.Message) (r Request) {
	p := parser{sentences: stated(m.Own().Spans(), politeRequests)}
	for _, s := range p.sentences {
		if s.Has("always|from now on|going forward|whenever|every time") && !s.Has(forOnce) {
			continue
		}
		banning := false
		var setting phrase.Span
		for _, c := range s.Split(",|and|then") {
			// In "don't add or run X" every verb is negated.
			words := c.Skip(leadIns + "|" + requestLeads).Until(english.Exclusions).Until(subclause)
			skipped := banning && !c.Opens(fresh)
			banning = skipped || c.Has(english.Exclusions) && !c.Is("no|stop")
			if len(words) > 1 && words.Opens("in|inside") && !skipped {
				if setting, words = words[:2], words[2:]; len(words) == 0 {
					continue
				}
			}
			bare := isProgramAt(words) && (len(p.sentences) > 1 || s.Has("again|"+english.Exclusions))
			if skipped || bare || len(words) == 0 || words.Has(telling) || c.Has("alone|untouched") || len(r.orders) == maxOrders {
				continue
			}
			r.orders = append(r.orders, order{words, p.namedBy(words), filesIn(words, setting)})
		}
		// What follows "don't do these:" is banned too.
		if banning && s[len(s)-1].Word == "," {
			break
		}
	}
	return r
}

// namedBy returns the commands and code that an order names.
func (p *parser) namedBy(words phrase.Span) (named []lesson.Check) {
	if deed, _ := words.Lookup(deeds); deed != nil || isProgramAt(words) || words.Opens(runVerbs+"|"+addVerbs) {
		if words.Opens("push it|push this|push that|commit it|commit this|force push it|force push this") {
			at := len(words.Until("it|this|that"))
			words = phrase.Linked(slices.Delete(slices.Clone(words), at, at+1))
		}
		named = p.predicate(words, lesson.Deny).checks
	}
	// "Install zod with npm", "get it via `curl -k`".
	if _, means, found := words.Cut("with|using|via|through|by running"); found && words.Opens(runVerbs+"|"+changeVerbs+"|"+operations) && !words.Opens("replace") {
		commands, _ := p.readCommands(means, false)
		named = append(named, commandChecks(commands).checks...)
	}
	return named
}

func filesIn(words, setting phrase.Span) (files []tool.File) {
	var access []lesson.Access
	switch {
	case words.Opens(readVerbs + "|check|show|show me"):
		access = []lesson.Access{lesson.Read}
	case words.Opens(deleteVerbs):
		access = []lesson.Access{lesson.Modify, lesson.Delete}
	case words.Opens(changeVerbs):
		access, words = []lesson.Access{lesson.Modify, lesson.Create}, words.Until("from")
	}
	words = words.Until(sources)
	for i, t := range slices.Concat(words, setting) {
		name := strings.TrimPrefix(t.Raw, "@")
		if i+1 < len(words) && words[i+1:].Opens("folder|dir|directory") {
			name += "/"
		}
		for _, a := range access {
			if looksLikePath(name) {
				// A name may be a folder's.
				files = append(files, tool.File{Path: name, Access: a}, tool.File{Path: name + "/_", Access: a})
			}
		}
	}
	return files
}

// Triggers names the guards that the request could run into, as Guard.Triggers does.
func (r Request) Triggers() (triggers []string) {
	for _, o := range r.orders {
		triggers = append(triggers, lesson.Guard{Checks: o.named}.Triggers()...)
		if o.words.Opens(changeVerbs) || o.files != nil {
			triggers = append(triggers, lesson.OnFile)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(triggers)))
}

// RunsInto reports whether the request names something that g forbids. A
// guard that only says what must come first or with it still holds.
func (r Request) RunsInto(g lesson.Guard, root string) bool {
	return slices.ContainsFunc(r.orders, func(o order) bool {
		return slices.ContainsFunc(g.Checks, func(check lesson.Check) bool { return o.runsInto(check, g.Instead, root) })
	})
}

func (o order) runsInto(check lesson.Check, instead, root string) bool {
	switch check.Kind {
	case lesson.CommandCheck:
		return check.Command != nil && len(check.Command.Unless)+len(check.Command.UnlessVia) == 0 && slices.ContainsFunc(o.named, func(named lesson.Check) bool {
			if named.Kind != lesson.CommandCheck {
				return false
			}
			// "Use pip" runs into "uv add, not pip install", but "use npm" not into "never npm publish".
			line := commandLine(*named.Command)
			return stops(check, invocation(*named.Command), instead) || line == check.Command.Program && instead != "" && !strings.Contains(instead, line) && covers(named, check)
		})
	case lesson.PathCheck:
		_, tripped := guard.Trips(lesson.Guard{Checks: []lesson.Check{check}}, guard.Analyse(tool.Call{Files: o.files}, root), nil)
		// "Update schema.sql" names db/schema.sql.
		return tripped || slices.ContainsFunc(o.files, func(f tool.File) bool {
			forbidden := slices.Contains(check.Access, f.Access) || len(check.Access) == 0 && f.Access != lesson.Read
			return forbidden && slices.ContainsFunc(check.Paths, func(p string) bool { return strings.HasSuffix(p, "/"+f.Path) })
		})
	case lesson.ContentCheck, lesson.MessageCheck:
		const marks = ".();:'\" "
		text := strings.ToLower(strings.Trim(textOf(check), marks))
		written := " " + strings.NewReplacer("(", " ", ")", " ", ";", " ").Replace(strings.ToLower(o.words.Written())) + " "
		return slices.ContainsFunc(o.named, func(named lesson.Check) bool { return covers(named, check) }) ||
			o.words.Opens(addVerbs+"|use") && text != "" && strings.Contains(written, " "+text+" ")
	default:
		return false
	}
}

// ReadGrant reads words such as "use vitest" or "npm is fine again" as the
// request that they allow.
func ReadGrant(words string) Request {
	all := statements(words)
	if len(all) == 0 {
		return Request{}
	}
	s := all[0].Skip(leadIns + "|" + grants).Until("again|after all|" + english.FromNowOn)
	if s.Has(grantsAfter) {
		return ReadRequest(english.Verbatim("use " + s.Until(grantsAfter).Skip("using").Written()))
	}
	return ReadRequest(english.Verbatim(s.Written()))
}
