package compile

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"rlhf/internal/english/phrase"
)

// statements returns the sentences of text that are not questions.
func statements(text string) []span { return sentences(text, politeOrders) }

// sentences also keeps the questions that open with a phrase of polite.
func sentences(text string, polite phrase.List) []span {
	var all []span
	var current span
	finish := func(question bool) {
		if s := linked(current); len(s) > 0 && (!question && !isQuestion(s) || s.skip(leadIns).opens(polite)) {
			all = append(all, s)
		}
		current = nil
	}
	for text = plainPunctuation(text); text != ""; {
		var piece, closing string
		var quoted bool
		if text[0] == '\n' {
			finish(false)
		}
		piece, closing, text, quoted = nextPiece(strings.TrimLeft(text, " \t\r\n"))
		current = appendPiece(current, piece, quoted)
		switch {
		case strings.ContainsAny(closing, ".!?"):
			finish(strings.Contains(closing, "?"))
		case closing != "":
			current = append(current, token{raw: ",", word: ","})
		}
	}
	finish(false)
	return all
}

func plainPunctuation(text string) string {
	if utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "—", ", ", "–", ", ").Replace(text)
}

// nextPiece cuts a word or a quotation, and the punctuation after it, off text.
func nextPiece(text string) (piece, closing, rest string, quoted bool) {
	if text == "" {
		return "", "", "", false
	}
	if text[0] == '(' {
		return "", "(", text[1:], false
	}
	if strings.IndexByte("`\"'", text[0]) >= 0 {
		if inner, after, ok := strings.Cut(text[1:], text[:1]); ok {
			rest = strings.TrimLeft(after, ".,;:!?)")
			return strings.TrimSpace(inner), after[:len(after)-len(rest)], rest, true
		}
	}
	end := strings.IndexAny(text, " \t\r\n")
	if end < 0 {
		end = len(text)
	}
	word := text[:end]
	piece = strings.TrimRight(word, ".,;:!?")
	switch {
	case word == "--" && strings.HasPrefix(text[end:], " ."):
		return "", "", text[end:], false
	case word == "?" && end == len(text) || macros.Holds(word):
		piece = word
	case word == "-" || word == "--":
		return "", word, text[end:], false
	case piece == "" && strings.TrimRight(word, ".,;") == "" && word[0] == '.' && !strings.HasPrefix(word, ".."):
		piece = "."
	case strings.Count(piece, ")") > strings.Count(piece, "("):
		piece = strings.TrimSuffix(piece, ")")
	}
	return piece, word[len(piece):], text[end:], false
}

func appendPiece(s span, piece string, quoted bool) span {
	if piece == "" {
		return s
	}
	if quoted {
		return append(s, token{raw: piece, word: "_"})
	}
	if inner := strings.TrimSuffix(strings.TrimPrefix(piece, "**"), "**"); len(inner)+4 == len(piece) && inner != "" {
		piece = inner
	}
	if a, b, ok := strings.Cut(piece, "/"); ok && areAlternatives(a, b) {
		return appendPiece(append(appendPiece(s, a, false), token{raw: "or", word: "or"}), b, false)
	}
	// A stray apostrophe stays a word: an empty one is found in every list, without end.
	word := cmp.Or(strings.ReplaceAll(strings.ToLower(piece), "'", ""), piece)
	return append(s, token{raw: piece, word: respelled(word)})
}

// areAlternatives tells "npm/yarn" and "-k/--insecure" from a path.
func areAlternatives(a, b string) bool {
	b, _, _ = strings.Cut(strings.ToLower(b), "/")
	a = strings.ToLower(a)
	return isFlag(a) && isFlag(b) || family(a) != nil && family(b) != nil || fileVerbs.Holds(a) && fileVerbs.Holds(b) ||
		branches.Holds(a) && branches.Holds(b) || strings.HasPrefix(a, "console.")
}

func linked(s span) span {
	var all strings.Builder
	for _, t := range s {
		all.WriteString(t.word)
		all.WriteByte(' ')
	}
	rest := all.String()
	for i := range s {
		s[i].rest, rest = rest, rest[len(s[i].word)+1:]
	}
	return s
}

// macros end in "!" without ending a sentence.
const macros phrase.List = "dbg!|try!|as!|todo!|unimplemented!|println!|eprintln!|panic!"

// The grammar's own words, which are recognised through one slip of the finger.
const keywords phrase.List = "never|always|instead|before|without|commit|committing|anything|running|pushing|directly|manually|install|modify|please"

func respelled(word string) string {
	switch word {
	case "u":
		return "you"
	case "pls", "plz":
		return "please"
	case "dnt", "dotn", "donot", "dnot":
		return "dont"
	case "nvr", "nver", "nevr":
		return "never"
	case "b4":
		return "before"
	case "w/o":
		return "without"
	case "w/":
		return "with"
	case "teh": //nolint:misspell // A typo to recognise.
		return "the"
	case "uise", "ues": //nolint:misspell // A typo to recognise.
		return "use"
	case "&", "+", "&&":
		return "and"
	case "/":
		return "or"
	}
	if len(word) >= 5 && utf8.RuneCountInString(word) == len(word) {
		for keyword := range keywords.All {
			if word[0] == keyword[0] && isSlip(word, keyword) {
				return keyword
			}
		}
	}
	return word
}

// isSlip reports whether word is keyword less a letter, or with two swapped.
func isSlip(word, keyword string) bool {
	i := 0
	for i < len(word) && i < len(keyword) && word[i] == keyword[i] {
		i++
	}
	if len(word)+1 == len(keyword) {
		return word[i:] == keyword[i+1:]
	}
	return len(word) == len(keyword) && i+1 < len(word) && word[i] == keyword[i+1] && word[i+1] == keyword[i] && word[i+2:] == keyword[i+2:]
}

// isQuestion recognises a question whose mark stands apart or is missing.
func isQuestion(s span) bool {
	return s[len(s)-1].word == "?" && !s[max(len(s)-2, 0):].opens("use") || s.opens("should we|should i|is it|do we")
}
