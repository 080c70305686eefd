// Package embed turns text into unit vectors with a quantised BERT encoder.
//
// Prepare converts a downloaded model once. Open maps the result, and reads
// and checks only the parts that a text needs. See docs/internals/encoder.md.
package embed

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"rlhf/internal/embed/kernel"
	"rlhf/internal/embed/wordpiece"
)

const (
	// Dim is the length of every vector.
	Dim = kernel.DotWidth
	// PreparedFile is the name of the prepared form within a model's folder.
	PreparedFile = "rlhf-model-1.bin"
)

// Kind says which side of a search a text is on.
type Kind int

// The kinds of text. A symmetric model treats them alike.
const (
	Query Kind = iota
	Passage
)

// ErrDamaged reports a prepared file that is cut short, altered or not a model.
var ErrDamaged = errors.New("the model file is damaged")

// Model is an open encoder. All methods but Close may run concurrently.
type Model struct {
	path   string
	file   mmap.MMap
	header header
	layout layout

	wordPieces func() (wordpiece.Vocabulary, error)
	// soundBlocks marks the blocks of a Unigram vocabulary that have been checked.
	soundBlocks []atomic.Bool
	// layerChecks holds a check for each layer, which runs at most once.
	layerChecks []func() error
	workspaces  sync.Pool
}

// Open maps a prepared file and checks its header and size.
func Open(path string) (*Model, error) {
	m := &Model{path: path}
	if err := m.mapFile(); err != nil {
		return nil, err
	}
	if err := m.readHeader(); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	preferHugePages(m.file[:m.layout.layers.end()]) // of the rest a text reads little
	m.wordPieces = sync.OnceValues(m.loadWordPieces)
	m.soundBlocks = make([]atomic.Bool, m.layout.vocabulary.count)
	for i := range m.layout.layers.count {
		m.layerChecks = append(m.layerChecks, sync.OnceValue(func() error { return m.loadLayer(i) }))
	}
	return m, nil
}

func (m *Model) mapFile() error {
	f, err := os.Open(m.path)
	if err != nil {
		return fmt.Errorf("open the model: %w", err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return fmt.Errorf("open the model: %w", err)
	}
	if !info.Mode().IsRegular() || info.Size() < headerSize {
		return m.damaged("it has no header")
	}
	if m.file, err = mmap.Map(f, mmap.RDONLY, 0); err != nil {
		return fmt.Errorf("map %s: %w", m.path, err)
	}
	return nil
}

func (m *Model) readHeader() error {
	if err := m.check(table{0, headerSize, 1}, 0); err != nil {
		return err
	}
	m.header = *headerOf(m.file)
	if string(m.header.Magic[:]) != magic || !m.header.plausible() {
		return m.damaged("its header is not one that this version reads")
	}
	m.layout = m.header.layout()
	if want := m.layout.words.end(); len(m.file) != want {
		return m.damaged(fmt.Sprintf("it has %d bytes instead of %d", len(m.file), want))
	}
	return nil
}

func (m *Model) loadLayer(i int) error {
	t := m.layout.layers
	start := t.offset + i*t.blockSize
	prefault(m.file[start-start%os.Getpagesize() : start+t.blockSize])
	return m.check(t, i)
}

func (m *Model) check(t table, i int) error {
	if !t.intact(m.file, i) {
		return m.damaged(fmt.Sprintf("the block at byte %d fails its checksum", t.offset+i*t.blockSize))
	}
	return nil
}

func (m *Model) damaged(reason string) error {
	return fmt.Errorf("%w: %s: %s", ErrDamaged, m.path, reason)
}

// Name returns the name that the model was prepared under.
func (m *Model) Name() string { return m.header.name() }

// ID is a short hash of the content. Only vectors of one ID are comparable.
func (m *Model) ID() string { return hex.EncodeToString(m.header.ID[:]) }

// Symmetric reports whether queries and passages are encoded alike.
func (m *Model) Symmetric() bool { return m.header.Prefixed == 0 }

// Multilingual reports whether the model reads other languages than English.
// Among the models that Prepare takes, those are the ones with a Unigram tokenizer.
func (m *Model) Multilingual() bool { return m.header.Tokenizer == unigramTokenizer }

// Verify checks every byte of the file.
func (m *Model) Verify() error {
	for _, t := range m.layout.tables() {
		for i := range t.count {
			if err := m.check(t, i); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close unmaps the file. The model must not encode afterwards.
func (m *Model) Close() error {
	if m.file == nil {
		return nil
	}
	return m.file.Unmap()
}

// Kernel names the instruction set that the encoder uses on this CPU.
func Kernel() string { return kernel.Name() }

// Dots sets out[i] to the product of query and the Dim int8 values at
// rows[i*stride:]. All values must be within ±127.
func Dots(query []int8, rows []byte, stride int, out []int32) { kernel.Dots(query, rows, stride, out) }
