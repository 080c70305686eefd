package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/recall"
	"rlhf/internal/recall/recalltest"
)

// wantedSilence is the share of requests with no lesson that the gain keeps
// silent. It is above the goal of 0.85, because held-out requests still
// resemble those that the gate was fitted on.
const wantedSilence = 0.92

// trial is one held-out request put to one store.
type trial struct {
	*request
	asked    string
	keywords recall.Keywords
	vectors  [][]float32
	// row is that of the request's lesson; 0 if there is none.
	row          uint32
	similarities []float32
}

// trialsOn puts each request to a store of the lessons.
func trialsOn(lessons []*text, requests []*request) ([]trial, error) {
	dir, err := os.MkdirTemp("", "rlhf-recall")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	s, err := recalltest.Store(context.Background(), dir, wordsOf(lessons))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var vectors [][]float32
	for _, l := range lessons {
		vectors = append(vectors, l.vector)
	}
	var trials []trial
	for _, r := range requests {
		t := trial{request: r, asked: recall.Ask(english.Read(r.words)), vectors: vectors, row: uint32(slices.Index(lessons, r.lesson) + 1)}
		if r.lesson != nil && t.row == 0 {
			t.request = &request{text: r.text, kind: elsewhere}
		}
		if t.keywords, err = recall.SearchKeywords(s.Lessons(), t.asked); err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// heldOut makes trials on stores cut from each fold, with the filler added to each.
func heldOut(c corpus, size int, filler func(fold int) []*text) ([]trial, error) {
	const storesPerFold = 20
	var all []trial
	for fold := range folds {
		part := c.only(func(f int) bool { return f == fold })
		stores := slices.Collect(slices.Chunk(part.lessons, size))
		for i := 0; i < len(stores); i += max(1, len(stores)/storesPerFold) {
			trials, err := trialsOn(slices.Concat(stores[i], filler(fold)), part.requests)
			if err != nil {
				return nil, err
			}
			all = append(all, trials...)
		}
	}
	return all, nil
}

// aim compares each request with its store through the adapter that never saw its fold.
func aim(trials []trial, adapters [folds]recall.Adapter) {
	for i, t := range trials {
		if t.asked != "" && !english.IsForeign(t.asked) {
			trials[i].similarities = recalltest.Similarities(adapters[t.fold].Aim(t.vector), t.vectors)
		}
	}
}

// succeeds reports whether the lesson is among the first three, or, with no
// lesson to find, whether nothing is found. A gain of 0 stands for no model.
func (t trial) succeeds(gain float64) bool {
	similarities := slices.Clone(t.similarities)
	for i := range similarities {
		similarities[i] *= float32(gain)
	}
	matches := recall.Scale{KeywordWeight: 0.3, VectorWeight: 0.7}.Rank(t.keywords, similarities, 3)
	matches = slices.DeleteFunc(matches, func(m recall.Match) bool { return m.Score < recall.DefaultThreshold })
	if t.lesson == nil {
		return len(matches) == 0
	}
	return slices.ContainsFunc(matches, func(m recall.Match) bool { return m.Row == t.row })
}

func successRate(trials []trial, gain float64, among ...kind) float64 {
	var right, total float64
	for _, t := range trials {
		if slices.Contains(among, t.kind) {
			if total++; t.succeeds(gain) {
				right++
			}
		}
	}
	return right / total
}

// calibrate returns the greatest gain that keeps the wanted silence.
func calibrate(trials []trial) float64 {
	low, high := 0.1, 20.0
	for range 12 {
		if middle := math.Sqrt(low * high); successRate(trials, middle, unrelated, errand) >= wantedSilence {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func report(name string, trials []trial, gain float64) {
	fmt.Printf("| %s | %.2f |", name, gain)
	for k := range kinds {
		fmt.Print(strings.Replace(fmt.Sprintf(" %.2f |", successRate(trials, gain, k)), "NaN", "-", 1))
	}
	fmt.Println()
}
