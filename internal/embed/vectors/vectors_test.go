package vectors

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"rlhf/internal/embed"
)

func unitVector(seed int) []float32 {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	vector := make([]float32, embed.Dim)
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	norm := float32(math.Sqrt(dot(vector, vector)))
	for i := range vector {
		vector[i] /= norm
	}
	return vector
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func TestScanAgreesWithExactProducts(t *testing.T) {
	file := Open(filepath.Join(t.TempDir(), "vectors"))
	defer file.Close()
	const rows, cleared = 700, 300
	for row := 1; row <= rows; row++ {
		if err := file.Put(uint32(row), "text", unitVector(row)); err != nil {
			t.Fatal(err)
		}
	}
	if err := file.Clear(cleared); err != nil {
		t.Fatal(err)
	}
	query := unitVector(7)
	products, err := file.Scan(query, 5, rows+10)
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range products {
		row := i + 5
		if absent := row == cleared || row > rows; absent != (got == 0) || !absent && math.Abs(float64(got)-dot(query, unitVector(row))) > 0.005 {
			t.Errorf("row %d: got %v, want about %v", row, got, dot(query, unitVector(row)))
		}
	}
	if _, ok := file.Get(7, "other text"); ok {
		t.Error("a vector was returned for a text that it was not made from")
	}
}

func TestTheCacheOutlivesItsProcessAndDropsTheLeastRecentlyUsed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	fetch := func(n int) bool {
		cache := OpenCache(path)
		defer cache.Close()
		vector, cached, err := cache.Fetch(strconv.Itoa(n), func() ([]float32, error) { return unitVector(n), nil })
		if err != nil || !slices.Equal(vector, unitVector(n)) {
			t.Fatalf("text %d got another's vector (%v)", n, err)
		}
		return cached
	}
	for n := range cacheEntries {
		fetch(n)
	}
	if !fetch(0) || fetch(cacheEntries) || !fetch(0) || !fetch(2) || fetch(1) {
		t.Error("text 1 alone should have been dropped")
	}
	if err := os.WriteFile(path, bytes.Repeat([]byte{0x5a}, 1<<20), 0o600); err != nil {
		t.Fatal(err)
	}
	if fetch(0) || !fetch(0) {
		t.Error("a garbage cache should miss once, and then work")
	}
}
