package english

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/english/phrase"
)

// People write before and after what they paste, so only this much of each end
// of a long message is read.
const endBytes = 4 << 10

// voiceOf returns the user's own words in a typed message: no marked pastes,
// fenced code, logs, stack traces, diffs or block quotes. Inline code stays.
func voiceOf(typed string) string {
	var kept []string
	fenced, inDiff, pasted := false, false, false
	for line := range strings.Lines(ends(withoutMarkedPastes(typed))) {
		line = strings.TrimRight(line, " \t\r\n")
		if strings.HasPrefix(line, "~~~") {
			line = "```"
		}
		line, fenced = outsideFences(line, fenced)
		inDiff = phrase.List("diff --git|@@ |--- a/").Prefixes(line) || inDiff && phrase.List("+|-| |index ").Prefixes(line)
		// An indented line carries on the output above it.
		if pasted = inDiff || isPasted(line) || pasted && strings.HasPrefix(line, "  "); !pasted {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// ends drops the middle of a long text, and keeps track of a fence left open there.
func ends(s string) string {
	if len(s) <= 2*endBytes {
		return strings.ToValidUTF8(s, "")
	}
	from, to := endBytes, len(s)-endBytes
	if i := strings.LastIndexByte(s[:from], '\n'); i > 0 {
		from = i
	}
	if i := strings.IndexByte(s[to:], '\n'); i >= 0 {
		to += i
	}
	gap := "\n"
	if strings.Count(s[from:to], "```")%2 == 1 {
		gap = "\n```\n"
	}
	return strings.ToValidUTF8(s[:from]+gap+s[to:], "")
}

func outsideFences(line string, fenced bool) (string, bool) {
	var kept string
	for {
		before, after, found := strings.Cut(line, "```")
		if !fenced {
			kept += before
		}
		if !found {
			return kept, fenced
		}
		line, fenced = strings.TrimLeft(after, "`"), !fenced
	}
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// WithoutBullet drops the marker of a list item.
func WithoutBullet(line string) string {
	marker, rest, _ := strings.Cut(line, " ")
	number := strings.TrimRight(marker, ".)")
	numbered := number != marker && number != "" && strings.Trim(number, "0123456789") == ""
	if numbered || marker == "-" || marker == "*" || marker == "•" {
		return strings.TrimSpace(rest)
	}
	return line
}

// Sentences splits voice at the ends of sentences and lines, and drops list
// markers. Dots in paths, versions, abbreviations and inline code don't split.
func Sentences(voice string) []string {
	var found []string
	for line := range strings.Lines(voice) {
		for line = WithoutBullet(strings.TrimSpace(line)); line != ""; {
			end := sentenceEnd(line)
			found = append(found, strings.TrimSpace(line[:end]))
			line = strings.TrimSpace(line[end:])
		}
	}
	return found
}

func sentenceEnd(line string) int {
	inCode := false
	for i, r := range line {
		end := i + utf8.RuneLen(r)
		switch {
		case r == '`':
			inCode = !inCode && strings.Contains(line[end:], "`")
		case inCode:
		case r == '。' || r == '！' || r == '？':
			return len(line) - len(strings.TrimLeft(line[end:], "。！？"))
		case r == '.' || r == '!' || r == '?':
			after, _ := utf8.DecodeRuneInString(line[end:])
			if unicode.IsSpace(after) && endsSentence(line[strings.LastIndexByte(line[:i], ' ')+1:end]) {
				return end
			}
		}
	}
	return len(line)
}

func endsSentence(word string) bool {
	const inside phrase.List = ".|..|e.g.|i.e.|eg.|vs.|cf.|z.b."
	return !inside.Holds(strings.ToLower(strings.TrimLeft(word, "("))) && !strings.HasSuffix(word, "/...")
}

// IsQuestion reports whether a sentence asks, with or without its mark.
func IsQuestion(sentence string) bool {
	s := strings.TrimRight(sentence, "!！。. ")
	for end := range phrase.List("?|？|吗|呢|ですか|ますか|나요|까요").All {
		if strings.HasSuffix(s, end) {
			return true
		}
	}
	first, _, _ := strings.Cut(strings.ToLower(s[:min(len(s), 8)]), " ")
	return phrase.List("why|what|how|is|are|does|did|should|which|where").Holds(first)
}
