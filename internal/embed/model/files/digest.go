package files

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Digest names a file's contents as the hub's ETag does: the SHA-256 of a large
// file, or git's blob id of a small one.
type Digest string

func isHex(text string, size int) bool {
	return len(text) == 2*size && strings.Trim(text, "0123456789abcdef") == ""
}

// IsCommit reports whether text is a commit's full id.
func IsCommit(text string) bool { return isHex(text, sha1.Size) }

func (d Digest) isBlobID() bool { return isHex(string(d), sha1.Size) }

// Valid reports whether d is either kind of digest.
func (d Digest) Valid() bool { return d.isBlobID() || isHex(string(d), sha256.Size) }

// Matches reports whether the file at path can be read and has these contents.
func (d Digest) Matches(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	h := sha256.New()
	if d.isBlobID() {
		h = sha1.New()
		fmt.Fprintf(h, "blob %d\x00", info.Size())
	}
	got, err := sum(h, path)
	return err == nil && got == d
}

// Sum returns the SHA-256 of the file at path.
func Sum(path string) (Digest, error) { return sum(sha256.New(), path) }

func sum(h hash.Hash, path string) (Digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(h, file)
	return Digest(hex.EncodeToString(h.Sum(nil))), err
}

// Copy copies the file at from to a new one, and fails unless the copy matches.
func (d Digest) Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	if !d.Matches(to) {
		return fmt.Errorf("%s does not match its checksum", from)
	}
	return target.Sync()
}

// Create makes a file, and the folders that lead to it.
func Create(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.Create(path)
}
