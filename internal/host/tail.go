package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
)

// TailBytes is how far back a hook looks in a transcript of any size.
const TailBytes = 4 << 20

// LinesBefore yields the non-empty lines that end by offset end, last first.
// It reads only as far back as the caller goes, and at most limit bytes; a
// line that starts before that is left out.
func LinesBefore(r io.ReaderAt, end, limit int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		floor := max(0, end-limit)
		var pending []byte
		for step := int64(32 << 10); end > floor; step *= 2 {
			start := max(floor, end-step)
			block := make([]byte, end-start, end-start+int64(len(pending)))
			if _, err := r.ReadAt(block, start); err != nil {
				yield(nil, err)
				return
			}
			pending, end = append(block, pending...), start
			for {
				newline := bytes.LastIndexByte(pending, '\n')
				if newline < 0 {
					break
				}
				line := pending[newline+1:]
				if pending = pending[:newline]; len(line) > 0 && !yield(line, nil) {
					return
				}
			}
		}
		if floor == 0 && len(pending) > 0 {
			yield(pending, nil)
		}
	}
}

// OpenTranscript returns no file and no error for a transcript that does not
// exist, as is normal early in a session.
func OpenTranscript(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, fmt.Errorf("read the transcript: %w", err)
	}
	if !info.Mode().IsRegular() {
		// Opening a pipe would block. The null device stands for no transcript.
		return nil, 0, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, fmt.Errorf("read the transcript: %w", err)
	}
	return file, info.Size(), nil
}
