// Package lens changes embeddings so that what all requests to a coding agent
// share counts little, and a request's own subject counts much.
package lens

import (
	_ "embed" // for the fitted lenses
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
)

// Lens subtracts the mean request and then damps the directions in which
// ordinary requests vary most. training/lens fits one for each model.
//
// Stored vectors have passed through it, so a change needs a new name for the index.
type Lens struct {
	// rows are the mean and then a square matrix, read in place: for each, an
	// int8 for each dimension and a little-endian float32 scale.
	rows []byte
	// Chance is the evidence that about one real prompt in twelve reaches by
	// chance in a store of 120 lessons.
	Chance float64
}

const rowSize = embed.Dim + 4

var (
	//go:embed fitted/minilm.bin
	miniLM []byte
	//go:embed fitted/e5.bin
	e5 []byte
	//go:embed fitted/multilingual.bin
	multilingual []byte
)

// For returns a model's lens. That of an unknown model changes nothing.
func For(model string) Lens {
	switch name := strings.ToLower(model); {
	case strings.HasSuffix(name, "all-minilm-l6-v2"):
		return Lens{miniLM, 0.39}
	case strings.HasSuffix(name, "e5-small-v2"):
		return Lens{e5, 0.35}
	case strings.HasSuffix(name, "paraphrase-multilingual-minilm-l12-v2"):
		return Lens{multilingual, 0.38}
	}
	return Lens{Chance: 0.6}
}

// Focus returns an embedding as the lens shows it, at unit length.
func (l Lens) Focus(embedding []float32) []float32 {
	if l.rows == nil {
		return embedding
	}
	centred, meanScale := slices.Clone(embedding), l.scale(0)
	for i := range centred {
		centred[i] -= float32(int8(l.rows[i])) * meanScale
	}
	quantised, _ := vectors.Quantise(centred)
	dots := make([]int32, embed.Dim)
	embed.Dots(quantised, l.rows[rowSize:], rowSize, dots)
	for i, dot := range dots {
		centred[i] = float32(dot) * l.scale(i+1)
	}
	return Centre(centred)
}

func (l Lens) scale(row int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(l.rows[row*rowSize+embed.Dim:]))
}

// Centre returns the unit vector in the direction of the vectors' sum.
func Centre(all ...[]float32) []float32 {
	sum := make([]float32, embed.Dim)
	for _, vector := range all {
		for i, v := range vector {
			sum[i] += v
		}
	}
	var squares float64
	for _, v := range sum {
		squares += float64(v) * float64(v)
	}
	length := float32(math.Sqrt(max(squares, 1e-12)))
	for i := range sum {
		sum[i] /= length
	}
	return sum
}
