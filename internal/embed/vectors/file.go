// Package vectors keeps embeddings in flat files that a cold process can search
// without parsing anything. All of it is derived data.
package vectors

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"

	"rlhf/internal/embed"
)

// A slot is a vector in int8, its scale, and a checksum of both with the text
// that they stand for. Row n has the nth slot, and an empty one is all zeros.
const (
	scaleAt  = embed.Dim
	checkAt  = scaleAt + 4
	slotSize = checkAt + 4
)

type slot [slotSize]byte

func pack(text string, vector []float32) (s slot) {
	quantised, scale := Quantise(vector)
	for i, v := range quantised {
		s[i] = byte(v)
	}
	binary.LittleEndian.PutUint32(s[scaleAt:], math.Float32bits(scale))
	binary.LittleEndian.PutUint32(s[checkAt:], s.checksum(text))
	return s
}

func (s *slot) checksum(text string) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(s[:checkAt]), crc32.IEEETable, []byte(text))
}

func (s *slot) unpack(text string) ([]float32, bool) {
	if binary.LittleEndian.Uint32(s[checkAt:]) != s.checksum(text) {
		return nil, false
	}
	vector, scale := make([]float32, embed.Dim), scaleOf(s[:])
	for i := range vector {
		vector[i] = float32(int8(s[i])) * scale
	}
	return vector, true
}

func scaleOf(slot []byte) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(slot[scaleAt:]))
}

// Quantise returns a vector in int8, and what a unit of that is worth.
func Quantise(vector []float32) (quantised []int8, scale float32) {
	for _, v := range vector {
		scale = max(scale, v/127, -v/127)
	}
	quantised = make([]int8, embed.Dim)
	for i, v := range vector {
		if scale > 0 {
			quantised[i] = int8(math.Round(float64(v / scale)))
		}
	}
	return quantised, scale
}

// slots is a file of slots that is opened on first use, and made by a write.
type slots struct {
	path     string
	file     *os.File
	writable bool
}

func (s *slots) readAt(into []byte, offset int64) (int, error) {
	if s.file == nil {
		file, err := os.Open(s.path)
		if errors.Is(err, fs.ErrNotExist) {
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
		s.file = file
	}
	n, err := s.file.ReadAt(into, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (s *slots) writeAt(data []byte, offset int64) error {
	if !s.writable {
		file, err := os.OpenFile(s.path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_ = s.Close() // it was only read
		s.file, s.writable = file, true
	}
	_, err := s.file.WriteAt(data, offset)
	return err
}

// Close releases the file.
func (s *slots) Close() error {
	file := s.file
	if s.file, s.writable = nil, false; file == nil {
		return nil
	}
	return file.Close()
}

// File holds a vector for each row of a corpus. Writers must hold the store's lock.
type File struct{ slots }

// Open names a file, which need not exist.
func Open(path string) *File { return &File{slots{path: path}} }

// Size is the file's length in bytes.
func (f *File) Size() int64 {
	info, err := os.Stat(f.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// Put stores the vector of a row's text, and any more in the rows that follow.
func (f *File) Put(row uint32, text string, vectors ...[]float32) error {
	var all []byte
	for _, vector := range vectors {
		packed := pack(text, vector)
		all = append(all, packed[:]...)
	}
	return f.writeAt(all, int64(row)*slotSize)
}

// Clear takes a row out of every search.
func (f *File) Clear(row uint32) error { return f.writeAt(make([]byte, slotSize), int64(row)*slotSize) }

// Get returns a row's vector, if it is whole and was made from this text.
func (f *File) Get(row uint32, text string) ([]float32, bool) {
	var stored slot
	if n, _ := f.readAt(stored[:], int64(row)*slotSize); n < slotSize {
		return nil, false
	}
	return stored.unpack(text)
}

// Scan returns the dot product of a query with each of the rows from first to
// last, in that order. Exactly 0 means that the row has no vector. It reads
// through a small buffer, so that memory does not grow with the file.
func (f *File) Scan(query []float32, first, last uint32) ([]float32, error) {
	const chunk = 256
	quantised, queryScale := Quantise(query)
	products := make([]float32, last+1-first)
	buffer, dots := make([]byte, min(chunk, len(products))*slotSize), make([]int32, chunk)
	for at := 0; at < len(products); at += chunk {
		n, err := f.readAt(buffer, (int64(first)+int64(at))*slotSize)
		rows := min(n/slotSize, len(products)-at)
		if err != nil || rows == 0 {
			return products, err
		}
		embed.Dots(quantised, buffer, slotSize, dots[:rows])
		for i, dot := range dots[:rows] {
			// No unit vector has a larger scale, so anything else is garbage.
			if scale := scaleOf(buffer[i*slotSize:]); scale > 0 && scale <= 1.01/127 {
				products[at+i] = float32(dot)*scale*queryScale + math.SmallestNonzeroFloat32
			}
		}
	}
	return products, nil
}
