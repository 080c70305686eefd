// Package search ranks the texts of a store by the words that they share with a query.
package search

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/store"
	"rlhf/internal/words"
)

const (
	// background pads a small store with imagined texts. Without it, every
	// term of a store's only lesson would count as common.
	background = 30
	// maxTerms bounds the work for a long prompt.
	maxTerms = 48
)

// The usual constants of BM25.
const (
	saturation = 1.2
	lengthBias = 0.5
)

// Worth is what a posting adds to its text's score.
func Worth(p store.Posting, weight, meanLength float64) float32 {
	count := float64(p.Count())
	damping := saturation * (1 - lengthBias + lengthBias*float64(p.Length())/meanLength)
	return float32(weight * count * (saturation + 1) / (count + damping))
}

// Rarity is the weight of a term that so many texts hold.
func Rarity(texts, holders int) float64 {
	return math.Log(1 + (float64(texts+background-holders)+0.5)/(float64(holders)+0.5))
}

// QueryTerms keeps a long query's start and end, where people ask.
func QueryTerms(query string) []string {
	var terms []string
	seen := map[string]bool{}
	for _, term := range words.Terms(query) {
		if !seen[term] {
			seen[term], terms = true, append(terms, term)
		}
	}
	return Ends(terms, maxTerms)
}

// Importance discounts the stems that fill any request to a coding agent. A
// small store cannot tell that they are common, since its lessons are few.
func Importance(term string) float64 {
	switch term {
	case "add", "chang", "check", "code", "creat", "file", "find", "fix", "get", "give", "go", "good", "help", "keep",
		"know", "let", "look", "make", "need", "new", "one", "put", "run", "say", "see", "set", "show", "sure", "take",
		"tell", "thing", "think", "time", "tri", "two", "updat", "want", "way", "work", "write", "first", "last", "next",
		"right", "wrong", "project", "repo", "app", "line", "function", "explain", "repeat", "went", "back", "same",
		"done", "start", "call", "name", "mean", "read", "list", "move", "open", "long", "small", "big", "differ",
		"mani", "day", "week", "year", "today", "best", "better", "word", "number", "top", "second", "three", "turn",
		"end", "part", "case", "kind", "lot", "great", "fine", "nice", "stop", "wait", "continu", "between", "got",
		"come", "talk", "ask", "answer", "idea", "suggest", "implement", "exampl", "left", "hold", "someon", "peopl",
		"finish", "step", "result", "point":
		return Everyday
	}
	// Numbers are rarely the subject, and pairs that start in hiragana are grammar.
	if first, _ := utf8.DecodeRuneInString(term); len(term) <= 2 && unicode.IsDigit(first) || unicode.Is(unicode.Hiragana, first) {
		return Everyday
	}
	return 1
}

// Everyday is the importance of such a stem.
const Everyday = 0.3

// Ends keeps the start and the end of something too long, where people ask.
func Ends[T any](all []T, limit int) []T {
	if len(all) > limit {
		return slices.Delete(all, limit/2, len(all)-limit/2)
	}
	return all
}
