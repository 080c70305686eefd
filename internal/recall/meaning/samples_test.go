package meaning

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/lesson"
	"rlhf/internal/recall/lens"
)

// Rows are written over, so slots of earlier lessons stay behind.
func TestNoSimilarityIsOverItsCeiling(t *testing.T) {
	const rows = 6
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	embedding := func() []float32 {
		vector := make([]float32, embed.Dim)
		for i := range 8 {
			vector[i] = float32(random.NormFloat64())
		}
		return lens.Centre(vector)
	}
	s := Samples{centres: vectors.Open(filepath.Join(dir, "centres")), each: vectors.Open(filepath.Join(dir, "samples"))}
	t.Cleanup(func() { _ = s.close() })
	for round := range 300 {
		row, l := 1+random.Uint32N(rows), lesson.Lesson{Draft: lesson.Draft{Text: fmt.Sprint("lesson ", round)}}
		embeddings := [][]float32{embedding()}
		l.Cues = &lesson.Cues{}
		for i := range random.IntN(samplesKept + 4) {
			l.Cues.Requests, embeddings = append(l.Cues.Requests, fmt.Sprint("request ", i)), append(embeddings, embedding())
		}
		if err := s.put(row, l, embeddings); err != nil {
			t.Fatal(err)
		}
		c, err := s.Compare(embedding(), rows)()
		if err != nil {
			t.Fatal(err)
		}
		similarity, _, known, err := c.Similarity(row, l)
		if err != nil || !known {
			t.Fatalf("round %d: known = %t, error %v", round, known, err)
		}
		if ceiling, err := c.Ceiling(row); err != nil || ceiling < similarity {
			t.Fatalf("round %d: similarity %v is over the ceiling %v (error %v)", round, similarity, ceiling, err)
		}
	}
}
