package export

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	nudges     phrase.List = "yes|yeah|yep|y|ok|okay|sure|please|continue|proceed|go|ahead|keep|going|carry|try|retry|again|fix|next|now"
	objections phrase.List = "no|nope|not|wrong|actually|instead|still"
	givingUp   phrase.List = "never mind|nevermind|forget it|forget that|leave it|skip it|moving on|move on"
	sequels    phrase.List = "now|next|anyway"
)

// standsAlone reports whether a request can be a prompt without the
// conversation before it. "continue" and "no, use pnpm" cannot.
func standsAlone(request string) bool {
	if !slices.ContainsFunc(words.Split(request), namesSomething) || phrase.Read(request).Opens(objections) {
		return false
	}
	if detect.IsTask(request) {
		return true
	}
	switch detect.Classify(english.Read(request), lesson.Turn{}, nil).Signal {
	case lesson.Negative:
		return false
	case lesson.Positive:
		return slices.ContainsFunc(spokenClauses(request), detect.IsTask)
	}
	return true
}

func namesSomething(word string) bool { return !words.IsStop(word) && !phrase.Read(word).Has(nudges) }

// movesOn reports whether a complaint drops its task, or sets another.
func movesOn(complaint string) bool {
	return slices.ContainsFunc(spokenClauses(complaint), func(clause string) bool {
		_, rest, _ := strings.Cut(clause, " ")
		read := phrase.Read(clause)
		return read.Opens(givingUp) || read.Opens(sequels) && (rest == "" || detect.IsTask(rest))
	})
}

func spokenClauses(text string) (clauses []string) {
	for _, sentence := range english.ReadTyped(text).Voice().Sentences() {
		for clause := range strings.SplitSeq(sentence, ",") {
			clauses = append(clauses, strings.TrimSpace(clause))
		}
	}
	return clauses
}
