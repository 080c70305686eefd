package embed

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"rlhf/internal/embed/kernel"
)

const (
	magic     = "rlhfenc1"
	heads     = 12
	headDim   = Dim / heads
	alignment = 64
	sealSize  = 4

	headerSize      = 512
	wordRowSize     = Dim + 4 + sealSize // int8 values and their scale
	positionRowSize = 4*Dim + sealSize
	normSize        = 2 * 4 * Dim
	// A Unigram vocabulary is cut into small blocks of 32-bit cells.
	cellBlockSize = 1024
	cellsPerBlock = (cellBlockSize - sealSize) / 4
)

// header opens the file. The place of everything else follows from it.
type header struct {
	Magic          [len(magic)]byte
	ID             [8]byte
	Layers         uint32
	Inner          uint32 // width of the feed-forward step
	Words          uint32
	MaxTokens      uint32
	VocabularySize uint32
	Prefixed       uint32
	Epsilon        float32
	Name           [256]byte
	Tokenizer      uint32
}

// headerOf views the start of a file, which is quicker than decoding it.
func headerOf(file []byte) *header { return (*header)(unsafe.Pointer(&file[:headerSize][0])) }

func (h *header) name() string { return string(bytes.TrimRight(h.Name[:], "\x00")) }

// plausible bounds the sizes, so that the layout's arithmetic cannot overflow.
func (h *header) plausible() bool {
	within := func(n, low, high uint32) bool { return low <= n && n <= high }
	return within(h.Layers, 1, 48) && within(h.Inner, 1, 8192) && h.Inner%kernel.DepthUnit == 0 &&
		within(h.Words, 1, 1<<20) && within(h.MaxTokens, 2, 8192) && h.VocabularySize < 1<<28 && h.Tokenizer <= unigramTokenizer
}

// table is a run of equal blocks, each ending with its own checksum, so that
// a process checks only what it reads.
type table struct{ offset, blockSize, count int }

func (t table) end() int { return t.offset + t.blockSize*t.count }

func (t table) block(file []byte, i int) []byte {
	return file[t.offset+i*t.blockSize:][:t.blockSize]
}

// fill spreads data over the blocks, around their checksums.
func (t table) fill(file, data []byte) {
	for i := range t.count {
		data = data[copy(t.block(file, i)[:t.blockSize-sealSize], data):]
	}
}

// layout lists the tables in file order. They leave no gaps, so that every
// byte is under a checksum.
type layout struct{ header, norm, layers, vocabulary, positions, words table }

func (h *header) layout() layout {
	var last table
	next := func(blockSize, count int) table {
		last = table{last.end(), blockSize, count}
		return last
	}
	padded := func(size int) int { return kernel.RoundUp(size+sealSize, alignment) }
	inner := int(h.Inner)
	layerSize := 2*normSize + kernel.PackedSize(Dim, 3*Dim) + kernel.PackedSize(Dim, Dim) +
		kernel.PackedSize(Dim, inner) + kernel.PackedSize(inner, Dim)
	vocabularyBlock, vocabularyBlocks := padded(int(h.VocabularySize)), 1
	if h.Tokenizer == unigramTokenizer {
		vocabularyBlock, vocabularyBlocks = cellBlockSize, int(h.VocabularySize/4+cellsPerBlock-1)/cellsPerBlock
	}
	return layout{
		header:     next(headerSize, 1),
		norm:       next(padded(normSize), 1),
		layers:     next(padded(layerSize), int(h.Layers)),
		vocabulary: next(vocabularyBlock, vocabularyBlocks),
		positions:  next(positionRowSize, int(h.MaxTokens)),
		words:      next(wordRowSize, int(h.Words)),
	}
}

func (l layout) tables() []table {
	return []table{l.header, l.norm, l.layers, l.vocabulary, l.positions, l.words}
}

// checksum covers a block and its place, so that a block in the wrong place
// fails too. It is the IEEE polynomial because Go builds Castagnoli's tables
// slowly, and both run in hardware.
func (t table) checksum(file []byte, i int) uint32 {
	body := t.block(file, i)[:t.blockSize-sealSize]
	return crc32.Update(uint32(t.offset+i*t.blockSize), crc32.IEEETable, body)
}

func (t table) seal(file []byte, i int) {
	binary.LittleEndian.PutUint32(t.block(file, i)[t.blockSize-sealSize:], t.checksum(file, i))
}

func (t table) intact(file []byte, i int) bool {
	return binary.LittleEndian.Uint32(t.block(file, i)[t.blockSize-sealSize:]) == t.checksum(file, i)
}

// floats views aligned little-endian bytes as numbers, without copying.
func floats(b []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}

type norm struct{ gain, bias []float32 }

func readNorm(b []byte) norm { return norm{floats(b[:4*Dim]), floats(b[4*Dim : normSize])} }

// layer is one transformer block, viewed in the mapped file.
type layer struct {
	attentionNorm, outputNorm      norm
	project, merge, expand, reduce kernel.Matrix
}

func readLayer(block []byte, inner int) layer {
	rest := block[2*normSize:]
	matrix := func(in, out int) kernel.Matrix {
		m := kernel.Matrix{In: in, Out: out, Packed: rest[:kernel.PackedSize(in, out)]}
		rest = rest[len(m.Packed):]
		return m
	}
	return layer{
		attentionNorm: readNorm(block),
		outputNorm:    readNorm(block[normSize:]),
		project:       matrix(Dim, 3*Dim),
		merge:         matrix(Dim, Dim),
		expand:        matrix(Dim, inner),
		reduce:        matrix(inner, Dim),
	}
}
