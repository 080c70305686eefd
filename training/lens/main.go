// Command lens fits one model's lens to the model-written requests in
// training/. Run it from the top of the repository; see docs/internals/search.md.
package main

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/english"
	"rlhf/internal/recall"
)

// strength is how far the lens goes towards making all directions count alike.
const strength = 12

func main() {
	folder := flag.String("model", "", "the `folder` that rlhf model path prints")
	out := flag.String("out", "", "the `file` to write the lens to")
	flag.Parse()
	if err := run(*folder, *out); err != nil {
		fmt.Fprintln(os.Stderr, "lens:", err)
		os.Exit(1)
	}
}

func run(folder, out string) error {
	model, err := embed.Open(filepath.Join(folder, embed.PreparedFile))
	if err != nil {
		return err
	}
	defer model.Close()
	requests, err := readRequests(model.Multilingual())
	if err != nil {
		return err
	}
	embeddings, err := model.EncodeAll(requests, embed.Query)
	if err != nil {
		return err
	}
	fitted, err := fit(embeddings)
	if err != nil {
		return err
	}
	return os.WriteFile(out, fitted, 0o644)
}

// readRequests returns the detector's neutral messages, and the requests on which no lesson bears.
func readRequests(anyLanguage bool) (requests []string, _ error) {
	for _, source := range []struct{ pattern, label string }{{"training/detect/corpus/*.tsv", "0\t"}, {"training/recall/*.txt", ""}} {
		names, _ := filepath.Glob(source.pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("nothing matches %s; run this from the top of the repository", source.pattern)
		}
		for _, name := range names {
			content, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			for line := range strings.Lines(string(content)) {
				rest, neutral := strings.CutPrefix(line, source.label)
				text, _, _ := strings.Cut(rest, "\t")
				if asked := recall.Ask(english.Read(text)); neutral && asked != "" && (anyLanguage || !english.IsForeign(asked)) {
					requests = append(requests, asked)
				}
			}
		}
	}
	return requests, nil
}

// fit returns the mean, and the inverse root of the identity plus the scaled covariance.
func fit(embeddings [][]float32) ([]byte, error) {
	all, mean := mat.NewDense(len(embeddings), embed.Dim, nil), make([]float64, embed.Dim)
	all.Apply(func(i, j int, _ float64) float64 { return float64(embeddings[i][j]) }, all)
	for j := range mean {
		mean[j] = stat.Mean(mat.Col(nil, j, all), nil)
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, all, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, true) {
		return nil, errors.New("the covariance has no eigenvectors")
	}
	var directions, damped, matrix mat.Dense
	eigen.VectorsTo(&directions)
	variances, usual := eigen.Values(nil), covariance.Trace()/embed.Dim
	damped.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(1+strength*variances[j]/usual) }, &directions)
	matrix.Mul(&damped, directions.T())
	fitted := appendRow(nil, mean)
	for i := range embed.Dim {
		fitted = appendRow(fitted, matrix.RawRowView(i))
	}
	return fitted, nil
}

func appendRow(fitted []byte, row []float64) []byte {
	narrow := make([]float32, len(row))
	for i, v := range row {
		narrow[i] = float32(v)
	}
	quantised, scale := vectors.Quantise(narrow)
	for _, v := range quantised {
		fitted = append(fitted, byte(v))
	}
	return binary.LittleEndian.AppendUint32(fitted, math.Float32bits(scale))
}
