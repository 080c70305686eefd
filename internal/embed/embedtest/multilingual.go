package embedtest

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Piece is an entry of a Unigram vocabulary. Its id is its place after the
// special tokens <s>, <pad>, </s> and <unk>.
type Piece struct {
	Text  string
	Score float64
}

// WriteMultilingual is WriteModel with a Unigram tokenizer in place of vocab.txt.
func WriteMultilingual(dir string, seed uint64) error {
	if err := WriteModel(dir, seed); err != nil {
		return err
	}
	pieces := []Piece{{"▁", -3}}
	for _, first := range "abcdefghijklmnopqrstuvwxyz备份数据库テスト" {
		pieces = append(pieces, Piece{string(first), -5})
		for _, second := range "abcdefghijklmnopqrstuvwxyz" {
			pieces = append(pieces, Piece{string(first) + string(second), -7})
		}
	}
	tokenizer := TokenizerJSON(pieces, map[string]string{"ａ": "a", "\u00a0": " "})
	return errors.Join(os.Remove(filepath.Join(dir, "vocab.txt")), os.WriteFile(filepath.Join(dir, "tokenizer.json"), tokenizer, 0o644))
}

// TokenizerJSON describes a Unigram tokenizer whose normalizer makes the given replacements.
func TokenizerJSON(pieces []Piece, rules map[string]string) []byte {
	var added, vocabulary []string
	for id, text := range []string{"<s>", "<pad>", "</s>", "<unk>"} {
		added = append(added, fmt.Sprintf(`{"id":%d,"content":%q,"normalized":false}`, id, text))
		vocabulary = append(vocabulary, fmt.Sprintf(`[%q,0]`, text))
	}
	for _, piece := range pieces {
		pair, _ := json.Marshal([]any{piece.Text, piece.Score})
		vocabulary = append(vocabulary, string(pair))
	}
	return fmt.Appendf(nil, `{"added_tokens":[%s],"normalizer":{"type":"Precompiled","precompiled_charsmap":%q},`+
		`"pre_tokenizer":{"type":"Sequence","pretokenizers":[{"type":"WhitespaceSplit"},{"type":"Metaspace","replacement":"▁","add_prefix_space":true}]},`+
		`"post_processor":{"type":"TemplateProcessing","single":[{"SpecialToken":{"id":"<s>"}},{"Sequence":{"id":"A"}},{"SpecialToken":{"id":"</s>"}}]},`+
		`"model":{"type":"Unigram","unk_id":3,"vocab":[%s]}}`,
		strings.Join(added, ","), base64.StdEncoding.EncodeToString(characterMap(rules)), strings.Join(vocabulary, ","))
}

// characterMap builds SentencePiece's double array wastefully, with 256 units
// for the children of each node.
func characterMap(rules map[string]string) []byte {
	const hasLeaf, isValue = 1 << 8, 1 << 31
	units, bases := make([]uint32, 512), map[string]uint32{"": 256}
	units[0] = 256 << 10
	var texts []byte
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		var at uint32
		for i := range len(key) {
			if at = bases[key[:i]] ^ uint32(key[i]); units[at] == 0 {
				base := uint32(len(units))
				units, bases[key[:i+1]] = append(units, make([]uint32, 256)...), base
				units[at] = (at^base)<<10 | uint32(key[i])
			}
		}
		units[at] |= hasLeaf
		units[bases[key]] = isValue | uint32(len(texts))
		texts = append(append(texts, rules[key]...), 0)
	}
	packed := binary.LittleEndian.AppendUint32(nil, uint32(4*len(units)))
	for _, unit := range units {
		packed = binary.LittleEndian.AppendUint32(packed, unit)
	}
	return append(packed, texts...)
}
