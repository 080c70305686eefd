package embed

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"rlhf/internal/embed/kernel"
	"rlhf/internal/words"
)

// Prepare converts the sentence-transformers model in sourceDir and writes it
// to outPath atomically. The word "e5" in the name selects that family's query
// and passage prefixes. The result is the same on every CPU.
func Prepare(sourceDir, name, outPath string) error {
	file, err := convert(sourceDir, name)
	if err != nil {
		return fmt.Errorf("prepare the model in %s: %w", sourceDir, err)
	}
	if err := os.MkdirAll(filepath.Dir(outPath), 0o755); err != nil {
		return fmt.Errorf("save the prepared model: %w", err)
	}
	if err := atomic.WriteFile(outPath, bytes.NewReader(file)); err != nil {
		return fmt.Errorf("save the prepared model: %w", err)
	}
	return nil
}

// Supported says why Prepare would refuse a model, as far as its small files tell.
func Supported(sourceDir string) error {
	_, err := readSource(sourceDir)
	return err
}

func convert(dir, name string) ([]byte, error) {
	s, err := readSource(dir)
	if err != nil {
		return nil, err
	}
	vocabulary, err := packVocabulary(s)
	if err != nil {
		return nil, err
	}
	h, err := newHeader(s, name, len(vocabulary))
	if err != nil {
		return nil, err
	}
	t, err := readTensors(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	l := h.layout()
	file := make([]byte, l.words.end())
	l.vocabulary.fill(file, vocabulary)
	copy(l.norm.block(file, 0), packNorm(t, "embeddings.LayerNorm"))
	writeWords(file, l.words, t)
	writePositions(file, l.positions, t, s)
	for i := range l.layers.count {
		copy(l.layers.block(file, i), packLayer(t, fmt.Sprintf("encoder.layer.%d.", i), int(h.Inner)))
	}
	if t.err != nil {
		return nil, t.err
	}
	finish(file, h)
	return file, nil
}

func newHeader(s *source, name string, vocabularySize int) (*header, error) {
	h := &header{
		Magic: [len(magic)]byte([]byte(magic)), Layers: s.bert.Layers, Inner: s.bert.Inner, Words: s.bert.Words,
		MaxTokens:      min(s.sentence.MaxTokens, uint32(s.bert.Positions)),
		VocabularySize: uint32(vocabularySize), Epsilon: s.bert.Epsilon, Tokenizer: s.tokenizerKind,
	}
	if slices.Contains(words.Split(name), "e5") {
		h.Prefixed = 1
	}
	if copy(h.Name[:], name) < len(name) {
		return nil, fmt.Errorf("its name is longer than %d bytes; choose a shorter one", len(h.Name))
	}
	if !h.plausible() {
		return nil, errors.New("config.json gives sizes that are missing or out of range; download it again")
	}
	return h, nil
}

// finish writes the header and the checksums. The ID leaves out the name, so
// that the same weights under another name keep their index.
func finish(file []byte, h *header) {
	stored := headerOf(file)
	*stored = *h
	clear(stored.Name[:])
	sum := sha256.Sum256(file)
	copy(stored.ID[:], sum[:])
	stored.Name = h.Name
	for _, t := range h.layout().tables() {
		for i := range t.count {
			t.seal(file, i)
		}
	}
}

func writeWords(file []byte, rows table, t *tensors) {
	t.eachRow("embeddings.word_embeddings.weight", rows.count, func(i int, values []float32) {
		block := rows.block(file, i)
		scale := max(slices.Max(values), -slices.Min(values), 1e-20) / 127
		for d, v := range values {
			block[d] = byte(int8(math.RoundToEven(float64(v / scale))))
		}
		floats(block[Dim:])[0] = scale
	})
}

// writePositions adds in the first segment's embedding, as a text has no other.
func writePositions(file []byte, rows table, t *tensors, s *source) {
	positions := t.get("embeddings.position_embeddings.weight", int(s.bert.Positions), Dim)
	segments := t.get("embeddings.token_type_embeddings.weight", int(s.bert.Segments), Dim)
	for i := range rows.count {
		out := floats(rows.block(file, i))
		for d, v := range row(positions, i) {
			out[d] = v + segments[d]
		}
	}
}

func packNorm(t *tensors, name string) []byte {
	packed := make([]byte, normSize)
	n := readNorm(packed)
	copy(n.gain, t.get(name+".weight", Dim))
	copy(n.bias, t.get(name+".bias", Dim))
	return packed
}

// packLayer writes what readLayer reads.
func packLayer(t *tensors, prefix string, inner int) []byte {
	linear := func(name string, in, out int, factor float32) []byte {
		weights, bias := t.get(prefix+name+".weight", out, in), t.get(prefix+name+".bias", out)
		return kernel.Pack(scaled(weights, factor), scaled(bias, factor))
	}
	return slices.Concat(
		packNorm(t, prefix+"attention.output.LayerNorm"),
		packNorm(t, prefix+"output.LayerNorm"),
		linear("attention.self.query", Dim, Dim, float32(1/math.Sqrt(headDim))),
		linear("attention.self.key", Dim, Dim, 1),
		linear("attention.self.value", Dim, Dim, 1),
		linear("attention.output.dense", Dim, Dim, 1),
		linear("intermediate.dense", Dim, inner, 1),
		linear("output.dense", inner, Dim, 1),
	)
}

func scaled(values []float32, factor float32) []float32 {
	for i := range values {
		values[i] *= factor
	}
	return values
}
