package relate

import (
	"strings"

	"rlhf/internal/words"
)

// A cue is the part that a word plays in a rule.
type cue int

const (
	content   cue = iota
	filler        // says nothing
	comma         // ends a clause
	fullStop      // ends a sentence
	always        // marks a directive
	use           // introduces a choice
	never         // forbids what follows; what precedes is its subject
	not           // forbids what follows in favour of what precedes
	forbidden     // forbids its whole clause
	omit          // turns its clause round: "never skip"
	lapse         // reports an omission: "didn't"
	without       // a ban in a request, a precondition in a ban
	instead       // marks a change of mind
	condition     // opens a scope
	target        // opens a destination or a value
	reason        // opens an explanation, which is no part of the rule
)

func cueOf(word string) cue {
	switch word {
	case "-", "–", "—", "but", "so":
		return comma
	case "always", "must", "should", "ensure":
		return always
	case "use", "uses", "using", "used", "prefer", "prefers", "choose", "with", "via":
		return use
	case "never", "don't", "dont", "doesn't", "mustn't", "shouldn't", "can't", "cannot":
		return never
	case "not", "no":
		return not
	case "forbidden", "banned", "prohibited", "disallowed":
		return forbidden
	case "avoid", "skip", "forget", "omit":
		return omit
	case "didn't", "didnt", "forgot", "skipped":
		return lapse
	case "without":
		return without
	case "instead", "switch":
		return instead
	case "in", "inside", "within", "for", "on", "when", "whenever", "while", "if", "during", "before", "after", "unless", "except", "until":
		return condition
	case "to", "into", "onto", "from", "as", "at":
		return target
	case "because", "since", "otherwise":
		return reason
	}
	if isFiller(word) {
		return filler
	}
	return content
}

func isFiller(word string) bool {
	switch word {
	case "off", "out", "up", "over", "more", "most", "only", "other", "both", "some", "why":
		// Too common to search by, but they change what a rule means.
		return false
	case "run", "runs", "running", "ran", "keep", "directly", "straight", "anymore", "remember", "want", "first", "ugh",
		"hey", "actually", "said", "allowed", "👍", "👎":
		return true
	}
	return words.IsStop(word)
}

// termOf returns the form in which a word is compared.
func termOf(word string) string {
	for n, name := range [...]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"} {
		if word == name {
			return string(rune('0' + n))
		}
	}
	if strings.ContainsFunc(word, func(r rune) bool { return (r < 'a' || r > 'z') && r != '\'' }) {
		return word
	}
	switch word {
	case "https", "rails", "windows":
		return word
	case "db":
		word = "database"
	case "repo", "repos":
		word = "repository"
	case "deps":
		word = "dependency"
	case "docs":
		word = "documentation"
	case "config":
		word = "configuration"
	case "folder", "folders", "dir":
		word = "directory"
	case "modify", "modifying", "modified", "alter":
		word = "edit"
	case "ts":
		word = "typescript"
	case "js":
		word = "javascript"
	case "adding", "added":
		word = "add"
	case "prod":
		word = "production"
	}
	return words.Stem(word)
}

// familyOf names the choice that a word settles, where choosing one member of
// a family rules the others out.
func familyOf(word string) string {
	switch word {
	case "npm", "pnpm", "yarn", "bun":
		return "JavaScript package manager"
	case "pip", "poetry", "uv", "pipenv", "conda":
		return "Python package manager"
	case "jest", "vitest", "mocha":
		return "JavaScript test runner"
	case "pytest", "unittest":
		return "Python test runner"
	case "tabs", "spaces":
		return "indentation"
	case "single", "double":
		return "quotes"
	case "camelcase", "snake_case", "kebab-case", "pascalcase":
		return "naming"
	case "uppercase", "lowercase":
		return "case"
	case "lf", "crlf":
		return "line ending"
	case "enable", "disable", "enabled", "disabled", "true", "false":
		return "switch"
	}
	return ""
}

// isQuantity tells a number that sets something from one that names something,
// as in "ticket 12", by the words on either side.
func isQuantity(before, number, after string) bool {
	unit := strings.TrimLeft(number, "0123456789.")
	if unit == number || number[0] == '.' {
		return false
	}
	if unit != "" {
		return isUnit(strings.TrimPrefix(unit, "-"))
	}
	switch before {
	case "is", "be", "under", "below", "above", "most", "least", "than", "max", "version", "timeout", "limit",
		"node", "python", "java", "go", "ruby", "php":
		return true
	}
	return isUnit(after)
}

func isUnit(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "%", "percent", "space", "character", "char", "column", "line", "word", "m", "millisecond", "second", "minute", "hour",
		"day", "week", "month", "time", "retrie", "attempt", "worker", "thread", "replica", "approval", "reviewer", "decimal",
		"px", "kb", "mb", "gb":
		return true
	}
	return word == "s"
}

func isTool(family string) bool {
	return strings.HasSuffix(family, "package manager") || strings.HasSuffix(family, "test runner")
}
