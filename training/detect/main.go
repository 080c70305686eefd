// Command detect trains the detector's heads on the model-written corpus in
// this folder, and prints cross-validated figures. See docs/internals/detection.md.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/detect/linear"
)

const seed = 1

func main() {
	corpus := flag.String("corpus", "training/detect/corpus", "the `folder` of labelled messages")
	model := flag.String("model", ".cache/models/fast", "the `folder` of all-MiniLM-L6-v2, as rlhf model path prints it")
	out := flag.String("out", "internal/english/detect/weights", "the `folder` to write the weights to")
	flag.Parse()
	if err := run(*corpus, *model, *out); err != nil {
		fmt.Fprintln(os.Stderr, "detect:", err)
		os.Exit(1)
	}
}

func run(corpus, model, out string) error {
	all, err := readCorpus(corpus)
	if err != nil {
		return err
	}
	all = append(all, joinTasks(all, rand.New(rand.NewPCG(seed, 0)))...)
	if err := train(all, filepath.Join(out, "text.bin")); err != nil {
		return err
	}
	if err := addVectors(all, model); err != nil {
		return fmt.Errorf("%w\nrun `rlhf model pull`, and give -model the folder that `rlhf model path` prints", err)
	}
	return train(all, filepath.Join(out, "embedding.bin"))
}

func train(all []*example, path string) error {
	for _, e := range all {
		e.features = detect.Features(english.Read(e.text), e.turn, e.vector)
	}
	heldOut := crossValidate(all)
	thresholds := heldOut.thresholds()
	fmt.Printf("\n%s: thresholds %.2f\n\n", filepath.Base(path), thresholds)
	heldOut.report(thresholds)
	r := fit(all)
	return atomic.WriteFile(path, strings.NewReader(string(linear.Pack(r.weights, r.biases, thresholds))))
}
