package unigram

import "unicode/utf8"

// longCluster is the size in bytes from which the reference looks up a
// grapheme cluster's characters one by one.
const longCluster = 6

// normalizer applies the character map, which is NFKC with a few additions.
type normalizer struct {
	cell        Vocabulary
	trie, texts uint32
}

// appendCluster appends the normal form of one grapheme cluster.
func (n normalizer) appendCluster(out []byte, cluster string) []byte {
	if len(cluster) < longCluster && utf8.RuneCountInString(cluster) > 1 {
		if text, found := n.rule(cluster); found {
			return n.appendText(out, text)
		}
	}
	for i, r := range cluster {
		character := cluster[i:][:utf8.RuneLen(r)]
		if text, found := n.rule(character); found {
			out = n.appendText(out, text)
		} else {
			out = append(out, character...)
		}
	}
	return out
}

// rule walks a darts-clone double array. Like the reference, it takes the
// shortest rule that starts the key, and lets it replace the whole key.
func (n normalizer) rule(key string) (text uint32, found bool) {
	const labelBits, hasLeaf, valueBits = 1<<31 | 0xFF, 1 << 8, 1<<31 - 1
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	node := offset(n.unit(0))
	for _, b := range []byte(key) {
		node ^= uint32(b)
		unit := n.unit(node)
		if b == 0 || unit&labelBits != uint32(b) {
			break
		}
		if node ^= offset(unit); unit&hasLeaf != 0 {
			return n.unit(node) & valueBits, true
		}
	}
	return 0, false
}

func (n normalizer) unit(i uint32) uint32 {
	if i >= n.texts-n.trie {
		return 0
	}
	return n.cell(n.trie + i)
}

// appendText copies a replacement, which ends at a zero byte.
func (n normalizer) appendText(out []byte, text uint32) []byte {
	for end := n.cell(piecesField); n.texts+text/4 < end; text++ {
		b := byte(n.cell(n.texts+text/4) >> (text % 4 * 8))
		if b == 0 {
			break
		}
		out = append(out, b)
	}
	return out
}
