package embed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"

	"rlhf/internal/disk"
	"rlhf/internal/embed/unigram"
	"rlhf/internal/embed/wordpiece"
)

// The kinds of tokenizer, as the header gives them.
const (
	wordPieceTokenizer = iota
	unigramTokenizer
)

// Tokens returns the ids that Encode reads, or nil if the vocabulary is damaged.
func (m *Model) Tokens(text string, kind Kind) []int32 {
	tokens, _ := m.tokenize(text, kind)
	return tokens
}

func (m *Model) tokenize(text string, kind Kind) ([]int32, error) {
	switch {
	case m.Symmetric():
	case kind == Query:
		text = "query: " + text
	default:
		text = "passage: " + text
	}
	if m.header.Tokenizer == unigramTokenizer {
		return m.unigramTokens(text)
	}
	vocabulary, err := m.wordPieces()
	if err != nil {
		return nil, err
	}
	return vocabulary.Encode(text, int(m.header.MaxTokens)), nil
}

func (m *Model) loadWordPieces() (none wordpiece.Vocabulary, err error) {
	if err := m.check(m.layout.vocabulary, 0); err != nil {
		return none, err
	}
	vocabulary, err := wordpiece.Load(m.layout.vocabulary.block(m.file, 0)[:m.header.VocabularySize])
	if err != nil {
		return none, m.damaged(err.Error())
	}
	return vocabulary, nil
}

// unigramTokens checks a block of the vocabulary when it is first read, since
// a text needs few of them.
func (m *Model) unigramTokens(text string) (_ []int32, err error) {
	blocks := m.layout.vocabulary
	cell := func(place uint32) uint32 {
		i := int(place / cellsPerBlock)
		if err == nil && i >= blocks.count {
			err = m.damaged("its vocabulary points past its end")
		}
		if err == nil && !m.soundBlocks[i].Load() {
			err = m.check(blocks, i)
			m.soundBlocks[i].Store(err == nil)
		}
		if err != nil {
			return 0
		}
		return binary.LittleEndian.Uint32(blocks.block(m.file, i)[place%cellsPerBlock*4:])
	}
	if tokens := unigram.Vocabulary(cell).Encode(text, int(m.header.MaxTokens)); err == nil {
		return tokens, nil
	}
	return nil, err
}

// tokenizerOf prefers vocab.txt, which WordPiece models have beside tokenizer.json.
func tokenizerOf(dir string) (kind uint32, path string, _ error) {
	if path = filepath.Join(dir, "vocab.txt"); disk.Exists(path) {
		return wordPieceTokenizer, path, nil
	}
	if path = filepath.Join(dir, "tokenizer.json"); disk.Exists(path) {
		return unigramTokenizer, path, nil
	}
	return 0, "", errors.New("there is neither vocab.txt nor tokenizer.json; use a model that has one")
}

func packVocabulary(s *source) ([]byte, error) {
	text, err := readText(s.vocabularyPath)
	if err != nil {
		return nil, err
	}
	tooMany := func(words int) error {
		return fmt.Errorf("%s has %d words and config.json %d; use the files of one model", filepath.Base(s.vocabularyPath), words, s.bert.Words)
	}
	if s.tokenizerKind == wordPieceTokenizer {
		if lines := bytes.Count(bytes.TrimSpace(text), []byte("\n")) + 1; lines > int(s.bert.Words) {
			return nil, tooMany(lines)
		}
		return wordpiece.Pack(text)
	}
	tokenizer, err := unigram.Parse(text)
	if err != nil {
		return nil, err
	}
	if tokenizer.Size() > int(s.bert.Words) {
		return nil, tooMany(tokenizer.Size())
	}
	cells, err := tokenizer.Pack()
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.LittleEndian, cells)
}
