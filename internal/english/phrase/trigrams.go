package phrase

// trigrams is a Bloom filter of a text's runs of three bytes. It rules out
// most phrases of a list at less cost than a search for each.
type trigrams [64]uint64

func (f *trigrams) add(t Text) {
	for i := range len(t) - 2 {
		h := hash(t[i], t[i+1], t[i+2])
		f[h/64] |= 1 << (h % 64)
	}
}

// admit reports whether the text may hold p. It leaves out the last byte of p,
// which may be a "*".
func (f *trigrams) admit(p string) bool {
	for i := range len(p) - 3 {
		if h := hash(p[i], p[i+1], p[i+2]); f[h/64]&(1<<(h%64)) == 0 {
			return false
		}
	}
	return true
}

func hash(a, b, c byte) uint32 {
	return (uint32(a)<<16 | uint32(b)<<8 | uint32(c)) * 2654435761 >> 20
}
