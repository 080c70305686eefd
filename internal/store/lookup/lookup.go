// Package lookup is a mapped file that gives the values filed under a key. It
// is written whole and never changed. Each bucket has its own checksum, so a
// look-up reads little, and never takes damage for an absence.
//
// After the number of buckets comes the end and the checksum of each, and then
// their entries: a key, the length of a value, and the value.
package lookup

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"

	"github.com/edsrzf/mmap-go"
)

const (
	countSize = 4
	slotSize  = 8
	keySize   = 8
	entryHead = keySize + 4
)

// ErrDamaged reports a file that is not as it was written.
var ErrDamaged = errors.New("the look-up file is damaged")

// Key turns a name into a key, by FNV-1a.
func Key(name string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 1099511628211
	}
	return hash
}

func bucketOf(key uint64, buckets int) int {
	return int((key ^ key>>32) & 0x7fffffff % uint64(buckets))
}

// sum depends on the bucket's place, so that even an empty one can be checked.
func sum(entries []byte, bucket, buckets int) uint32 {
	return crc32.Update(uint32(buckets+bucket), crc32.IEEETable, entries)
}

// File is an open look-up file.
type File struct {
	mapped         mmap.MMap
	slots, entries []byte
}

// Open maps a look-up file.
func Open(path string) (*File, error) {
	// Opening a named pipe would block.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() < countSize {
		return nil, ErrDamaged
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	end := countSize + slotSize*int64(binary.LittleEndian.Uint32(mapped))
	if end == countSize || end > int64(len(mapped)) {
		return nil, errors.Join(ErrDamaged, mapped.Unmap())
	}
	return &File{mapped, mapped[countSize:end], mapped[end:]}, nil
}

// Close ends the life of the values that Find gave.
func (f *File) Close() error { return f.mapped.Unmap() }

// Find appends the values of a key, in the order in which they were added.
func (f *File) Find(values [][]byte, key uint64) ([][]byte, error) {
	err := f.eachIn(bucketOf(key, f.buckets()), func(filed uint64, value []byte) {
		if filed == key {
			values = append(values, value)
		}
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Each visits every value, and so checks the whole file.
func (f *File) Each(visit func(key uint64, value []byte)) error {
	for bucket := range f.buckets() {
		if err := f.eachIn(bucket, visit); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) buckets() int { return len(f.slots) / slotSize }

func (f *File) eachIn(bucket int, visit func(key uint64, value []byte)) error {
	slot := f.slots[bucket*slotSize:]
	start, end := uint32(0), binary.LittleEndian.Uint32(slot)
	if bucket > 0 {
		start = binary.LittleEndian.Uint32(f.slots[(bucket-1)*slotSize:])
	}
	if start > end || int64(end) > int64(len(f.entries)) || sum(f.entries[start:end], bucket, f.buckets()) != binary.LittleEndian.Uint32(slot[4:]) {
		return ErrDamaged
	}
	for rest := f.entries[start:end]; len(rest) > 0; rest = rest[sizeOf(rest):] {
		if len(rest) < entryHead || sizeOf(rest) > len(rest) {
			return ErrDamaged
		}
		visit(binary.LittleEndian.Uint64(rest), rest[entryHead:sizeOf(rest)])
	}
	return nil
}

func sizeOf(entry []byte) int { return entryHead + int(binary.LittleEndian.Uint32(entry[keySize:])) }
