// Package unigram turns text into the token ids of a SentencePiece Unigram
// model, as Hugging Face's fast tokenizer does.
package unigram

import "math"

// A packed vocabulary is a run of 32-bit cells. A place is a cell's index.
//
//	header    the fields below
//	specials  for each: id, length, and a cell for each byte
//	rules     SentencePiece's character map: a double-array trie, then its texts
//	pieces    a trie of characters, depth first, so that a word's nodes lie together
//	node      children<<1 | whether a piece ends here; that piece's id and score;
//	          each child's character and place, sorted
//
// A score is a float64 in two cells.
const (
	firstField = iota
	lastField
	unknownField
	unknownScoreField
	_
	rulesField
	textsField
	piecesField
	headerCells
)

// pieceCells is the size of an id and a score.
const pieceCells = 3

// Vocabulary reads the cell at a place in the result of Pack. Nothing is loaded
// ahead, so the owner can check only the parts that a text needs. It returns 0
// for a cell that it cannot vouch for; encoding then ends with wrong ids.
type Vocabulary func(place uint32) uint32

func (v Vocabulary) score(place uint32) float64 {
	return math.Float64frombits(uint64(v(place)) | uint64(v(place+1))<<32)
}

// piece returns the piece that ends at a node, if one does.
func (v Vocabulary) piece(node uint32) (id int32, score float64, found bool) {
	if v(node)&1 == 0 {
		return 0, 0, false
	}
	return int32(v(node + 1)), v.score(node + 2), true
}

// child returns the node that a character leads to, or 0.
func (v Vocabulary) child(node uint32, character rune) uint32 {
	head := v(node)
	children := node + 1 + head&1*pieceCells
	for low, high := uint32(0), head>>1; low < high; {
		middle := (low + high) / 2
		switch label := rune(v(children + 2*middle)); {
		case label < character:
			low = middle + 1
		case label > character:
			high = middle
		default:
			return v(children + 2*middle + 1)
		}
	}
	return 0
}

// special is a token that counts only in its exact spelling, such as <mask>.
type special struct {
	ID   int32  `json:"id"`
	Text string `json:"content"`
}

func (v Vocabulary) specials() (all []special) {
	for place, end := uint32(headerCells), v(rulesField); place < end; {
		id, text := v(place), make([]byte, v(place+1))
		for i := range text {
			text[i] = byte(v(place + 2 + uint32(i)))
		}
		if len(text) == 0 {
			break
		}
		all, place = append(all, special{int32(id), string(text)}), place+2+uint32(len(text))
	}
	return all
}
