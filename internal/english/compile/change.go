package compile

import (
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// changeRule reads a sentence by which a change to some files needs one to others.
func (p *parser) changeRule(s phrase.Span) (rule, bool) {
	cause, effect, ok := changeHalves(s)
	const changing = editVerbs + "|changed|edited|modified"
	if !ok || !cause.Has(changing) {
		return rule{}, false
	}
	paths, unread := readPlace(cause.Skip("you|we|a|any|every|" + changing))
	effect = effect.Skip(leadIns + "|" + demands)
	isNew := effect.Opens(createVerbs+"|a new") && effect.Has("new|migration|file")
	if !effect.Opens(editVerbs + "|" + createVerbs + "|regenerate|regenerating|a|an") {
		return rule{}, false
	}
	effect = effect.Skip(editVerbs + "|" + createVerbs + "|regenerate|regenerating|" + determiners + "|matching|corresponding")
	// "A migration in db/migrations/" is named by its place.
	if len(effect) > 2 && effect[1:].Opens(places) {
		effect = effect[2:]
	}
	needed, rest := readPlace(effect)
	if paths == nil || needed == nil || !namesPath(cause) || !namesPath(effect) {
		return rule{}, false
	}
	r := rule{mode: lesson.Deny, checks: []lesson.Check{{Kind: lesson.ChangeCheck, Paths: paths, Needs: &lesson.Need{Paths: needed, New: isNew}}}}
	// The check is met by any one of the files.
	r.unsure = effect.Has("and")
	return r.withTail(unread.Skip(changing + "|is")).withTail(rest.Skip("too|as well|before the turn ends|before you finish|before finishing")), true
}

func changeHalves(s phrase.Span) (cause, effect phrase.Span, ok bool) {
	const occasions = "when|whenever|if|after|every time|any time"
	if rest, leading := s.After(occasions); leading {
		return rest.Cut(",|always|also")
	}
	if rest, banned := s.After(forbids); banned {
		return rest.Cut("without")
	}
	if cause, effect, ok = s.Cut("needs|need|requires|require|must come with"); ok {
		return cause, effect, true
	}
	effect, cause, ok = s.Cut(occasions)
	return cause, effect, ok
}
