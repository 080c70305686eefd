package lookup

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
)

// Builder collects the entries of a look-up file.
type Builder struct {
	entries []byte
	count   int
}

// Add files a copy of a value under a key.
func (b *Builder) Add(key uint64, value []byte) {
	b.entries = binary.LittleEndian.AppendUint64(b.entries, key)
	b.entries = binary.LittleEndian.AppendUint32(b.entries, uint32(len(value)))
	b.entries = append(b.entries, value...)
	b.count++
}

// Inherit adds what a sound file has under the wanted keys, other than those that were added before.
func (b *Builder) Inherit(from *File, wanted func(key uint64) bool) {
	added := map[uint64]bool{}
	for rest := b.entries; len(rest) > 0; rest = rest[sizeOf(rest):] {
		added[binary.LittleEndian.Uint64(rest)] = true
	}
	// The room to spare is for what has changed.
	b.entries = append(make([]byte, 0, len(b.entries)+len(from.entries)*9/8), b.entries...)
	_ = from.Each(func(key uint64, value []byte) { // the caller has checked it
		if !added[key] && wanted(key) {
			b.Add(key, value)
		}
	})
}

func (b *Builder) bytes() []byte {
	buckets := b.count/2 + 1
	each := func(visit func(bucket int, entry []byte)) {
		for rest := b.entries; len(rest) > 0; rest = rest[sizeOf(rest):] {
			visit(bucketOf(binary.LittleEndian.Uint64(rest), buckets), rest[:sizeOf(rest)])
		}
	}
	// next is where each bucket's next entry goes, and so in the end where the bucket ends.
	next := make([]int, buckets+1)
	each(func(bucket int, entry []byte) { next[bucket+1] += len(entry) })
	for bucket := range buckets {
		next[bucket+1] += next[bucket]
	}
	file := make([]byte, countSize+slotSize*buckets+len(b.entries))
	entries := file[countSize+slotSize*buckets:]
	each(func(bucket int, entry []byte) { next[bucket] += copy(entries[next[bucket]:], entry) })
	head, start := binary.LittleEndian.AppendUint32(file[:0], uint32(buckets)), 0
	for bucket, end := range next[:buckets] {
		head = binary.LittleEndian.AppendUint32(head, uint32(end))
		head = binary.LittleEndian.AppendUint32(head, sum(entries[start:end], bucket, buckets))
		start = end
	}
	return file
}

// Write replaces a look-up file by what fill adds. The file is made first, so nothing
// is gathered for a folder that cannot take it, or lands in one that was erased meanwhile.
// It does not wait for the disk: what a crash leaves fails its checksums.
func Write(path string, fill func(*Builder) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	var b Builder
	if err = fill(&b); err == nil {
		_, err = file.Write(b.bytes())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
