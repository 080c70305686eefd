package oldfile

import (
	"slices"
	"strings"

	"rlhf/internal/words"
)

// Stock knows what the legacy lesson writer generated, so that it can be told
// from what a person wrote. The writer had one fixed prevention for each
// category; the wording is learned from the lesson files.
type Stock struct {
	// lines holds each line of the fixed preventions.
	lines map[string]bool
	// copied holds each line that the writer would copy into the Markdown file.
	copied     map[string]bool
	categories map[string]bool
}

// NewStock learns from the legacy lesson files of one store.
func NewStock(files []LessonFile) Stock {
	s := Stock{lines: map[string]bool{}, copied: map[string]bool{}, categories: map[string]bool{}}
	uses, most := map[string]int{}, map[string]int{}
	for _, f := range files {
		uses[f.Prevention]++
		most[f.Category] = max(most[f.Category], uses[f.Prevention])
	}
	for _, f := range files {
		addLines(s.copied, f.Wrong+"\n"+f.Prevention)
		category, generated := generatedCategory(f.Title)
		s.categories[category] = true
		// Advice that is used once was edited if its category has a commoner
		// one, or if it speaks of the mistake.
		if generated && (uses[f.Prevention] > 1 || most[f.Category] == 1 && !sameSubject(f.Wrong, f.Prevention)) {
			addLines(s.lines, f.Prevention)
		}
	}
	return s
}

// generatedCategory returns the category in a title such as "Api: hallucination".
func generatedCategory(title string) (string, bool) {
	_, category, _ := strings.Cut(words.OneLine(title), ": ")
	switch category {
	case "hallucination", "factual error", "insufficient depth", "inefficiency", "general error", "standard failure":
		return category, true
	}
	return "", false
}

func sameSubject(a, b string) bool {
	terms, shared := words.Terms(a), map[string]bool{}
	for _, term := range words.Terms(b) {
		if slices.Contains(terms, term) {
			shared[term] = true
		}
	}
	return len(shared) >= 2
}

func addLines(set map[string]bool, text string) {
	for line := range strings.Lines(text) {
		set[strings.TrimSpace(line)] = true
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}
