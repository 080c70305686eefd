package main

import (
	"encoding/binary"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"rlhf/internal/embed"
	"rlhf/internal/recall"
)

const dim = embed.Dim

// recipe says which parts an adapter has, and how strong they are.
type recipe struct {
	// ridge holds the regression near the identity; 0 leaves it out.
	ridge float64
	// whiten damps the directions that many lessons share.
	whiten float64
	// rank is how much of those two corrections is kept.
	rank int
	gate bool
}

const (
	// selfShare is the part of a request that the regression expects in its lesson.
	selfShare = 0.15
	// gatePenalty regularises the gate's weights.
	gatePenalty = 1
	// wideOpen is a bias at which a gate without weights passes everything.
	wideOpen = 20
)

// fit makes an adapter with a gain of 1.
func fit(c corpus, how recipe) (recall.Adapter, error) {
	var asked, wanted [][]float32
	for _, r := range c.requests {
		if r.lesson != nil {
			asked, wanted = append(asked, r.vector), append(wanted, r.lesson.vector)
		}
	}
	centre, common := mean(asked), mean(wanted)
	x, y := centred(asked, centre), centred(wanted, common)
	floats.Scale(1/floats.Norm(common, 2), common)
	gate, bias := make([]float64, dim), float64(wideOpen)
	if how.gate {
		gate, bias = fitGate(c.requests, centre)
	}
	adapter := appendFloat(appendFloat(nil, 1), bias)
	adapter = appendRow(appendRow(appendRow(adapter, centre), common), gate)
	if how.rank == 0 {
		return adapter, nil
	}
	change, err := correction(x, y, how)
	if err != nil {
		return nil, err
	}
	return appendLowRank(adapter, change, how.rank)
}

// correction is the whitened ridge regression from requests to their lessons,
// less the identity.
func correction(x, y *mat.Dense, how recipe) (*mat.Dense, error) {
	count, _ := x.Dims()
	regression := identity()
	if how.ridge > 0 {
		var gram, target, moments, step mat.Dense
		gram.Mul(x.T(), x)
		addDiagonal(&gram, how.ridge*gram.Trace()/float64(count))
		target.Scale(1/selfShare, y)
		target.Sub(&target, x)
		moments.Mul(x.T(), &target)
		if err := step.Solve(&gram, &moments); err != nil {
			return nil, err
		}
		regression.Add(regression, &step)
	}
	var spread, inverse, change mat.Dense
	spread.Mul(y.T(), y)
	spread.Scale(how.whiten*dim/spread.Trace(), &spread)
	addDiagonal(&spread, 1)
	if err := inverse.Inverse(&spread); err != nil {
		return nil, err
	}
	change.Mul(regression, &inverse)
	addDiagonal(&change, -1)
	return &change, nil
}

// fitGate is a logistic regression on whether any lesson bears on a request,
// with both classes weighted alike, by gradient descent.
func fitGate(requests []*request, centre []float64) (weights []float64, bias float64) {
	const steps, rate, momentum = 300, 2, 0.9
	var vectors [][]float32
	var positives float64
	for _, r := range requests {
		if vectors = append(vectors, r.vector); r.lesson != nil {
			positives++
		}
	}
	x, count := centred(vectors, centre), float64(len(requests))
	spread := x.Norm(2) / math.Sqrt(count)
	x.Scale(1/spread, x)
	// The last element is the bias.
	all, velocity := make([]float64, dim+1), make([]float64, dim+1)
	for range steps {
		floats.Scale(momentum, velocity)
		floats.AddScaled(velocity[:dim], gatePenalty/positives, all[:dim])
		for i, r := range requests {
			p := 1 / (1 + math.Exp(-floats.Dot(x.RawRowView(i), all[:dim])-all[dim]))
			miss := p / (count - positives)
			if r.lesson != nil {
				miss = (p - 1) / positives
			}
			floats.AddScaled(velocity[:dim], miss, x.RawRowView(i))
			velocity[dim] += miss
		}
		floats.AddScaled(all, -rate, velocity)
	}
	floats.Scale(1/spread, all[:dim])
	return all[:dim], all[dim]
}

func appendLowRank(adapter recall.Adapter, change *mat.Dense, rank int) (recall.Adapter, error) {
	var svd mat.SVD
	if !svd.Factorize(change, mat.SVDThin) {
		return nil, errors.New("the correction has no singular value decomposition")
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	for i, value := range svd.Values(nil)[:rank] {
		up := mat.Col(nil, i, &v)
		floats.Scale(value, up)
		adapter = appendRow(appendRow(adapter, mat.Col(nil, i, &u)), up)
	}
	return adapter, nil
}

func appendRow(adapter recall.Adapter, row []float64) recall.Adapter {
	scale := max(floats.Norm(row, math.Inf(1))/127, math.SmallestNonzeroFloat32)
	adapter = appendFloat(adapter, scale)
	for _, v := range row {
		adapter = append(adapter, byte(int8(math.Round(v/scale))))
	}
	return adapter
}

func appendFloat(adapter recall.Adapter, v float64) recall.Adapter {
	return binary.LittleEndian.AppendUint32(adapter, math.Float32bits(float32(v)))
}

func withGain(adapter recall.Adapter, gain float64) recall.Adapter {
	return append(appendFloat(nil, gain), adapter[4:]...)
}

func mean(vectors [][]float32) []float64 {
	sum := make([]float64, dim)
	for _, vector := range vectors {
		for j, v := range vector {
			sum[j] += float64(v) / float64(len(vectors))
		}
	}
	return sum
}

func centred(vectors [][]float32, centre []float64) *mat.Dense {
	m := mat.NewDense(len(vectors), dim, nil)
	m.Apply(func(i, j int, _ float64) float64 { return float64(vectors[i][j]) - centre[j] }, m)
	return m
}

func identity() *mat.Dense {
	m := mat.NewDense(dim, dim, nil)
	addDiagonal(m, 1)
	return m
}

func addDiagonal(m *mat.Dense, v float64) {
	for i := range dim {
		m.Set(i, i, m.At(i, i)+v)
	}
}
