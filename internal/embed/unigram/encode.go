package unigram

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

const (
	// wordStart stands for the space before a word.
	wordStart = '▁'
	// maxRun is how many characters of a word are split at a time. It is far
	// more than a model reads, and bounds the work on a text without spaces.
	maxRun = 1 << 14
)

// Encode returns the ids of text between <s> and </s>: at most maxTokens,
// counting those two, which are always there. A byte that is not UTF-8 counts
// as U+FFFD.
func (v Vocabulary) Encode(text string, maxTokens int) []int32 {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	e := encoder{vocabulary: v, limit: max(maxTokens-1, 1), ids: []int32{int32(v(firstField))}}
	for specials := v.specials(); text != "" && !e.full(); {
		at, token := firstSpecial(text, specials)
		e.read(text[:at])
		if token.Text != "" {
			e.ids = append(e.ids, token.ID)
		}
		text = text[at+len(token.Text):]
	}
	return append(e.ids[:min(len(e.ids), e.limit)], int32(v(lastField)))
}

// firstSpecial returns the end of the text if there is none.
func firstSpecial(text string, specials []special) (at int, first special) {
	at = len(text)
	for _, s := range specials {
		if i := strings.Index(text, s.Text); i >= 0 && (i < at || i == at && len(s.Text) > len(first.Text)) {
			at, first = i, s
		}
	}
	return at, first
}

type encoder struct {
	vocabulary Vocabulary
	ids        []int32
	limit      int
	// run is the part of the current word that is still to be split.
	run    []rune
	inWord bool
	steps  []step
}

func (e *encoder) full() bool { return len(e.ids) >= e.limit }

// read takes a text that has no special token.
func (e *encoder) read(text string) {
	v := e.vocabulary
	rules := normalizer{v, v(rulesField), v(textsField)}
	var normal []byte
	for clusters := graphemes.FromString(text); !e.full() && clusters.Next(); {
		normal = rules.appendCluster(normal[:0], clusters.Value())
		for _, r := range string(normal) {
			e.add(r)
		}
	}
	e.endWord()
}

func (e *encoder) add(r rune) {
	if unicode.IsSpace(r) {
		e.endWord()
		return
	}
	if r == wordStart || !e.inWord {
		e.endWord()
		e.run, e.inWord = append(e.run, wordStart), true
	}
	if r != wordStart {
		e.run = append(e.run, r)
	}
	if len(e.run) >= maxRun {
		e.split()
	}
}

func (e *encoder) endWord() {
	e.split()
	e.inWord = false
}

// step is the last piece on the best way to a place in the run. It has no
// length until there is one.
type step struct {
	id     int32
	length int
	total  float64
}

// split turns the run into its likeliest pieces. Unknown characters in a row
// make one token.
func (e *encoder) split() {
	e.findBestSteps()
	unknown, before := int32(e.vocabulary(unknownField)), len(e.ids)
	for end := len(e.run); end > 0; end -= e.steps[end].length {
		if id := e.steps[end].id; id != unknown || len(e.ids) == before || e.ids[len(e.ids)-1] != unknown {
			e.ids = append(e.ids, id)
		}
	}
	slices.Reverse(e.ids[before:])
	e.run = e.run[:0]
}

// findBestSteps is Viterbi's algorithm. Of two equal ways, the first found stays.
func (e *encoder) findBestSteps() {
	v := e.vocabulary
	e.steps = append(e.steps[:0], make([]step, len(e.run)+1)...)
	for start := range e.run {
		offer := func(id int32, length int, score float64) {
			if best, total := &e.steps[start+length], e.steps[start].total+score; best.length == 0 || total > best.total {
				*best = step{id, length, total}
			}
		}
		node, known := v(piecesField), false
		for i, r := range e.run[start:] {
			if node = v.child(node, r); node == 0 {
				break
			}
			if id, score, found := v.piece(node); found {
				offer(id, i+1, score)
				known = known || i == 0
			}
		}
		if !known {
			offer(int32(v(unknownField)), 1, v.score(unknownScoreField))
		}
	}
}
