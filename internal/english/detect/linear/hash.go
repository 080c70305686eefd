package linear

import "math"

// Hasher turns named features into rows. A row is counted once.
type Hasher struct {
	Features []Feature
	seen     [Buckets / 64]uint64
	// group is where the features that Share has yet to weigh begin.
	group int
}

// Add notes the feature with this name, in parts.
func (h *Hasher) Add(name ...string) {
	// FNV-1a, written out because hash/fnv would copy each string.
	sum := uint64(14695981039346656037)
	for _, part := range name {
		for i := range len(part) {
			sum = (sum ^ uint64(part[i])) * 1099511628211
		}
		sum = (sum ^ 0xff) * 1099511628211
	}
	sum = (sum ^ sum>>32) * 0x9e3779b97f4a7c15
	row := int32(sum >> 32 * Buckets >> 32)
	if bit := uint64(1) << (row % 64); h.seen[row/64]&bit == 0 {
		h.seen[row/64] |= bit
		// With a random sign, features that share a row cancel on average.
		h.Features = append(h.Features, Feature{row, float32(sum>>31&1)*2 - 1})
	}
}

// Weigh gives a value to each feature added since the last Weigh or Share.
func (h *Hasher) Weigh(value float32) {
	for ; h.group < len(h.Features); h.group++ {
		h.Features[h.group].Value *= value
	}
}

// Share is Weigh for a group whose Euclidean length is to be fixed, so that a
// long message does not outvote a short one.
func (h *Hasher) Share(length float32) {
	h.Weigh(length / float32(math.Sqrt(float64(max(1, len(h.Features)-h.group)))))
}
