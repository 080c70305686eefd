package project

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

var errIndexFormat = errors.New("git's index is damaged, or in an unknown format")

// gitIndex is what matters here of a file in the format of gitformat-index(5).
type gitIndex struct {
	entries []indexEntry
	// link is the extension by which a split index names its shared part.
	link []byte
}

type indexEntry struct {
	position int
	path     string
}

// pathsInIndex lists the paths of a worktree's index that lie in some top
// folders. A folder that a sparse index leaves out ends in a slash.
func pathsInIndex(gitDir string, tops ...string) (paths []string, err error) {
	content, err := os.ReadFile(filepath.Join(gitDir, "index"))
	if err != nil {
		return nil, err
	}
	// The file does not say which hash it uses, but only one makes it add up.
	for _, hashSize := range []int{sha1.Size, sha256.Size} {
		index, ok := parseIndex(content, hashSize, tops)
		if !ok {
			continue
		}
		shared, err := sharedEntries(gitDir, index.link, hashSize, tops)
		for _, entry := range append(shared, index.entries...) {
			paths = append(paths, entry.path)
		}
		return paths, err
	}
	return nil, errIndexFormat
}

func parseIndex(content []byte, hashSize int, tops []string) (index gitIndex, ok bool) {
	const statSize, extendedFlag, longName = 40, 0x4000, 0xfff
	r := &indexReader{rest: content}
	signature, version, count := string(r.take(4)), r.number(4), r.number(4)
	if signature != "DIRC" || version < 2 || version > 4 {
		return index, false
	}
	var path []byte
	for position := 0; position < count && !r.short; position++ {
		before := len(r.rest)
		r.take(statSize + hashSize)
		flags := r.number(2)
		if flags&extendedFlag != 0 {
			r.take(2)
		}
		if version == 4 {
			kept := len(path) - r.varint()
			if kept < 0 || kept > len(path) {
				return index, false
			}
			path = append(path[:kept], r.text()...)
		} else {
			path = r.text()
			r.take((len(r.rest) - before) & 7) // pads the entry to a multiple of 8
		}
		if min(len(path), longName) != flags&longName {
			return index, false
		}
		top, _, _ := bytes.Cut(path, []byte("/"))
		if slices.ContainsFunc(tops, func(wanted string) bool { return bytes.EqualFold(top, []byte(wanted)) }) {
			index.entries = append(index.entries, indexEntry{position, string(path)})
		}
	}
	for len(r.rest) > hashSize && !r.short {
		name := string(r.take(4))
		switch data := r.take(r.number(4)); {
		case name == "link":
			index.link = data
		case name != "sdir" && (name < "A" || name >= "["): // only one in capitals may be ignored
			return index, false
		}
	}
	return index, !r.short && len(r.rest) == hashSize
}

// sharedEntries returns those of a split index's shared part that are not deleted.
func sharedEntries(gitDir string, link []byte, hashSize int, tops []string) ([]indexEntry, error) {
	if len(link) < hashSize || bytes.Equal(link[:hashSize], make([]byte, hashSize)) {
		return nil, nil
	}
	content, err := os.ReadFile(filepath.Join(gitDir, fmt.Sprintf("sharedindex.%x", link[:hashSize])))
	if err != nil {
		return nil, err
	}
	shared, ok := parseIndex(content, hashSize, tops)
	if !ok {
		return nil, errIndexFormat
	}
	return slices.DeleteFunc(shared.entries, func(e indexEntry) bool { return hasBit(link[hashSize:], uint64(e.position)) }), nil
}

// hasBit looks into an EWAH bitmap, where each marker word tells of a run of
// equal words, and of how many literal words follow.
func hasBit(bitmap []byte, bit uint64) bool {
	r := &indexReader{rest: bitmap}
	r.take(4) // the number of bits
	r = &indexReader{rest: r.take(8 * r.number(4))}
	for word := bit / 64; len(r.rest) > 0; {
		marker := r.unsigned(8)
		run, literals := marker>>1&(1<<32-1), marker>>33
		if word < run {
			return marker&1 != 0
		}
		if word -= run; word < literals {
			r.take(8 * int(word))
			return r.unsigned(8)>>(bit%64)&1 != 0
		}
		r.take(8 * int(literals))
		word -= literals
	}
	return false
}

// indexReader gives zeros once the bytes have run out.
type indexReader struct {
	rest  []byte
	short bool
}

func (r *indexReader) take(n int) (taken []byte) {
	if n < 0 || n > len(r.rest) {
		r.rest, r.short = nil, true
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *indexReader) unsigned(size int) uint64 {
	var padded [8]byte
	copy(padded[8-size:], r.take(size))
	return binary.BigEndian.Uint64(padded[:])
}

func (r *indexReader) number(size int) int { return int(r.unsigned(size)) }

func (r *indexReader) text() []byte {
	text := r.take(bytes.IndexByte(r.rest, 0))
	r.take(1)
	return text
}

// varint reads git's offset encoding, which is not that of encoding/binary.
func (r *indexReader) varint() int {
	for value := 0; ; value = (value + 1) << 7 {
		next := r.number(1)
		if value |= next & 0x7f; next < 0x80 {
			return value
		}
	}
}
