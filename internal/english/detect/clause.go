package detect

import (
	"strings"
	"unicode"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
)

const (
	leadPunctuation = " \t,:;!，、：！—–👍👎🏻🏼🏽🏾🏿\ufe0f"
)

// Plain returns a sentence without its lead-ins: "no,", "I told you", votes and swearing.
func Plain(sentence string) string {
	for s := sentence; ; sentence = s {
		s = strings.TrimPrefix(strings.TrimLeft(s, leadPunctuation), "- ")
		if votes(s, "+1") || votes(s, "-1") {
			s = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(s, "+1"), "-1"), ".")
		}
		if rest, ok := phrase.TrimLeading(s, english.Fillers); ok {
			s = rest
		} else if rest, ok := phrase.TrimLeading(s, english.Interjections); ok && setOff(rest) {
			s = rest
		}
		if s == sentence {
			return s
		}
	}
}

// direct returns a sentence without its lead-ins, and a polite or reported
// prohibition as a plain one.
func direct(sentence string) string {
	s := Plain(sentence)
	for _, form := range [...]struct {
		leads phrase.List
		plain string
	}{
		{"not to|id rather you didnt|i would rather you didnt|id prefer you didnt|id prefer you not|id rather you not", "don't"},
		{"i dont want you to ever|i never want you to|i dont ever want you to", "never"},
		{"would you mind not|refrain from", "avoid"},
	} {
		if rest, ok := phrase.TrimLeading(s, form.leads); ok {
			return form.plain + rest
		}
	}
	if rest, ok := strings.CutSuffix(strings.TrimRight(s, "."), " by the way"); ok {
		return strings.TrimRight(rest, ",")
	}
	return s
}

// respelled mends the usual slips in the words that mark a rule.
func respelled(sentence string) string {
	fields := strings.Split(sentence, " ")
	for i, word := range fields {
		if mended, ok := phrase.Mended(strings.ToLower(word)); ok {
			fields[i] = mended
		}
	}
	return strings.Replace(strings.Join(fields, " "), "form now on", "from now on", 1)
}

// unbracketed makes a clause of a rule that closes a sentence in brackets.
func unbracketed(sentence string) string {
	inner, closed := strings.CutSuffix(strings.TrimRight(sentence, "."), ")")
	if before, aside, ok := strings.Cut(inner, " ("); ok && closed && IsTask(before) && phrase.Read(Plain(aside)).Opens("always|never|from now on") {
		return before + ", " + aside
	}
	return sentence
}

func setOff(rest string) bool {
	return !strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, " - ") || phrase.Read(rest).Opens("dont|do not|never|always|use|we")
}

// clauseStarts returns the offsets at which the clauses of a sentence begin.
func clauseStarts(s string) []int {
	const maxClauses = 24
	starts := []int{0}
	inCode, depth := false, 0
	for i, r := range s {
		switch {
		case len(starts) == maxClauses:
			return starts
		case r == '`' || r == '"':
			inCode = !inCode
		case inCode:
		case r == '(' || r == '{':
			depth++
		case r == ')' || r == '}':
			depth = max(0, depth-1)
		case depth > 0:
		case strings.ContainsRune("，；：—", r):
			starts = append(starts, i+len(string(r)))
		case r == ' ' && i > 0 && (strings.ContainsAny(s[i-1:i], ",;:") || joints.Prefixes(s[i:])):
			starts = append(starts, i+1)
		}
	}
	return starts
}

const joints phrase.List = " - | and always | and never | but always | but never | and don't | and dont | and do not | and from now on| and remember | and then | and now "

// NamesCode reports whether s holds inline code, a path, a flag or an identifier.
func NamesCode(s string) bool {
	for word := range strings.FieldsSeq(s) {
		word = strings.TrimRight(word, ".,;:!?")
		if strings.ContainsAny(word, "`/_@*=") || strings.Contains(word, "()") || len(word) > 1 && strings.ContainsAny(word[:1], "-.:") {
			return true
		}
		// A capital follows the dot in fmt.Println, and after a longer word in a typo.
		if stem, ext, _ := strings.Cut(word, "."); ext != "" && (unicode.IsLower(rune(ext[0])) || len(stem) <= 3 && len(ext) > 3 && unicode.IsUpper(rune(ext[0]))) {
			return true
		}
	}
	return false
}
