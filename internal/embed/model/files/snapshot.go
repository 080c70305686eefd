// Package files names, copies and verifies the files of a model. It uses no
// network, so hooks may import it.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is a file to fetch, named by its slash-separated path in the repository.
type File struct {
	Name     string
	Optional bool
	// Worthwhile, if set, looks at the files before this one, and can spare its download.
	Worthwhile func(dir string) error
}

// Snapshot lists the files of one revision.
type Snapshot struct {
	Revision string            `json:"revision,omitempty"`
	Files    map[string]Digest `json:"files"`
}

// IsName reports whether text has the form OWNER/NAME of a repository.
func IsName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	valid := func(part string) bool {
		return part != "" && part[0] != '.' && len(part) <= 96 && strings.Trim(strings.ToLower(part), allowed) == ""
	}
	owner, name, _ := strings.Cut(text, "/")
	return valid(owner) && valid(name) && !strings.Contains(text, "--")
}

// Describe lists the files in a local folder. A link into the Hugging Face
// cache gives the hub's own digest, which is the name of its target.
func Describe(dir string, files []File) (Snapshot, error) {
	snapshot := Snapshot{Files: map[string]Digest{}}
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		target, _ := os.Readlink(path)
		digest, err := Digest(filepath.Base(target)), error(nil)
		if !digest.Valid() {
			digest, err = Sum(path)
		}
		if err == nil {
			snapshot.Files[file.Name] = digest
		} else if !file.Optional || !errors.Is(err, fs.ErrNotExist) {
			return Snapshot{}, err
		}
	}
	return snapshot, nil
}

// Copy copies the snapshot's files from one folder to another, and verifies them.
func (s Snapshot) Copy(from, to string) error {
	for name, digest := range s.Files {
		if err := digest.Copy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// Matches reports whether dir holds a good copy of every file.
func (s Snapshot) Matches(dir string) bool {
	for name, digest := range s.Files {
		if !digest.Matches(filepath.Join(dir, name)) {
			return false
		}
	}
	return len(s.Files) > 0
}
