package detect

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
)

// A candidate is a clause that may open a rule.
type candidate struct {
	// all runs from the start of clause to the end of the rule.
	clause, all phrase.Text
	text        string
	// practical is set if it is about how work is done, code if it names code.
	practical, code bool
}

func (c candidate) concrete() bool { return c.practical || c.code }

func isPractical(t phrase.Text) bool {
	return t.Has(practice) || t.Has(english.Tools) || t.Has(manners)
}

// statesRule judges a clause; text runs from its start to the end of the rule.
func statesRule(clause phrase.Text, text string, brief bool) bool {
	all := phrase.Read(text)
	if clause.Opens(reassurance+"|"+dictation) || all.Len() < 2 {
		return false
	}
	if clause.Has(english.Henceforth) {
		return all.Without(english.Henceforth).Len() >= 2 && !all.Has(plans)
	}
	if all.Has(behaviour) && !all.Has(scope) && !all.Has(secrets) {
		return false
	}
	c := candidate{clause: clause, all: all, text: text, practical: isPractical(all), code: NamesCode(text)}
	if verb, ok := clause.After(absolutes); ok {
		return isBareVerb(verb) && (c.practical || verb == "use" || brief && (c.code || !programVerbs.Holds(verb)))
	}
	if c.isLasting(brief) {
		return true
	}
	if !brief && !all.Has(scope) && !all.Has(occasions) {
		return false
	}
	c.practical = c.practical || all.Has(scope)
	return c.forbids() || c.chooses() || c.setsRoutine() || c.describesHouse()
}

// isLasting recognises the shapes that are rules even in the middle of a task.
func (c candidate) isLasting(brief bool) bool {
	switch clause, all := c.clause, c.all; {
	case clause.Has(upkeep) && clause.Has("keep") && (all.Has(practice) || c.code), clause.Has(language) && clause.Len() <= 6:
		return true
	case brief && clause.Opens(choices):
		return !all.Without(scope).Has(symptoms+"|"+english.Demonstratives) && !all.Opens("we use it|we use them")
	case brief && clause.Opens("i prefer|we prefer") && clause.Has("over|rather than") && !all.Has(looks+"|the|this|that"):
		return true
	case clause.Has(habits):
		return (c.practical || (brief || clause.Has("must|we")) && c.code) && !all.Has(symptoms) && (brief || all.Len() <= briefWords)
	case clause.Has(refusals) && clause.Has(manners):
		return !all.Has(symptoms)
	case clause.Opens(customs):
		verb, _ := clause.After(customs)
		return (c.concrete() || brief && clause.Opens("around here")) && !strings.HasSuffix(verb, "ing") && !clause.Has("it|them|that|these") && !all.Has(symptoms)
	}
	verb, ok := c.clause.After("stop|quit")
	return ok && habitVerbs.Holds(verb) && (c.clause.Len() > 2 || c.practical)
}

func (c candidate) forbids() bool {
	clause, all := c.clause, c.all
	if clause.Opens("you cant use|you cannot use|you cant run") {
		return c.concrete() && all.Has("here|"+scope)
	}
	if verb, ok := clause.After("you should not be|you shouldnt be"); ok {
		return strings.HasSuffix(verb, "ing")
	}
	if verb, ok := clause.After(prohibitions); ok {
		if all.Has(claims) && all.Has("until|unless|before|without") {
			return true
		}
		// "Don't run the tests" pauses the work; with a reason or another way it is a rule.
		pauses := clause.Has(holds) && !all.Has("without|always|instead|, use|, we|myself")
		// "Don't X, just Y" steers the task at hand.
		steers := !c.code && !all.Has(english.Tools) && !all.Has(manners) && all.Has(", just|its just|its only|its needed|we need it")
		return !notOrders.Holds(verb) && !pauses && !steers && (c.concrete() || all.Has(pointers) || verb == "run" && all.Has(", it|, use|because"))
	}
	if verb, ok := clause.After("stop|quit"); ok {
		if verb == "with" {
			return c.concrete()
		}
		return strings.HasSuffix(verb, "ing") && !all.Has("stop working|stop running the|enough") && (c.concrete() || !all.Has("when|if|after|once"))
	}
	if clause.Opens("no") {
		return c.bansThing()
	}
	if clause.Opens("leave") {
		return clause.Has("alone|untouched") && c.concrete()
	}
	return c.concrete() && (clause.Opens(keepOut) || clause.Has(bans) && !all.Has(symptoms) || clause.Has(generated) && all.Has(keepOut+"|dont|do not|never|leave"))
}

