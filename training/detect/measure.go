package main

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"rlhf/internal/english/detect"
	"rlhf/internal/english/detect/linear"
	"rlhf/internal/lesson"
)

const (
	// alarmCost makes a false alarm worse than a miss: real neutral messages
	// vary more than the corpus's do.
	alarmCost = 1.25
	// lowestPercent keeps a signal from firing on a faint chance.
	lowestPercent = 30
	// ruleThreshold is not fitted. Rules are far rarer in use than in the
	// corpus, and a false one is recalled for good.
	ruleThreshold = 0.9
)

// trial holds each written example's probabilities from heads that never saw it.
type trial struct {
	examples  []*example
	predicted map[*example]linear.Scores
}

func crossValidate(all []*example) trial {
	var models [folds]linear.Model
	var running sync.WaitGroup
	for fold := range folds {
		running.Go(func() {
			r := fit(filter(all, func(e *example) bool { return e.fold != fold }))
			models[fold] = linear.Pack(r.weights, r.biases, linear.Scores{})
		})
	}
	running.Wait()
	t := trial{filter(all, func(e *example) bool { return !e.joined }), map[*example]linear.Scores{}}
	for _, e := range t.examples {
		t.predicted[e] = models[e.fold].Predict(e.features)
	}
	return t
}

func filter(all []*example, keep func(*example) bool) []*example {
	return slices.DeleteFunc(slices.Clone(all), func(e *example) bool { return !keep(e) })
}

// tally counts one head's outcomes.
type tally struct{ hits, alarms, misses float64 }

func (t *tally) add(wanted, fired bool, weight float64) {
	switch {
	case wanted && fired:
		t.hits += weight
	case fired:
		t.alarms += weight
	case wanted:
		t.misses += weight
	}
}

func (t *tally) precision() float64 { return share(t.hits, t.hits+t.alarms) }
func (t *tally) recall() float64    { return share(t.hits, t.hits+t.misses) }
func (t *tally) f1() float64        { return share(2*t.hits, 2*t.hits+t.alarms+t.misses) }

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// score weighs the examples to the mix of real traffic.
func (t trial) score(thresholds linear.Scores) (heads [linear.Heads]tally, neutralFired float64) {
	weight := trafficWeights(t.examples)
	for _, e := range t.examples {
		p := t.predicted[e]
		signal, _ := detect.Decide(p, thresholds)
		fired := (&example{signal: signal, rule: p[linear.Rule] >= thresholds[linear.Rule]}).truth()
		for h, wanted := range e.truth() {
			heads[h].add(wanted, fired[h], weight[e.signal])
		}
		if e.signal == lesson.None && signal != lesson.None {
			neutralFired += weight[e.signal] / traffic[lesson.None]
		}
	}
	return heads, neutralFired
}

// thresholds gives each signal its best F1, with false alarms at alarmCost.
func (t trial) thresholds() linear.Scores {
	chosen := linear.Scores{linear.Rule: ruleThreshold}
	var best [linear.Heads]float64
	for percent := 95; percent >= lowestPercent; percent -= 5 {
		at := float32(percent) / 100
		heads, _ := t.score(linear.Scores{at, at, at})
		for _, h := range []int{linear.Negative, linear.Positive} {
			heads[h].alarms *= alarmCost
			if f1 := heads[h].f1(); f1 > best[h] {
				best[h], chosen[h] = f1, at
			}
		}
	}
	return chosen
}

func (t trial) report(thresholds linear.Scores) {
	fmt.Println("| Language | Messages | Negative P / R / F1 | Positive P / R / F1 | Rule head P / R / F1 | Neutral fired |\n|---|---|---|---|---|---|")
	t.printRow("all", thresholds)
	languages := map[string][]*example{}
	for _, e := range t.examples {
		languages[e.language] = append(languages[e.language], e)
	}
	for _, name := range slices.Sorted(maps.Keys(languages)) {
		trial{languages[name], t.predicted}.printRow(name, thresholds)
	}
}

func (t trial) printRow(name string, thresholds linear.Scores) {
	heads, neutralFired := t.score(thresholds)
	fmt.Printf("| %s | %d |", name, len(t.examples))
	for _, h := range heads {
		fmt.Printf(" %.2f / %.2f / %.2f |", h.precision(), h.recall(), h.f1())
	}
	fmt.Printf(" %.1f%% |\n", 100*neutralFired)
}
