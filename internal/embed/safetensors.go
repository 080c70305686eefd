package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
)

// largestWeight is far above any trained weight, and keeps sums finite.
const largestWeight = 1e6

// tensors reads a safetensors file. After the first failure it returns zeros
// and keeps the error, so that callers check once.
type tensors struct {
	entries map[string]tensorEntry
	data    []byte
	err     error
}

type tensorEntry struct {
	Type    string    `json:"dtype"`
	Shape   []int     `json:"shape"`
	Offsets [2]uint64 `json:"data_offsets"`
}

func readTensors(path string) (*tensors, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("model.safetensors is cut short or in another format; download it again")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	t := &tensors{data: file[end:]}
	if err := json.Unmarshal(file[8:end], &t.entries); err != nil {
		return nil, fmt.Errorf("model.safetensors has a damaged header (%w); download it again", err)
	}
	return t, nil
}

func (t *tensors) get(name string, shape ...int) []float32 {
	count := 1
	for _, n := range shape {
		count *= n
	}
	values := make([]float32, count)
	if t.err == nil {
		data, err := t.find(name, shape, count)
		if err == nil {
			err = decode(data, values)
		}
		t.note(name, err)
	}
	return values
}

// eachRow spares a large matrix of width Dim a second copy in memory.
func (t *tensors) eachRow(name string, rows int, use func(i int, values []float32)) {
	data, err := t.find(name, []int{rows, Dim}, rows*Dim)
	values := make([]float32, Dim)
	for i := 0; err == nil && i < rows; i++ {
		if err = decode(data[4*Dim*i:], values); err == nil {
			use(i, values)
		}
	}
	t.note(name, err)
}

func (t *tensors) note(name string, err error) {
	if t.err == nil && err != nil {
		t.err = fmt.Errorf("model.safetensors: tensor %s %w", name, err)
	}
}

func (t *tensors) find(name string, shape []int, count int) ([]byte, error) {
	entry, found := t.entries[name]
	if !found {
		entry, found = t.entries["bert."+name]
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	switch {
	case !found:
		return nil, errors.New("is missing; use the weights that belong to config.json")
	case entry.Type != "F32":
		return nil, fmt.Errorf("has type %s; use the model's F32 weights", entry.Type)
	case !slices.Equal(entry.Shape, shape):
		return nil, fmt.Errorf("has shape %v instead of %v; use the weights that belong to config.json", entry.Shape, shape)
	case start > end || end > uint64(len(t.data)) || end-start != 4*uint64(count):
		return nil, errors.New("is cut short; download the file again")
	}
	return t.data[start:end], nil
}

func decode(data []byte, values []float32) error {
	for i := range values {
		v := math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		if usable := -largestWeight < v && v < largestWeight; !usable {
			return fmt.Errorf("holds the value %g; download the file again", v)
		}
		values[i] = v
	}
	return nil
}
