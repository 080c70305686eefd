package install

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"rlhf/internal/words"
)

const (
	maxFileBytes  = 128 << 20
	byteOrderMark = "\uFEFF"
)

// textFile is a file that is about to be edited. A missing one has no text.
type textFile struct {
	path, text string
	exists     bool
	// mark is the UTF-8 byte order mark, if the file has one.
	mark string
	// lossy is set when some bytes were not text, so that saving would lose them.
	lossy bool
	// marked is set if it has a byte order mark of any encoding.
	marked bool
}

func readText(path string) (textFile, error) {
	file := textFile{path: path}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return file, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return file, fmt.Errorf("%s is not a regular file of at most %d MiB", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return file, err
	}
	raw := string(data)
	if strings.HasPrefix(raw, byteOrderMark) {
		file.mark = byteOrderMark
	}
	text, err := io.ReadAll(words.Decode(strings.NewReader(raw)))
	file.text, file.exists = string(text), true
	file.lossy = strings.Count(file.text, "\uFFFD") > strings.Count(raw, "\uFFFD")
	file.marked = file.text != raw && !file.lossy
	return file, err
}

// save replaces the text in one step. The file keeps its mode, and a symbolic
// link, as dotfile managers make, stays a link.
func (f textFile) save(text string) error {
	if f.lossy {
		return fmt.Errorf("%s is not valid UTF-8 and was left as it is; save it as UTF-8 and try again", f.path)
	}
	target := followLinks(f.path)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if err := atomic.WriteFile(target, strings.NewReader(f.mark+text)); err != nil {
		return fmt.Errorf("write %s: %w", f.path, err)
	}
	return nil
}

// followLinks also follows a link to a file that does not exist yet.
func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if dir != path {
		dir = followLinks(dir)
	}
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return filepath.Join(dir, filepath.Base(path))
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(dir, target)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// removeUpTo removes a file, and the folders that it leaves empty below top.
func removeUpTo(path, top string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for dir := filepath.Dir(path); len(dir) > len(top) && !isLink(dir); dir = filepath.Dir(dir) {
		if os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// withTable adds a table to the end of a TOML file's text.
func withTable(text, table string) string {
	if text == "" {
		return table
	}
	return text + newlineOf(text) + table
}
