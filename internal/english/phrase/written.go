package phrase

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/words"
)

// Spans returns the sentences of text, word by word as they were written. A
// question ends in a token "?".
func Spans(text string) (all []Span) {
	var current Span
	finish := func() {
		if len(current) > 0 {
			all, current = append(all, Linked(current)), nil
		}
	}
	for text = plainPunctuation(text); text != ""; {
		var piece, closing, quote string
		if text[0] == '\n' {
			finish()
		}
		piece, closing, text, quote = nextPiece(strings.TrimLeftFunc(text, unicode.IsSpace))
		current = appendPiece(current, piece, quote)
		switch {
		case strings.ContainsAny(closing, ".!?"):
			if strings.Contains(closing, "?") && len(current) > 0 {
				current = append(current, Token{Word: "?"})
			}
			finish()
		case closing != "":
			current = append(current, Token{Raw: ",", Word: ",", Mark: closing})
		}
	}
	finish()
	return all
}

func plainPunctuation(text string) string {
	if utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "—", ", ", "–", ", ").Replace(text)
}

// nextPiece cuts a word or a quotation, and the punctuation after it, off text.
func nextPiece(text string) (piece, closing, rest, quote string) {
	if text == "" {
		return "", "", "", ""
	}
	if text[0] == '(' {
		return "", "(", text[1:], ""
	}
	if strings.IndexByte("`\"'", text[0]) >= 0 {
		if inner, after, ok := strings.Cut(text[1:], text[:1]); ok {
			rest = strings.TrimLeft(after, ".,;:!?)")
			return strings.TrimSpace(inner), after[:len(after)-len(rest)], rest, text[:1]
		}
	}
	end := 0
	for part, kind := words.First(text); kind != words.Space; part, kind = words.First(text[end:]) {
		end += len(part)
	}
	word := text[:end]
	piece = strings.TrimRight(word, ".,;:!?")
	switch {
	case word == "--" && strings.HasPrefix(text[end:], " ."):
		return "", "", text[end:], ""
	case word == "?" && end == len(text) || macros.Holds(word):
		piece = word
	case word == "-" || word == "--":
		return "", word, text[end:], ""
	case piece == "" && strings.TrimRight(word, ".,;") == "" && word[0] == '.' && !strings.HasPrefix(word, ".."):
		piece = "."
	case strings.Count(piece, ")") > strings.Count(piece, "("):
		piece = strings.TrimSuffix(piece, ")")
	}
	return piece, word[len(piece):], text[end:], ""
}

func appendPiece(s Span, piece, quote string) Span {
	if piece == "" {
		return s
	}
	if quote != "" {
		return append(s, Token{Raw: piece, Word: "_", Mark: quote})
	}
	if inner := strings.TrimSuffix(strings.TrimPrefix(piece, "**"), "**"); len(inner)+4 == len(piece) && inner != "" {
		piece = inner
	}
	return append(s, Written(piece))
}

// Written returns the token for one word.
func Written(text string) Token {
	// A stray apostrophe stays a Word: an empty one is found in every list, without end.
	return Token{Raw: text, Word: respelled(cmp.Or(strings.ReplaceAll(strings.ToLower(text), "'", ""), text))}
}

// Linked makes a sentence of tokens that were not neighbours.
func Linked(s Span) Span {
	var all strings.Builder
	for _, t := range s {
		all.WriteString(t.Word)
		all.WriteByte(' ')
	}
	rest := all.String()
	for i := range s {
		s[i].rest, rest = rest, rest[len(s[i].Word)+1:]
	}
	return s
}

// macros end in "!" without ending a sentence.
const macros List = "dbg!|try!|as!|todo!|unimplemented!|println!|eprintln!|panic!"
