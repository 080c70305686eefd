package lens_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"rlhf/internal/embed"
	"rlhf/internal/recall/lens"
	"rlhf/internal/testenv"
)

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func TestASubjectOutweighsTheShapeOfARequest(t *testing.T) {
	for _, name := range []string{"fast", "better", "multilingual"} {
		t.Run(name, func(t *testing.T) {
			model, err := embed.Open(filepath.Join(testenv.Model(t, name), embed.PreparedFile))
			if err != nil {
				t.Fatal(err)
			}
			defer model.Close()
			plain, err := model.EncodeAll([]string{"please fix the bug in the invoice code", "please fix the bug in the avatar code", "invoices show a wrong total"}, embed.Query)
			if err != nil {
				t.Fatal(err)
			}
			through := lens.For(model.Name())
			asked, alike, related := through.Focus(plain[0]), through.Focus(plain[1]), through.Focus(plain[2])
			if length := dot(asked, asked); math.Abs(length-1) > 1e-4 {
				t.Errorf("the squared length is %v", length)
			}
			before, after := dot(plain[0], plain[2])-dot(plain[0], plain[1]), dot(asked, related)-dot(asked, alike)
			if after <= max(before, 0) {
				t.Errorf("the same subject leads the same shape by %.2f, and without the lens by %.2f", after, before)
			}
		})
	}
}

func TestAnUnknownModelIsLeftAlone(t *testing.T) {
	if got := lens.For("another-model").Focus([]float32{0.6, 0.8}); !slices.Equal(got, []float32{0.6, 0.8}) {
		t.Errorf("focused to %v", got)
	}
}
