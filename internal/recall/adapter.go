package recall

import (
	_ "embed" // for the adapters
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"rlhf/internal/embed"
)

// Adapter turns a query's embedding towards the lessons that would matter for
// it, and shortens it if it does not look like work that lessons are about.
// training/recall makes one for each model.
//
// It is read in place: the gain and the gate's bias as little-endian float32,
// then rows of a float32 scale and one int8 for each dimension. The rows are
// the mean request, the direction common to all lessons, the gate's weights,
// and then the pairs of a low-rank correction. An empty adapter changes nothing.
type Adapter []byte

var (
	//go:embed adapters/minilm.bin
	miniLMAdapter []byte
	//go:embed adapters/e5.bin
	e5Adapter []byte
)

const (
	adapterHeader = 8
	// closedGate is what remains of a query that looks nothing like work, so
	// that a close match on any subject still gets through.
	closedGate = 0.15
)

// adapterFor returns nil for a model that has no calibration.
func adapterFor(model string) Adapter {
	switch name := strings.ToLower(model); {
	case strings.HasSuffix(name, "all-minilm-l6-v2"):
		return miniLMAdapter
	case strings.HasSuffix(name, "e5-small-v2"):
		return e5Adapter
	}
	return nil
}

// Aim returns the vector that a query's embedding is compared with lessons by.
func Aim(model string, query []float32) []float32 { return adapterFor(model).Aim(query) }

// Aim applies the adapter to a unit vector.
func (a Adapter) Aim(query []float32) []float32 {
	if len(a) == 0 {
		return query
	}
	size, rows := 4+len(query), a[adapterHeader:]
	mean, common, gate, pairs := rows, rows[size:], rows[2*size:], rows[3*size:]
	centred := slices.Clone(query)
	addRow(centred, mean, -1)
	aimed := slices.Clone(centred)
	for i, amount := range project(centred, pairs) {
		addRow(aimed, pairs[(2*i+1)*size:], amount)
	}
	var squares float64
	for _, v := range aimed {
		squares += float64(v * v)
	}
	addRow(aimed, common, -dotRow(aimed, common))
	work := 1 / (1 + math.Exp(-float64(dotRow(centred, gate)+floatAt(a[4:]))))
	length := floatAt(a) * float32((closedGate+(1-closedGate)*work)/math.Sqrt(max(squares, 1e-12)))
	for i := range aimed {
		aimed[i] *= length
	}
	return aimed
}

func floatAt(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }

// project returns the product of a vector with the first row of each pair,
// through the encoder's int8 kernel.
func project(vector []float32, pairs []byte) []float32 {
	stride := 2 * (4 + len(vector))
	if len(pairs) < stride {
		return nil
	}
	scale := max(slices.Max(vector), -slices.Min(vector), 1e-6) / 127
	quantised := make([]int8, len(vector))
	for i, v := range vector {
		quantised[i] = int8(math.RoundToEven(float64(v / scale)))
	}
	dots := make([]int32, len(pairs)/stride)
	embed.Dots(quantised, pairs[4:], stride, dots)
	products := make([]float32, len(dots))
	for i, dot := range dots {
		products[i] = float32(dot) * scale * floatAt(pairs[i*stride:])
	}
	return products
}

func dotRow(vector []float32, row []byte) (sum float32) {
	for i, weight := range row[4:][:len(vector)] {
		sum += vector[i] * float32(int8(weight))
	}
	return sum * floatAt(row)
}

func addRow(vector []float32, row []byte, times float32) {
	times *= floatAt(row)
	for i, weight := range row[4:][:len(vector)] {
		vector[i] += times * float32(int8(weight))
	}
}
