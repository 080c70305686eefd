package unigram

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxPiece bounds the depth of the trie, in bytes.
	maxPiece = 1 << 10
	// unknownPenalty is how far an unknown character scores below the rarest piece.
	unknownPenalty = 10
)

// Pack returns the cells that a Vocabulary reads.
func (t *Tokenizer) Pack() ([]uint32, error) {
	if len(t.rules) < 4 || uint64(binary.LittleEndian.Uint32(t.rules)) > uint64(len(t.rules)-4) {
		return nil, damaged(errors.New("its character map is cut short"))
	}
	trieEnd := 4 + int(binary.LittleEndian.Uint32(t.rules))
	rarest := slices.MinFunc(t.pieces, func(a, b piece) int { return cmp.Compare(a.score, b.score) })

	p := packer{uint32(t.first), uint32(t.last), uint32(t.unknown)}
	p.addScore(rarest.score - unknownPenalty)
	p.reserve(headerCells - len(p))
	for _, token := range t.added {
		p = append(p, uint32(token.ID), uint32(len(token.Text)))
		for _, b := range []byte(token.Text) {
			p = append(p, uint32(b))
		}
	}
	p.pointHere(rulesField)
	p.addBytes(t.rules[4:trieEnd])
	p.pointHere(textsField)
	p.addBytes(t.rules[trieEnd:])
	p.pointHere(piecesField)
	p.addNode(slices.SortedFunc(slices.Values(t.pieces), func(a, b piece) int {
		return cmp.Or(strings.Compare(a.text, b.text), cmp.Compare(a.id, b.id))
	}), 0)
	return p, nil
}

type packer []uint32

func (p *packer) reserve(cells int) { *p = append(*p, make([]uint32, cells)...) }

// pointHere sets a cell to the place of whatever is added next.
func (p *packer) pointHere(cell int) { (*p)[cell] = uint32(len(*p)) }

func (p *packer) addScore(score float64) {
	bits := math.Float64bits(score)
	*p = append(*p, uint32(bits), uint32(bits>>32))
}

func (p *packer) addBytes(data []byte) {
	for chunk := range slices.Chunk(data, 4) {
		var cell [4]byte
		copy(cell[:], chunk)
		*p = append(*p, binary.LittleEndian.Uint32(cell[:]))
	}
}

// addNode adds the trie of some sorted pieces that share their first depth bytes.
func (p *packer) addNode(pieces []piece, depth int) {
	head := len(*p)
	p.reserve(1)
	// A repeated piece takes the later id, as in the reference.
	for ; len(pieces) > 0 && len(pieces[0].text) == depth; pieces = pieces[1:] {
		*p = append((*p)[:head], 1, uint32(pieces[0].id))
		p.addScore(pieces[0].score)
	}
	branches := groupByCharacter(pieces, depth)
	(*p)[head] |= uint32(len(branches)) << 1
	children := len(*p)
	p.reserve(2 * len(branches))
	for i, branch := range branches {
		character, size := utf8.DecodeRuneInString(branch[0].text[depth:])
		(*p)[children+2*i] = uint32(character)
		p.pointHere(children + 2*i + 1)
		p.addNode(branch, depth+size)
	}
}

func groupByCharacter(pieces []piece, depth int) (groups [][]piece) {
	for len(pieces) > 0 {
		_, size := utf8.DecodeRuneInString(pieces[0].text[depth:])
		count := 1
		for count < len(pieces) && strings.HasPrefix(pieces[count].text, pieces[0].text[:depth+size]) {
			count++
		}
		groups, pieces = append(groups, pieces[:count]), pieces[count:]
	}
	return groups
}
