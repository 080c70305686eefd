package detect

import (
	"strings"
	"unicode"

	"rlhf/internal/english/phrase"
)

const (
	// Interjections are lead-ins only where punctuation sets them off.
	interjections phrase.List = "no|no no|no no no|stop|wait|wrong|incorrect|thats wrong|again|great|perfect|good|nice|good job|great job|excellent|amazing|awesome|thanks|thank you|yes|yeah|" +
		"well|look|note|important|rule|reminder|remember|one more thing|one thing|one thing though|jesus|jesus christ|nie|zapamiętaj|pamiętaj|come on|please|seriously|" +
		"不对|不是|不|错了|记住|另外|いや|違う|違います|あと|아니|아니야|não|non|nein|нет|запомни"
	fillers phrase.List = "nope|nah|ugh|argh|wtf|ffs|omg|fuck|fucking hell|damn|damn it|dammit|shit|dude|bro|hey|oh|hmm|ok|okay|so|and|but|also|btw|actually|please|just|" +
		"thumbs down|thumbs up|for the last time|for fucks sake|for gods sake|i told you|i told you to|i told you before|i told you already|i already told you|i already told you to|" +
		"ive told you|i already said|i keep telling you|by the way|for the love of god|keep in mind|keep in mind that|how many times do i have to say it|i said|like i said|as i said|how many times do i have to tell you|i want you to|meanwhile|can you|can you please|could you|remember to|remember that|please remember to|dont forget to|por favor|bitte|пожалуйста"
	leadPunctuation = " \t,:;!，、：！—–👍👎🏻🏼🏽🏾🏿\ufe0f"
)

// Plain returns a sentence without its lead-ins: "no,", "I told you", votes and swearing.
func Plain(sentence string) string {
	for s := sentence; ; sentence = s {
		s = strings.TrimPrefix(strings.TrimLeft(s, leadPunctuation), "- ")
		if votes(s, "+1") || votes(s, "-1") {
			s = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(s, "+1"), "-1"), ".")
		}
		if rest, ok := phrase.TrimLeading(s, fillers); ok {
			s = rest
		} else if rest, ok := phrase.TrimLeading(s, interjections); ok && setOff(rest) {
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
//
//nolint:misspell // The slips are what it looks for.
func respelled(sentence string) string {
	fields := strings.Split(sentence, " ")
	for i, word := range fields {
		switch strings.ToLower(word) {
		case "alwyas", "allways", "alway", "alwasy", "alwys", "alawys", "aways":
			fields[i] = "always"
		case "nevr", "nver", "neevr", "nevre", "nerver":
			fields[i] = "never"
		case "remeber", "rember", "remmeber", "remebmer", "rememeber":
			fields[i] = "remember"
		case "dnt", "dno't", "donot", "do'nt", "dont't":
			fields[i] = "don't"
		case "befor", "beofre", "b4":
			fields[i] = "before"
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
		case r == ' ' && i > 0 && (strings.ContainsAny(s[i-1:i], ",;:") || hasAnyPrefix(s[i:], joints)):
			starts = append(starts, i+1)
		}
	}
	return starts
}

const joints phrase.List = " - | and always | and never | but always | but never | and don't | and dont | and do not | and from now on| and remember | and then | and now "

func isQuestion(sentence string) bool {
	s := strings.TrimRight(sentence, "!！。. ")
	for end := range phrase.List("?|？|吗|呢|ですか|ますか|나요|까요").All {
		if strings.HasSuffix(s, end) {
			return true
		}
	}
	first, _, _ := strings.Cut(strings.ToLower(s[:min(len(s), 8)]), " ")
	return phrase.List("why|what|how|is|are|does|did|should|which|where").Holds(first)
}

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
