package cue

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/guard/shell"
)

const (
	// minError is the fewest bytes of letters and digits that tell one error from another.
	minError = 8
	// keyWord is how much of a word goes into a key. A cue may end anywhere after it.
	keyWord = 8
	// maxGap is how many words a placeholder stands for.
	maxGap = 20
)

// errorCues reads a piece of an error message, which may have placeholders.
func errorCues(text string) []cue {
	var pieces [][]string
	size := 0
	for piece := range strings.SplitSeq(withGaps(text), gap) {
		if found := wordsOf(piece); len(found) > 0 {
			pieces, size = append(pieces, found), size+len(strings.Join(found, ""))
		}
	}
	key, keyed := keyOfError(pieces)
	if !keyed || size < minError && !slices.ContainsFunc(strings.FieldsFunc(text, dividesWords), isErrorCode) {
		return nil
	}
	metBy := func(c *Call, within []string) bool {
		concerns := func(run shell.Run) bool {
			return !onlyShows(run) && (c.action.RunsWithin(run, within) || c.action.RunsAtRoot(run))
		}
		times := occurrences(c.printed, pieces)
		return times > 0 && (len(within) == 0 || slices.ContainsFunc(c.action.Runs(), concerns)) && !c.merelyShown(pieces, times)
	}
	return []cue{{Match{Kind: Error, Cue: text, Key: key}, metBy}}
}

const gap = "\x00"

// withGaps marks the placeholders: ..., *, %s, <name> and {name}.
func withGaps(text string) string {
	for _, brackets := range []string{"<>", "{}"} {
		for {
			before, rest, _ := strings.Cut(text, brackets[:1])
			_, after, closed := strings.Cut(rest, brackets[1:])
			if !closed {
				break
			}
			text = before + gap + after
		}
	}
	for _, placeholder := range []string{"...", "…", "*", "%s", "%d", "%v"} {
		text = strings.ReplaceAll(text, placeholder, gap)
	}
	return text
}

// isErrorCode recognises such as E501, TS2345, EACCES and SIGSEGV.
func isErrorCode(word string) bool {
	if len(word) < 4 || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	isSymbol := word == strings.ToUpper(word) && (word[0] == 'E' && len(word) > 4 || strings.HasPrefix(word, "SIG"))
	return strings.ContainsFunc(word, unicode.IsDigit) || isSymbol && !strings.HasPrefix(word, "ERROR")
}

func dividesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// wordsOf drops case, spacing, punctuation and colour. In a script that is
// written without spaces, each character is a word.
func wordsOf(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(withoutColour(text)), dividesWords) {
		start := 0
		for at, r := range word {
			if r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				if at > start {
					found = append(found, word[start:at])
				}
				start = at + utf8.RuneLen(r)
				found = append(found, word[at:start])
			}
		}
		if start < len(word) {
			found = append(found, word[start:])
		}
	}
	return found
}

func clipped(word string) string { return word[:min(len(word), keyWord)] }

// keyOfError picks the pair of words that is likely to be the rarest, or else a lone word.
func keyOfError(pieces [][]string) (key Key, ok bool) {
	best := 0
	for _, piece := range pieces {
		if len(piece) == 1 && best == 0 && len(piece[0]) >= minLoneWord {
			key, ok = keyOf("error", clipped(piece[0])), true
		}
		for i := 1; i < len(piece); i++ {
			pair := piece[i-1] + piece[i]
			rarity := len(pair)
			if strings.ContainsFunc(pair, unicode.IsDigit) {
				rarity *= 2
			}
			if rarity >= best {
				best, key, ok = rarity, keyOf("error", clipped(piece[i-1]), clipped(piece[i])), true
			}
		}
	}
	return key, ok
}

const minLoneWord = 4

func errorKeys(printed []string) []Key {
	keys := make([]Key, 0, 2*len(printed))
	for i, word := range printed {
		if len(word) >= minLoneWord {
			keys = append(keys, keyOf("error", clipped(word)))
		}
		if i > 0 {
			keys = append(keys, keyOf("error", clipped(printed[i-1]), clipped(word)))
		}
	}
	return keys
}

// occurrences counts the places where the pieces stand in order, close together.
func occurrences(text []string, pieces [][]string) (count int) {
	for at := range text {
		if startsWith(text[at:], pieces[0]) && follow(text[at+len(pieces[0]):], pieces[1:]) {
			count++
		}
	}
	return count
}

func follow(text []string, pieces [][]string) bool {
	for _, piece := range pieces {
		at := 0
		for !startsWith(text[at:], piece) {
			if at++; at > min(maxGap, len(text)) {
				return false
			}
		}
		text = text[at+len(piece):]
	}
	return true
}

// startsWith lets a long last word go on, as ModuleNotFound does in ModuleNotFoundError.
func startsWith(text, piece []string) bool {
	last := len(piece) - 1
	if len(text) <= last || !slices.Equal(text[:last], piece[:last]) {
		return false
	}
	rest, ok := strings.CutPrefix(text[last], piece[last])
	return ok && (rest == "" || len(piece[last]) >= keyWord && !unicode.IsDigit(rune(rest[0])))
}
