package store

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"rlhf/internal/jsonl"
)

// cursor is how much of a log the index holds, and enough about that part to
// notice when somebody has edited it.
type cursor struct {
	Offset int64
	Lines  int
	// Modified is the file's time when it was last read to its end.
	Modified int64
	// Check sums the bytes just before Offset.
	Check uint32
	// Unended is set when the last line read had no newline.
	Unended bool
}

const checkedBytes = 1024

// stat treats a missing log as an empty one.
func stat(path string) (size, modified int64, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, 0, nil
	}
	if err != nil {
		return 0, 0, err
	}
	return info.Size(), info.ModTime().UnixNano(), nil
}

func (c cursor) current(path string) bool {
	size, modified, err := stat(path)
	return err == nil && c.at(size, modified)
}

func (c cursor) at(size, modified int64) bool {
	return size == c.Offset && (size == 0 || modified == c.Modified)
}

// edited reports whether the part already read has changed.
func (c cursor) edited(path string) bool {
	if c.Offset == 0 {
		return false
	}
	size, modified, err := stat(path)
	if err != nil || size < c.Offset {
		return true
	}
	if size == c.Offset {
		return modified != c.Modified
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	if c.Unended {
		next := make([]byte, 1)
		if _, err := file.ReadAt(next, c.Offset); err != nil || next[0] != '\n' && next[0] != '\r' {
			return true
		}
	}
	return checksum(file, c.Offset) != c.Check
}

func checksum(file io.ReaderAt, end int64) uint32 {
	tail := make([]byte, min(end, checkedBytes))
	n, _ := file.ReadAt(tail, end-int64(len(tail)))
	return crc32.ChecksumIEEE(tail[:n])
}

// advance hands up to limit lines to visit, with their offsets in the file,
// and reports whether it reached size.
func (c *cursor) advance(path string, size, modified int64, limit int, visit func(jsonl.Line) error) (done bool, err error) {
	if size <= c.Offset {
		return true, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	base := c.Offset
	for line, err := range jsonl.Lines(io.NewSectionReader(file, base, size-base)) {
		if err != nil {
			return false, err
		}
		line.Start += base
		if !c.Unended {
			c.Lines++
			if err := visit(line); err != nil {
				return false, err
			}
		}
		c.Offset, c.Unended = base+line.End, !line.Whole
		if limit--; limit == 0 {
			break
		}
	}
	c.Check, c.Modified = checksum(file, c.Offset), modified
	return c.Offset >= size, nil
}

// lineAt reads the line that starts at an offset.
func lineAt(file io.ReaderAt, start int64) ([]byte, error) {
	// Most lines are short, and a hook pays for each page of a larger buffer.
	head := make([]byte, 2<<10)
	n, _ := file.ReadAt(head, start)
	if line, _, whole := bytes.Cut(head[:n], []byte("\n")); whole {
		return line, nil
	}
	for line, err := range jsonl.Lines(io.NewSectionReader(file, start, 1<<62)) {
		return line.Bytes, err
	}
	return nil, io.ErrUnexpectedEOF
}
