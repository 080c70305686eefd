package linear

import (
	"math"
	"testing"
)

func TestPackKeepsPredictions(t *testing.T) {
	weights := make([]Scores, Rows)
	weights[0], weights[Rows-1] = Scores{2, -1, 0}, Scores{-0.5, 3, 0}
	thresholds := Scores{0.4, 0.3, 0.9}
	m := Pack(weights, Scores{-1, -2, 1}, thresholds)
	if len(m) != Size || m.Thresholds() != thresholds {
		t.Fatalf("%d bytes, thresholds %v", len(m), m.Thresholds())
	}
	got, want := m.Predict([]Feature{{0, 1}, {Rows - 1, 0.5}}), Probabilities(Scores{0.75, -1.5, 1})
	for h := range got {
		if !(math.Abs(float64(got[h]-want[h])) < 0.005) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestHasherCountsOnceAndSharesALength(t *testing.T) {
	var h Hasher
	for _, name := range [][]string{{"ab", "c"}, {"a", "bc"}, {"abc"}, {"d"}, {"abc"}} {
		h.Add(name...)
	}
	h.Share(3)
	if len(h.Features) != 4 {
		t.Fatalf("got %v", h.Features)
	}
	for _, f := range h.Features {
		if f.Value != 1.5 && f.Value != -1.5 {
			t.Errorf("got %v", f)
		}
	}
}
