package spare

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// file is a log and its copy, which is given the log's time.
type file struct{ log, copy string }

func (c Copy) file(name string) file {
	return file{filepath.Join(c.Store, name), filepath.Join(c.Dir, name)}
}

func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func (f file) differs() bool {
	log, logErr := os.Stat(f.log)
	kept, keptErr := os.Stat(f.copy)
	if logErr != nil || keptErr != nil {
		return (logErr == nil) != (keptErr == nil)
	}
	return log.Size() != kept.Size() || !log.ModTime().Equal(kept.ModTime())
}

// backlog is how many bytes follow would write.
func (f file) backlog() int64 {
	if f.grown() {
		return sizeOf(f.log) - sizeOf(f.copy)
	}
	return sizeOf(f.log)
}

func (f file) grown() bool {
	end := endOf(f.copy)
	return sizeOf(f.log) > end.Size && end.isIn(f.log)
}

// follow does not wait for the disk after an append: the log itself is durable,
// and a copy that fell short is seen to differ.
func (f file) follow() error {
	if !f.differs() {
		return nil
	}
	if !f.grown() {
		return f.replace()
	}
	return f.fromLog(func(log *os.File, size int64) error {
		from := sizeOf(f.copy)
		out, err := os.OpenFile(f.copy, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, io.NewSectionReader(log, from, size-from))
		return errors.Join(err, out.Close())
	})
}

func (f file) replace() error {
	// A writer that was killed has left its temporary file, words and all.
	entries, _ := os.ReadDir(filepath.Dir(f.copy))
	for _, entry := range entries {
		if matched, _ := filepath.Match(filepath.Base(f.copy)+"?*", entry.Name()); matched {
			_ = os.Remove(filepath.Join(filepath.Dir(f.copy), entry.Name()))
		}
	}
	return f.fromLog(func(log *os.File, size int64) error { return atomic.WriteFile(f.copy, io.LimitReader(log, size)) })
}

func (f file) fromLog(write func(log *os.File, size int64) error) error {
	log, err := os.Open(f.log)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(f.copy)
	}
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	info, err := log.Stat()
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(f.copy), 0o700)); err != nil {
		return err
	}
	if err := write(log, info.Size()); err != nil {
		return err
	}
	return os.Chtimes(f.copy, time.Time{}, info.ModTime())
}

// end is where a log ended at some time, and a sum of the bytes before that.
type end struct {
	Size int64  `json:"size"`
	Sum  uint32 `json:"sum"`
}

func endOf(path string) end {
	size := sizeOf(path)
	return end{size, sumBefore(path, size)}
}

func (e end) isIn(path string) bool {
	return sizeOf(path) >= e.Size && sumBefore(path, e.Size) == e.Sum
}

func sumBefore(path string, offset int64) uint32 {
	const summed = 16 << 10
	in, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer func() { _ = in.Close() }()
	tail := make([]byte, min(offset, summed))
	n, _ := in.ReadAt(tail, offset-int64(len(tail)))
	return crc32.ChecksumIEEE(tail[:n])
}

// putFirst makes a log the lines of first, and then those of its own, from an
// offset on, that first lacks. It reports whether the log changed.
func putFirst(first, log string, from int64) (changed bool, err error) {
	merged, firstErr := readIfAny(first)
	own, err := readIfAny(log)
	if err = errors.Join(firstErr, err); err != nil {
		return false, err
	}
	if rest := own[min(from, int64(len(own))):]; len(rest) > 0 {
		merged = withLacking(merged, rest)
	}
	if bytes.Equal(merged, own) {
		return false, nil
	}
	return true, errors.Join(os.MkdirAll(filepath.Dir(log), 0o700), atomic.WriteFile(log, bytes.NewReader(merged)))
}

// withLacking counts lines, since two equal ones can be two events.
func withLacking(text, more []byte) []byte {
	has := map[string]int{}
	for line := range bytes.Lines(text) {
		has[string(bytes.TrimSpace(line))]++
	}
	for line := range bytes.Lines(more) {
		if key := string(bytes.TrimSpace(line)); has[key] > 0 {
			has[key]--
			continue
		}
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
		text = append(text, line...)
	}
	return text
}

func readIfAny(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
