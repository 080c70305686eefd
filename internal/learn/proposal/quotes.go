package proposal

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	// minQuoteWords keeps "yes, do" from vouching for anything. In a script
	// without spaces, two characters count as a word.
	minQuoteWords = 3
	// maxSentenceChars bounds a kept quote, as some people never end a sentence.
	maxSentenceChars = 1000
)

// speech is a message, ready to be searched for quotes.
type speech struct {
	lesson.Feedback
	// voice is what the user wrote themselves, as opposed to what they pasted.
	voice     string
	sentences []string
	// bare is the sentences as they are compared, and ends is where each ends in it.
	bare string
	ends []int
}

func speechOf(message lesson.Feedback) speech {
	voice := english.ReadTyped(message.Text).Voice()
	s := speech{Feedback: message, voice: voice.Text, sentences: voice.Sentences()}
	for _, sentence := range s.sentences {
		s.bare += bare(sentence)
		s.ends = append(s.ends, len(s.bare))
	}
	return s
}

// bare drops the case, spacing and quotation marks that a model may change.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) || r == '`' {
			return -1
		}
		return r
	}, words.Fold(text))
}

// find returns the whole sentences in which a quote stands.
func (s speech) find(quote string) (sentences string, found bool) {
	wanted := strings.TrimRight(bare(strings.Join(english.Sentences(quote), " ")), ".。")
	start := strings.Index(s.bare, wanted)
	if start < 0 || wanted == "" {
		return "", false
	}
	first, _ := slices.BinarySearch(s.ends, start+1)
	last, _ := slices.BinarySearch(s.ends, start+len(wanted))
	return around(strings.Join(s.sentences[first:last+1], " "), quote), true
}

// isEnough reports whether a quote has a few words, or all that were typed apart from a call of the skill.
func (s speech) isEnough(quote string) bool {
	if wordCount(quote) >= min(minQuoteWords, wordCount(s.voice)) {
		return true
	}
	rest := strings.Join(words.Split(withoutSkillCalls(s.voice)), " ")
	return rest != "" && strings.Contains(strings.Join(words.Split(quote), " "), rest)
}

// around shortens endless sentences, but never so that the quote or the words before it are lost.
func around(sentences, quote string) string {
	runes := []rune(sentences)
	for len(runes) > maxSentenceChars && strings.Contains(bare(string(runes[maxSentenceChars/2:])), bare(quote)) {
		runes = append([]rune("…"), runes[maxSentenceChars/4:]...)
	}
	return words.Clip(words.OneLine(string(runes)), maxSentenceChars)
}

func wordCount(text string) (count int) {
	for _, word := range strings.Fields(text) {
		for _, part := range words.Split(word) {
			if runes := []rune(part); words.Unspaced(runes[0]) {
				count += max(1, len(runes)/2)
			} else if strings.IndexFunc(word, words.Unspaced) >= 0 {
				count++
			}
		}
		if strings.IndexFunc(word, words.Unspaced) < 0 && len(words.Split(word)) > 0 {
			count++
		}
	}
	return count
}

// evidence is the part of the user's words that a proposal rests on.
type evidence struct {
	sentences []string
	// messages are those that hold the sentences, oldest first.
	messages []speech
}

// verify finds every quote, or says which one it cannot. A quote that stands in
// several messages rests on them all if it is long, and else on the latest.
func verify(quotes []string, in []speech) (e evidence, fault string) {
	fault = "it has no quotes"
	for _, quote := range quotes {
		occurs := false
		for _, s := range slices.Backward(in) {
			sentences, found := s.find(quote)
			if occurs = occurs || found; !found || !s.isEnough(quote) {
				continue
			}
			e.sentences = lesson.Joined(e.sentences, []string{sentences})
			if !slices.ContainsFunc(e.messages, func(taken speech) bool { return taken.ID == s.ID }) {
				e.messages = append(e.messages, s)
			}
			if wordCount(quote) < 2*minQuoteWords && wordCount(quote) < wordCount(s.voice) {
				break
			}
		}
		if !occurs {
			return evidence{}, fmt.Sprintf("“%s” is not in what the user typed", words.Clip(quote, 80))
		}
		fault = fmt.Sprintf("“%s” is too little of the user's message", words.Clip(quote, 80))
	}
	if len(e.messages) == 0 {
		return evidence{}, fault
	}
	slices.SortStableFunc(e.messages, func(a, b speech) int { return a.At.Compare(b.At) })
	return e, ""
}

// said is all that the user wrote in the quoted messages.
func (e evidence) said() string {
	var all []string
	for _, s := range e.messages {
		all = append(all, s.voice)
	}
	return strings.Join(all, "\n")
}

// answered is what the agent had just said and done, to which "never do that" points.
func (e evidence) answered() string {
	var all []string
	for _, s := range e.messages {
		action, _ := s.Turn.LastAction()
		all = append(all, s.Turn.Said, action.Command, action.Path)
	}
	return strings.Join(all, "\n")
}
