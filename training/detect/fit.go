package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"rlhf/internal/english/detect/linear"
	"rlhf/internal/lesson"
)

const (
	epochs    = 10
	firstRate = 0.4
	// penalty is the L2 penalty per example. It is applied once a batch, as it touches every row.
	penalty   = 1.5e-4
	batchSize = 256
)

// traffic is the share of each signal assumed in real use.
var traffic = map[lesson.Signal]float64{lesson.None: 0.75, lesson.Negative: 0.19, lesson.Positive: 0.06}

// regression is a logistic regression for all heads.
type regression struct {
	weights []linear.Scores
	biases  linear.Scores
}

// fit runs stochastic gradient descent at a rate that falls to zero.
func fit(examples []*example) *regression {
	r := &regression{weights: make([]linear.Scores, linear.Rows)}
	random := rand.New(rand.NewPCG(seed, 1))
	step, steps := 0, epochs*len(examples)
	for range epochs {
		for batch := range slices.Chunk(random.Perm(len(examples)), batchSize) {
			rate := firstRate * (1 - float32(step)/float32(steps))
			for _, i := range batch {
				r.learn(examples[i], rate)
			}
			r.shrink(1 - rate*penalty*float32(len(batch)))
			step += len(batch)
		}
	}
	r.assumeTraffic(examples)
	return r
}

func (r *regression) learn(e *example, rate float32) {
	logits := r.biases
	for _, f := range e.features {
		w := &r.weights[f.Row]
		logits[0] += f.Value * w[0]
		logits[1] += f.Value * w[1]
		logits[2] += f.Value * w[2]
	}
	change := linear.Probabilities(logits)
	for h, wanted := range e.truth() {
		if wanted {
			change[h]--
		}
		change[h] *= rate
		r.biases[h] -= change[h] / 10
	}
	for _, f := range e.features {
		w := &r.weights[f.Row]
		w[0] -= f.Value * change[0]
		w[1] -= f.Value * change[1]
		w[2] -= f.Value * change[2]
	}
}

func (e *example) truth() [linear.Heads]bool {
	return [...]bool{linear.Negative: e.signal == lesson.Negative, linear.Positive: e.signal == lesson.Positive, linear.Rule: e.rule}
}

func (r *regression) shrink(factor float32) {
	for i := range r.weights {
		for h := range linear.Heads {
			r.weights[i][h] *= factor
		}
	}
}

// assumeTraffic moves the biases from the corpus's mix of signals to that of real use.
func (r *regression) assumeTraffic(examples []*example) {
	weight := trafficWeights(examples)
	r.biases[linear.Negative] += float32(math.Log(weight[lesson.Negative] / weight[lesson.None]))
	r.biases[linear.Positive] += float32(math.Log(weight[lesson.Positive] / weight[lesson.None]))
}

// trafficWeights returns the share of real traffic that one example of each signal stands for.
func trafficWeights(examples []*example) map[lesson.Signal]float64 {
	weight := map[lesson.Signal]float64{}
	for _, e := range examples {
		weight[e.signal]++
	}
	for signal, count := range weight {
		weight[signal] = traffic[signal] / count
	}
	return weight
}
