package detect

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"rlhf/internal/english"
	"rlhf/internal/english/detect/linear"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Any change to what this file or cues.go finds calls for retraining: see docs/internals/detection.md.

// How much each group of features counts. Training penalises all weights alike,
// so a group with larger values is trusted sooner.
const (
	cueValue       = 0.5
	contextValue   = 0.15
	cutShortValue  = 1
	wordsLength    = 1
	lettersLength  = 1.4
	openingLength  = 0.7
	clausesLength  = 0.6
	embeddingValue = 1
)

const (
	// Feedback comes first or last, so n-grams are taken from this many tokens at each end.
	headTokens, tailTokens = 70, 30
	// A run of an unspaced script is one token, so bytes are limited too.
	maxLetterBytes = 700
	maxSentences   = 12
	saidBytes      = 300
)

// reading is what the fixed rules find in a message.
type reading struct {
	voice *english.Passage
	text  phrase.Text
	cues  []cue
	rules []Rule
}

func read(m *english.Message) reading {
	voice := m.Voice()
	text := voice.Phrases()
	if said := unquoted(voice.Text); said != voice.Text {
		text = phrase.Read(said)
	}
	return reading{voice, text, fired(voice, text), Rules(m)}
}

func (r reading) weigh() (praise, blame float64) {
	for _, c := range r.cues {
		praise, blame = praise+max(0, c.weight), blame+max(0, -c.weight)
	}
	return praise, blame
}

// Features returns what the learned heads see of m.
func Features(m *english.Message, turn lesson.Turn, vector []float32) []linear.Feature {
	return read(m).features(turn, vector)
}

func (r reading) features(turn lesson.Turn, vector []float32) []linear.Feature {
	tokens := strings.Fields(string(r.text.Without(neutral)))
	if len(tokens) > headTokens+tailTokens {
		tokens = append(tokens[:headTokens], tokens[len(tokens)-tailTokens:]...)
	}
	h := linear.Hasher{Features: make([]linear.Feature, 0, 32*len(tokens)+linear.Dim)}
	r.addFindings(&h)
	addTurn(&h, turn, r.cues)
	addOpening(&h, tokens)
	addClauses(&h, tokens, r.voice.Sentences())
	addWords(&h, tokens)
	addLetters(&h, strings.Join(tokens, " "))
	if len(vector) == linear.Dim && !strings.ContainsFunc(r.voice.Text, isForeignLetter) {
		h.Add("embedded")
		h.Weigh(cueValue)
		for i, value := range vector {
			h.Features = append(h.Features, linear.Feature{Row: int32(linear.Buckets + i), Value: value * embeddingValue})
		}
	}
	return h.Features
}

// isForeignLetter marks text that an English encoder would add only noise to.
func isForeignLetter(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

func (r reading) addFindings(h *linear.Hasher) {
	for _, c := range r.cues {
		h.Add("cue", c.name)
	}
	if praise, blame := r.weigh(); blame >= 1 {
		h.Add("blamed")
	} else if praise >= 1 {
		h.Add("praised")
	}
	if len(r.rules) > 0 {
		h.Add("rule", strconv.FormatBool(r.rules[0].Corrects))
	}
	if r.text.Has(reassurance) {
		h.Add("reassures")
	}
	h.Weigh(cueValue)
	size := strconv.Itoa(bits.Len(uint(r.text.Len())))
	h.Add("size", size)
	for _, c := range r.cues {
		h.Add("size", size, c.name)
	}
	h.Weigh(contextValue)
}

const successClaims phrase.List = "done|fixed|implemented|added|updated|created|complete*|resolved|pass|passes|passing|should now|now works|successfully|ready|" +
	"完成|已修复|已经|しました|完了|완료|했습니다|listo|corregido|pronto|corrigido|corrigé|terminé|fertig|behoben|gotowe|готово|исправ*"

// addTurn pairs the agent's turn with the cues: "no" answers a question, but disputes a claim.
func addTurn(h *linear.Hasher, turn lesson.Turn, found []cue) {
	if action, _ := turn.LastAction(); action.Rejected {
		h.Add("rejected")
	} else if turn.Interrupted {
		h.Add("interrupted")
	}
	h.Weigh(cutShortValue)
	var kind string
	switch {
	case asked(turn):
		kind = "asked"
	case phrase.Read(tail(turn.Said, saidBytes)).Has(successClaims):
		kind = "claimed"
	default:
		return
	}
	h.Add(kind)
	h.Weigh(contextValue)
	for _, c := range found {
		h.Add(kind, c.name)
	}
	h.Weigh(2 * contextValue)
}

func asked(turn lesson.Turn) bool { return strings.ContainsAny(tail(turn.Said, saidBytes/2), "?？") }

func tail(s string, size int) string { return s[max(0, len(s)-size):] }

// addOpening keeps the first clause from being diluted by the task after it.
func addOpening(h *linear.Hasher, tokens []string) {
	const skipped, prefixes, maxWords = len("^,"), 3, 8
	opening := tokens[skipped:]
	for n := 1; n <= min(prefixes, len(opening)); n++ {
		h.Add("opens", strings.Join(opening[:n], " "))
	}
	for _, token := range opening[:min(maxWords, len(opening))] {
		if token == "," {
			break
		}
		h.Add("first", token)
	}
	h.Share(openingLength)
}

func addClauses(h *linear.Hasher, tokens, sentences []string) {
	for i := 1; i+2 < len(tokens); i++ {
		if tokens[i] == "," {
			h.Add("clause", tokens[i+1], tokens[i+2])
		}
	}
	for _, s := range sentences[:min(len(sentences), maxSentences)] {
		mood := "states"
		if english.IsQuestion(s) {
			mood = "asks"
		}
		first, _, _ := strings.Cut(s, " ")
		h.Add(mood)
		h.Add(mood, strings.ToLower(first))
	}
	h.Share(clausesLength)
}

func addWords(h *linear.Hasher, tokens []string) {
	for i := 2; i < len(tokens)-1; i++ {
		h.Add("word", tokens[i])
		h.Add("pair", tokens[i-1], tokens[i])
	}
	h.Share(wordsLength)
}

// addLetters covers inflections, typing errors and scripts without spaces.
func addLetters(h *linear.Hasher, text string) {
	const longest = 5
	var starts [longest]int
	count, dense := 0, false
	for end, r := range text[:min(len(text), maxLetterBytes)] {
		from, to := 3, longest
		if dense {
			from, to = 1, 3
		}
		for n := from; n <= min(to, count); n++ {
			h.Add(text[starts[(count-n)%longest]:end])
		}
		starts[count%longest] = end
		count++
		dense = r >= '가' && r <= '힣' || words.Unspaced(r)
	}
	h.Share(lettersLength)
}
