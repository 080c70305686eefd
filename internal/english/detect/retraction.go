package detect

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/words"
)

// Retraction is a clause that may take a rule back.
type Retraction struct {
	Text string
	// Subject holds the words that name the rule: "jest" in "forget the jest rule".
	Subject []string
	// Sure is set if nothing but a rule of the user's can be meant, and for good.
	// Vague is set if it calls that a "thing".
	Sure, Vague bool
	// Latest is set for "scratch that" and "drop that rule".
	Latest bool
	// GivesUp is set if Subject is no rule's name, but a tool that one may recommend.
	GivesUp bool
	// Allows is an order that may be given again: "use vitest", for "back to vitest".
	Allows string
	// Implied is set if it is only a new rule that allows it.
	Implied bool
}

const (
	withdrawals phrase.List = "forget|scrap|scratch|never mind|nevermind|nvm|disregard|unlearn|retract|i take back|take back"
	// removals may as well be about a rule of a linter or a firewall.
	removals  phrase.List = "drop|ignore|remove|delete|cancel|undo|lift|ditch|kill|revoke|stop enforcing|i changed my mind|ive changed my mind|changed my mind|i was wrong"
	ruleNames phrase.List = "rule|rules|ban|lesson|guard|restriction|what i said|what i told you|i said|my mind|i was wrong"
	expiries  phrase.List = "no longer applies|doesnt apply anymore|is obsolete|is outdated|is lifted|was a mistake|was wrong"
	renewals  phrase.List = "again|after all|" + english.FromNowOn
)

// Retractions returns the clauses of m that may take a rule back.
func Retractions(m *english.Message) (found []Retraction) {
	const hints = withdrawals + "|" + ruleNames + "|" + renewals + "|back|thing|anymore|is fine|is ok|is allowed"
	if !m.Voice().Phrases().Has(hints) {
		return nil
	}
	for _, sentence := range m.Own().Sentences() {
		if english.IsQuestion(sentence) && !phrase.Read(sentence).Has("can you|could you") || phrase.Read(sentence).Has(temporary+"|if|unless") {
			continue
		}
		starts := append(clauseStarts(sentence), len(sentence))
		for i := range len(starts) - 1 {
			clause := strings.TrimRight(sentence[starts[i]:starts[i+1]], " ,;:.!?")
			// After "never mind", "vitest is fine" is for good.
			if phrase.Read(sentence[:starts[i]]).Has(withdrawals+"|i take that back|my mind|actually") || phrase.Read(clause).Opens("actually") {
				if phrase.Read(clause).Has("is fine ,|is ok ,|is okay ,|is allowed ,") {
					clause += " after all"
				}
			}
			if r, ok := ReadRetraction(clause); ok {
				found = append(found, r)
			}
		}
	}
	return found
}

// Choice reads a rule such as "we use vitest" as giving up any ban on vitest.
// A rule for one folder leaves the others alone.
func Choice(rule string) (Retraction, bool) {
	rule, _ = phrase.TrimLeading(rule, english.FromNowOn)
	rest, ok := phrase.TrimLeading(Plain(rule), "use|we use|always use|only use|we only use")
	return Retraction{Text: rule, Implied: true, Allows: "use" + strings.TrimSuffix(rest, " now")}, ok && !strings.Contains(rest, "/")
}

// ReadRetraction reads one clause, such as the Text of a Retraction.
func ReadRetraction(clause string) (Retraction, bool) {
	r := Retraction{Text: clause}
	plain := Plain(strings.NewReplacer("`", "", `"`, "").Replace(clause))
	plain, _ = phrase.TrimLeading(plain, "lets|no|wait|yeah")
	plain = Plain(plain)
	t := phrase.Read(plain)
	lead, _ := t.Before("back to|back on")
	if _, rest, ok := strings.Cut(strings.Replace(strings.ToLower(plain), "back on ", "back to ", 1), "back to "); ok {
		r.Allows = "use " + strings.TrimPrefix(rest, "using ")
		return r, !lead.Has(english.Negations + "|stop|you|why|keeps|falls|fell|fall")
	}
	if t.Opens("scratch that ,|scrap that ,|forget that ,|i take that back ,|i take it back ,|forget i said that ,|forget what i just said ,|forget what i said ,") ||
		t.Opens(withdrawals+"|"+removals) && t.Len() <= 4 && t.Has("that rule ,|last rule ,") {
		r.Latest = true
		return r, true
	}
	if rest, ok := phrase.TrimLeading(plain, "forget|forget about|never mind about|scrap|were not using|we dont use|we no longer use|we dropped"); ok && !t.Has(ruleNames+"|thing|stuff|business") {
		r.Subject, r.GivesUp = phrase.Read(rest).Without("anymore").Words(), true
		return r, len(r.Subject) == 1 && !words.IsStop(r.Subject[0])
	}
	order := strings.TrimPrefix(plain, "you can ")
	if rest, ok := phrase.TrimLeading(order, withdrawals+"|"+removals); ok || t.Has(expiries) {
		r.Vague = !t.Has(ruleNames) && t.Has("thing|stuff|business")
		r.Sure = !r.Vague && (!phrase.Read(order).Opens(removals) || t.Has("what i said|what i told you|my rule|ban|lesson"))
		named, _ := phrase.Read(rest).Before("because|since|and|but|we|its")
		r.Subject = slices.DeleteFunc(named.Without(ruleNames+"|"+expiries+"|thing|stuff|business|whole|earlier|old|never|dont|not|no|always|use|using|against").Words(), words.IsStop)
		return r, len(r.Subject) > 0 && (r.Vague || t.Has(ruleNames))
	}
	granted := t.Opens("use") && t.Has("after all") || t.Has("you can|you may|feel free to|its fine to|its ok to") && t.Has(renewals) ||
		t.Has("is fine|is ok|is okay|is allowed|are fine|are allowed") && t.Has(renewals+"|now")
	r.Allows = plain
	return r, granted && !t.Has("not|never|dont")
}
