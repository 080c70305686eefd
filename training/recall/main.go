// Command recall fits the adapter of one model to the model-written corpus in
// this folder, and prints cross-validated figures. See docs/internals/search.md.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/embed"
	"rlhf/internal/recall"
)

func main() {
	folder := flag.String("model", "", "the `folder` that rlhf model path prints; empty to measure keywords alone")
	out := flag.String("out", "", "the `file` to write the adapter to")
	study := flag.Bool("study", false, "also measure each part of the adapter, and other sizes of store")
	flag.Parse()
	if err := run(*folder, *out, *study); err != nil {
		fmt.Fprintln(os.Stderr, "recall:", err)
		os.Exit(1)
	}
}

func noFiller(int) []*text { return nil }

func run(folder, out string, study bool) error {
	c, err := readCorpus()
	if err != nil {
		return err
	}
	fmt.Println("| Search | Gain | Lexical | Semantic | Silent: unrelated | Silent: errands | Silent: elsewhere |\n|---|---|---|---|---|---|---|")
	if folder == "" {
		trials, err := heldOut(c, len(c.lessons), noFiller)
		if err == nil {
			report("keywords alone", trials, 0)
		}
		return err
	}
	model, err := embed.Open(filepath.Join(folder, embed.PreparedFile))
	if err != nil {
		return err
	}
	defer model.Close()
	if err := c.encode(model); err != nil {
		return err
	}
	return train(c, model, out, study)
}

func train(c corpus, model *embed.Model, out string, study bool) error {
	how := recipe{ridge: 20, whiten: 0.1, rank: 56, gate: true}
	if !model.Symmetric() {
		how = recipe{whiten: 0.3, rank: 8, gate: true}
	}
	trials, err := heldOut(c, len(c.lessons), noFiller)
	if err != nil {
		return err
	}
	if study {
		if err := studyParts(c, trials, how); err != nil {
			return err
		}
	}
	adapters, gain, err := crossValidate("whole adapter", c, trials, how)
	if err != nil {
		return err
	}
	if study {
		if err := studySizes(c, model, adapters, gain); err != nil {
			return err
		}
	}
	adapter, err := fit(c, how)
	if err != nil || out == "" {
		return err
	}
	return os.WriteFile(out, withGain(adapter, gain), 0o644)
}

func crossValidate(name string, c corpus, trials []trial, how recipe) (adapters [folds]recall.Adapter, gain float64, err error) {
	for fold := range folds {
		if adapters[fold], err = fit(c.only(func(f int) bool { return f != fold }), how); err != nil {
			return adapters, 0, err
		}
	}
	aim(trials, adapters)
	gain = calibrate(trials)
	report(name, trials, gain)
	return adapters, gain, nil
}

func studyParts(c corpus, trials []trial, how recipe) error {
	aim(trials, [folds]recall.Adapter{})
	report("plain cosine", trials, calibrate(trials))
	ungated := how
	ungated.gate = false
	for _, part := range []struct {
		name string
		recipe
	}{{"centred", recipe{}}, {"centred, corrected", ungated}, {"centred, gated", recipe{gate: true}}} {
		if _, _, err := crossValidate(part.name, c, trials, part.recipe); err != nil {
			return err
		}
	}
	return nil
}

func studySizes(c corpus, model *embed.Model, adapters [folds]recall.Adapter, gain float64) error {
	var fillers [folds][]*text
	for fold := range folds {
		fillers[fold] = splices(c.only(func(f int) bool { return f != fold }).lessons, 2000)
		if err := encodeLessons(model, fillers[fold]); err != nil {
			return err
		}
	}
	for _, stores := range []struct {
		name   string
		size   int
		filler func(int) []*text
	}{{"1 lesson", 1, noFiller}, {"5 lessons", 5, noFiller}, {"2,000 more lessons", len(c.lessons), func(fold int) []*text { return fillers[fold] }}} {
		trials, err := heldOut(c, stores.size, stores.filler)
		if err != nil {
			return err
		}
		aim(trials, adapters)
		report("whole adapter, "+stores.name, trials, gain)
	}
	return nil
}

// splices stands in for a large store: each is half of one lesson and half of another.
func splices(lessons []*text, count int) []*text {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func() []string { return strings.Fields(lessons[random.IntN(len(lessons))].words) }
	made := make([]*text, count)
	for i := range made {
		a, b := pick(), pick()
		made[i] = &text{words: strings.Join(append(a[:len(a)/2], b[len(b)/2:]...), " ")}
	}
	return made
}
