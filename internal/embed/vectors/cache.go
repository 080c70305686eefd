package vectors

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"math"

	"rlhf/internal/embed"
)

// The cache file is a directory of (key, last use) pairs, then an entry for
// each: the vector exactly as it was computed, and a checksum that includes
// the key. Processes share it without a lock, since a clash only makes a miss.
const (
	cacheEntries  = 500
	directorySize = cacheEntries * 16
	entrySize     = embed.Dim*4 + 4
)

// Cache keeps the vectors of the queries that were used last. It holds hashes
// of the texts, never the texts.
type Cache struct{ slots }

// OpenCache names a cache file, which need not exist.
func OpenCache(path string) *Cache { return &Cache{slots{path: path}} }

// Fetch returns the vector for a text, from the cache or else from encode. A
// cache that cannot be read or written is merely empty.
func (c *Cache) Fetch(text string, encode func() ([]float32, error)) (vector []float32, cached bool, err error) {
	hash := sha256.Sum256([]byte(text))
	key := hash[:8]
	place, clock := c.locate(key)
	entry, entryAt := make([]byte, entrySize), int64(directorySize+place*entrySize)
	_, _ = c.readAt(entry, entryAt)
	if cached = binary.LittleEndian.Uint32(entry[entrySize-4:]) == entryChecksum(key, entry); cached {
		vector = make([]float32, embed.Dim)
		for i := range vector {
			vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(entry[4*i:]))
		}
	} else {
		if vector, err = encode(); err != nil {
			return nil, false, err
		}
		for i, v := range vector {
			binary.LittleEndian.PutUint32(entry[4*i:], math.Float32bits(v))
		}
		binary.LittleEndian.PutUint32(entry[entrySize-4:], entryChecksum(key, entry))
		_ = c.writeAt(entry, entryAt)
	}
	_ = c.writeAt(binary.LittleEndian.AppendUint64(key, clock+1), int64(place*16))
	return vector, cached, nil
}

// locate returns the key's place, or else the least recently used one, and the
// count of the latest use.
func (c *Cache) locate(key []byte) (place int, clock uint64) {
	directory := make([]byte, directorySize)
	_, _ = c.readAt(directory, 0)
	oldest, found := uint64(math.MaxUint64), false
	for i := range cacheEntries {
		used := binary.LittleEndian.Uint64(directory[16*i+8:])
		clock = max(clock, used)
		if string(directory[16*i:][:8]) == string(key) {
			place, found = i, true
		} else if !found && used < oldest {
			place, oldest = i, used
		}
	}
	return place, clock
}

func entryChecksum(key, entry []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, entry[:entrySize-4])
}
