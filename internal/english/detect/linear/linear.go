// Package linear holds the detector's linear heads in a form that is used where
// it lies, so a cold process has nothing to parse.
package linear

import (
	"encoding/binary"
	"math"
)

// The heads of a model.
const (
	Negative = iota
	Positive
	Rule
	Heads
)

const (
	// Buckets is the number of rows that features are hashed into.
	Buckets = 44 << 10
	// Dim is the length of an embedding, whose rows follow the buckets.
	Dim = 384
	// Rows is the number of weights in a head.
	Rows = Buckets + Dim
	// Size is the length of a Model in bytes.
	Size = headerSize + Rows*Heads

	floatSize  = 4
	headerSize = fields * Heads * floatSize
)

// The header has one float32 of each of these for each head.
const (
	scale = iota
	bias
	threshold
	fields
)

// Scores has a number for each head.
type Scores [Heads]float32

// Feature is one non-zero input.
type Feature struct {
	Row   int32
	Value float32
}

// Model is a header and then, row by row, an int8 weight for each head.
type Model string

// Pack quantises Rows rows of weights.
func Pack(weights []Scores, biases, thresholds Scores) Model {
	var scales Scores
	for _, row := range weights {
		for h, w := range row {
			scales[h] = max(scales[h], w/math.MaxInt8, -w/math.MaxInt8, math.SmallestNonzeroFloat32)
		}
	}
	packed := make([]byte, 0, Size)
	for _, field := range [fields]Scores{scale: scales, bias: biases, threshold: thresholds} {
		for _, value := range field {
			packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(value))
		}
	}
	for _, row := range weights {
		for h, w := range row {
			packed = append(packed, byte(int8(math.Round(float64(w/scales[h])))))
		}
	}
	return Model(packed)
}

// Predict returns the probability of each head.
func (m Model) Predict(features []Feature) Scores {
	var sums Scores
	for _, f := range features {
		row := m[headerSize+int(f.Row)*Heads:][:Heads]
		for h := range sums {
			sums[h] += f.Value * float32(int8(row[h]))
		}
	}
	scales, logits := m.field(scale), m.field(bias)
	for h := range logits {
		logits[h] += scales[h] * sums[h]
	}
	return Probabilities(logits)
}

// Thresholds returns the probability at which each head fires.
func (m Model) Thresholds() Scores { return m.field(threshold) }

func (m Model) field(which int) (values Scores) {
	for h := range values {
		at := (which*Heads + h) * floatSize
		values[h] = math.Float32frombits(binary.LittleEndian.Uint32([]byte(m[at : at+floatSize])))
	}
	return values
}

// Probabilities turns logits into probabilities. Negative, positive and neither
// exclude each other; a rule may come with any of them.
func Probabilities(logits Scores) Scores {
	const maxLogit = 40
	var odds Scores
	for h, logit := range logits {
		odds[h] = float32(math.Exp(float64(min(logit, maxLogit))))
	}
	total := 1 + odds[Negative] + odds[Positive]
	return Scores{Negative: odds[Negative] / total, Positive: odds[Positive] / total, Rule: odds[Rule] / (1 + odds[Rule])}
}