// bansThing reads "no X". Tools report what they miss in just these words, so X
// must be code or a habit that people ban, or the rest must be a person's.
func (c candidate) bansThing() bool {
	clause, all := c.clause, c.all
	noun, _ := clause.After("no more|no")
	if absences.Holds(noun) || clause.Has(symptoms+"|is|are|was|were|this|that") {
		return false
	}
	habit := clause.Has(bannable) || clause.Has(manners) || habitVerbs.Holds(noun)
	if clause.Has("please|allowed|no more|without") || all.Has(", use") || english.Tools.Holds(noun) && all.Has(", we") {
		return c.concrete() || habit
	}
	subject, placed := clause.Before("in|under|anywhere|outside")
	if !placed {
		return habit && clause.Len() <= 4
	}
	subject = subject.Without("no")
	_, written, _ := strings.Cut(c.text, " ")
	written, _, _ = strings.Cut(written, " ")
	code := NamesCode(written) && !strings.Contains(written, "/") && !subject.Has("file|files|field")
	// Output begins with a capital, has verbs, and spells its paths out.
	inflected := slices.ContainsFunc(subject.Words(), func(w string) bool { return strings.HasSuffix(w, "ed") })
	typed := c.text[0] == 'n' && !strings.Contains(c.text, " in /") && !strings.Contains(c.text, " in ./")
	return subject.Len() <= 3 && (habit || !inflected && (code || typed && c.concrete() && (subject.Len() <= 2 || isPractical(subject))))
}

func (c candidate) chooses() bool {
	clause, all := c.clause, c.all
	switch {
	case clause.Opens("use|prefer|only use|you should use|you should be using|you must use|we should use|you need to use|you have to use"):
		chooses := all.Has(contrast) && (c.concrete() || all.Len() <= 10 && !all.Has(looks) && !strings.ContainsAny(string(all), "0123456789")) ||
			clause.Opens("prefer|only") || c.practical && all.Has("for all|for every|for any|everywhere|only") || all.Has(english.Tools) && all.Has("here|never")
		return chooses && !all.Has("this|that|these") || all.Has(scope)
	case clause.Opens("its"):
		return all.Has("_ not _|_ , not _") || setsToolAgainstTool(all)
	case clause.Opens("only run|only ever|only push|only commit|only deploy|only install"):
		return c.concrete() && clause.Has("ever|with|via|through|from|when|after")
	}
	return clause.Opens(english.Tools) && setsToolAgainstTool(all)
}

// setsToolAgainstTool recognises "bun, not node", as opposed to "npm not found".
func setsToolAgainstTool(t phrase.Text) bool {
	words := t.Words()
	not := slices.Index(words, "not")
	return not > 0 && not+1 < len(words) && english.Tools.Holds(words[not+1]) && slices.ContainsFunc(words[:not], english.Tools.Holds) &&
		!t.Has(symptoms+"|is|was|works|has")
}

func (c candidate) setsRoutine() bool {
	clause, all := c.clause, c.all
	switch {
	case clause.Opens("whenever you|every time you|each time you|any time you|before you|before running|before commit*|before pushing|before merging|before finishing|after you|after editing|after changing"):
		ordered := all.Has(", run|, always|, regenerate|, update|, ask|run") || clause.Opens("whenever|every|each|any") && all.Len() > clause.Len()
		return ordered && (all.Has(occasions) || c.code && all.Has("edit*|chang*")) && !all.Has(symptoms+"|it|they|break|breaks")
	case clause.Has("first") && all.Has("then commit|then push|then merge|then deploy"):
		return clause.Opens("tests first|test first|lint first|format first|pull first|build first|rebase first")
	case clause.Opens("youre not done|its not done|you are not done|nothing is done"):
		return all.Has("until|unless")
	case clause.Opens(routines):
		return all.Has(occasions) || all.Has(scope) || clause.Opens("keep") && all.Has(brevity) || c.concrete() && all.Has(", always ,|, never|after you edit|after you change") ||
			clause.Opens("put new|put all") && c.code ||
			clause.Opens("ask|check with") && all.Has("before")
	}
	return false
}

// describesHouse recognises a convention that is stated as a fact.
func (c candidate) describesHouse() bool {
	clause, all := c.clause, c.all
	if all.Has(symptoms) || clause.Opens(narration) {
		return false
	}
	switch {
	case clause.Opens(scope):
		rest := all.Without(scope)
		return rest.Len() >= 3 && !rest.Has(requests+"|i|there|have|has|need|want|this|which|what|how|where")
	case clause.Has("go in|goes in|go next to|goes next to|go under|goes under|go into|goes into|belong in|belongs in|belong under|belongs under"):
		return c.concrete() && !clause.Opens("the|go|goes") && !clause.Has("to go|should go|this|that|it")
	case clause.Has("must be|must go|must live") && clause.Has("using|via|through|with|in"):
		return c.practical && !all.Without(scope).Has("it must|there must|this|that")
	case clause.Has("all|every|any") && clause.Has("must|should"), clause.Opens("every|each") && clause.Has("needs|requires|gets"),
		clause.Opens("commit messages|commits|branch names|prs|comments") && clause.Has("must|should"):
		return c.practical && !all.Has("pass|be passing|now")
	}
	return false
}

// isBareVerb tells the order "never push" from the report "never works".
func isBareVerb(word string) bool {
	inflected := strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") && word != "embed" ||
		strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && word != "focus"
	return !inflected && !notOrders.Holds(word)
}
