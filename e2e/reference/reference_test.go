// Package reference compares the encoder with the sentence-transformers library.
package reference

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"rlhf/internal/embed"
	"rlhf/internal/testenv"
)

const (
	textCount       = 520
	leastMeanCosine = 0.99
	leastCosine     = 0.97
)

type request struct {
	Model    string   `json:"model"`
	Encode   []string `json:"encode"`
	Tokenize []string `json:"tokenize"`
}

type answer struct {
	Vectors [][]float64 `json:"vectors"`
	Tokens  [][]int32   `json:"tokens"`
}

// kindOf makes every other text a query.
func kindOf(i int) embed.Kind { return []embed.Kind{embed.Query, embed.Passage}[i%2] }

func TestAgreesWithSentenceTransformers(t *testing.T) {
	models := []struct {
		name     string
		prefixes map[embed.Kind]string
	}{
		{"fast", nil},
		{"better", map[embed.Kind]string{embed.Query: "query: ", embed.Passage: "passage: "}},
		{"multilingual", nil},
	}
	texts := slices.Concat(variedTexts(textCount), everyCharacter(), combinations(2000), repeats())
	var requests []request
	for _, m := range models {
		prefixed := make([]string, len(texts))
		for i, text := range texts {
			prefixed[i] = m.prefixes[kindOf(i)] + text
		}
		requests = append(requests, request{testenv.Model(t, m.name), prefixed[:textCount], prefixed})
	}
	for i, want := range askReference(t, requests) {
		t.Run(models[i].name, func(t *testing.T) {
			m, err := embed.Open(filepath.Join(requests[i].Model, embed.PreparedFile))
			if err != nil {
				t.Fatalf("%v; run `.ci/run install_models`", err)
			}
			defer m.Close()
			compareTokens(t, m, texts, want.Tokens)
			compareVectors(t, m, texts[:textCount], want.Vectors)
		})
	}
}

// askReference uses one process, since importing the library takes seconds.
func askReference(t *testing.T, requests []request) []answer {
	var in, messages bytes.Buffer
	for _, r := range requests {
		if err := json.NewEncoder(&in).Encode(r); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), testenv.Python(t), "reference.py")
	// Torch's threads spin on each other while other packages' tests hold the cores.
	cmd.Env = append(os.Environ(), "HF_HUB_OFFLINE=1", "OMP_NUM_THREADS=1")
	cmd.Stdin, cmd.Stderr = &in, &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("reference.py: %v\n%s", err, &messages)
	}
	answers, decoder := make([]answer, len(requests)), json.NewDecoder(bytes.NewReader(out))
	for i := range answers {
		if err := decoder.Decode(&answers[i]); err != nil {
			t.Fatal(err)
		}
	}
	return answers
}

func compareTokens(t *testing.T, m *embed.Model, texts []string, want [][]int32) {
	different := 0
	for i, text := range texts {
		if got := m.Tokens(text, kindOf(i)); !slices.Equal(got, want[i]) {
			if different++; different <= 5 {
				t.Errorf("%+.200q:\n got %v\nwant %v", text, got, want[i])
			}
		}
	}
	t.Logf("the same token ids for %d of %d texts", len(texts)-different, len(texts))
}

func compareVectors(t *testing.T, m *embed.Model, texts []string, want [][]float64) {
	cosines, mean := make([]float64, len(texts)), 0.0
	for i, text := range texts {
		got, err := m.Encode(text, kindOf(i))
		if err != nil {
			t.Fatal(err)
		}
		for j, x := range want[i] {
			cosines[i] += x * float64(got[j])
		}
		// Written so that NaN fails, and so does a vector longer than 1.
		if agrees := cosines[i] >= leastCosine && cosines[i] < 1.001; !agrees {
			t.Errorf("cosine %.4f for %.200q", cosines[i], text)
		}
		mean += cosines[i] / float64(len(texts))
	}
	t.Logf("%s kernels, %d texts: mean cosine %.4f, worst %.4f", embed.Kernel(), len(texts), mean, slices.Min(cosines))
	if mean < leastMeanCosine {
		t.Errorf("the mean cosine is below %v", leastMeanCosine)
	}
}
