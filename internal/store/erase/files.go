package erase

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// FilesQuoting leaves out indexes, which hold only what their logs do.
func (e *Erasure) FilesQuoting(places ...string) (paths []string) {
	for _, place := range places {
		if target, err := filepath.EvalSymlinks(place); err == nil {
			place = target
		}
		_ = filepath.WalkDir(place, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == store.IndexDir {
				return fs.SkipDir
			}
			if err == nil && e.QuotedInFile(path) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

// QuotedInFile reports whether any line of a file quotes a wording.
func (e *Erasure) QuotedInFile(path string) bool { return anyLine(path, e.QuotedInLine) }

// anyLine takes a file that cannot be read to have such a line.
func anyLine(path string, matches func(line []byte) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }()
	for line, err := range jsonl.Lines(words.Decode(file)) {
		if err != nil || matches(line.Bytes) {
			return true
		}
	}
	return false
}

// DropLines keeps the file's date, which says whether its session is current.
func DropLines(path string, unwanted func(line []byte) bool) error {
	info, err := os.Stat(path)
	// Rewriting a log that needs none could lose a line that a hook is adding.
	if err != nil || !anyLine(path, unwanted) {
		return nil //nolint:nilerr // a missing file has no lines
	}
	err = store.RewriteLines(path, func(line []byte) []byte {
		if unwanted(line) {
			return nil
		}
		return line
	})
	_ = os.Chtimes(path, time.Time{}, info.ModTime()) // a hook may have taken it since
	return err
}

// OwnsLine reports whether a JSON line quotes or names what is erased.
func (e *Erasure) OwnsLine(line []byte) bool {
	return e.QuotedInLine(line) || e.namedIn(gjson.ParseBytes(line))
}

// namedIn reports whether a record holds the id of an erased lesson, even
// within a sentence, or the id or the words of its feedback.
func (e *Erasure) namedIn(value gjson.Result) (named bool) {
	if value.Type == gjson.JSON {
		value.ForEach(func(_, inner gjson.Result) bool {
			named = e.namedIn(inner)
			return !named
		})
		return named
	}
	return e.feedback[value.Str] || slices.Contains(e.messages, erasureKey(value.Str)) ||
		slices.ContainsFunc(words.Split(value.Str), func(word string) bool { return e.lessons[word] })
}
