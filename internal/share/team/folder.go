package team

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rlhf/internal/words"
)

// Folder holds the shared lessons of a repository, a file for each, so that
// two people's additions never conflict.
const Folder = ".rlhf/team"

const (
	extension    = ".toml"
	maxFileBytes = 64 << 10
	heading      = "# A lesson for coding agents. It does nothing for you until you run `rlhf team accept`.\n"
)

// Write puts a lesson in a checkout's folder, and returns the file's path.
func Write(checkout string, shared Shared) (string, error) {
	if err := shared.Guard.Skipped(); err != nil {
		return "", fmt.Errorf("this version cannot read a check of lesson %s (%w); update rlhf to share it", shared.ID, err)
	}
	body, err := toml.Marshal(shared)
	if err != nil {
		return "", err
	}
	if len(heading)+len(body) > maxFileBytes {
		return "", fmt.Errorf("lesson %s is over the limit of %d KiB for a shared file; give it fewer cues or examples", shared.ID, maxFileBytes>>10)
	}
	// A root keeps a link that came with the repository from leading elsewhere.
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return "", err
	}
	defer root.Close()
	name := fileOf(checkout, shared.ID)
	if err := root.MkdirAll(filepath.FromSlash(Folder), 0o755); err != nil {
		return "", err
	}
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return filepath.Join(checkout, name), root.WriteFile(name, append([]byte(heading), body...), 0o644)
}

// Remove deletes a lesson's file, and returns its path.
func Remove(checkout, id string) (string, error) {
	path := filepath.Join(checkout, fileOf(checkout, id))
	return path, os.Remove(path)
}

// fileOf finds a lesson's file even if somebody has renamed it.
func fileOf(checkout, id string) string {
	for _, file := range list(checkout) {
		if shared, err := readFile(filepath.Join(checkout, Folder, file.Name())); err == nil && shared.ID == id {
			return filepath.Join(Folder, file.Name())
		}
	}
	return filepath.Join(Folder, id+extension)
}

func list(checkout string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(filepath.Join(checkout, Folder)) // no folder has no lessons
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(entry.Name()), extension) {
			files = append(files, info)
		}
	}
	return files
}

// Stamp changes when any file of the folder does. It is empty if there is none.
func Stamp(checkout string) string {
	var stamp []byte
	for _, file := range list(checkout) {
		stamp = fmt.Appendln(stamp, file.Name(), file.Size(), file.ModTime().UnixNano())
	}
	if stamp == nil {
		return ""
	}
	return Shared{Text: string(stamp)}.Digest()
}

// Fault is a file that cannot be used. ID is that of its lesson, as far as that can be told.
type Fault struct {
	ID string
	error
}

// Read returns the folder's lessons. A bad file costs only itself, and is among the faults.
func Read(checkout string) (lessons []Shared, faults []Fault) {
	var names []string
	for _, file := range list(checkout) {
		names = append(names, file.Name())
	}
	return readAll(names, func(name string) (Shared, error) { return readFile(filepath.Join(checkout, Folder, name)) })
}

// Parse is Read for files that are not on the disk, given by name.
func Parse(files map[string]string) (lessons []Shared, faults []Fault) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !strings.EqualFold(filepath.Ext(name), extension) })
	return readAll(names, func(name string) (Shared, error) { return parse(name, strings.NewReader(files[name])) })
}

func readAll(names []string, read func(name string) (Shared, error)) (lessons []Shared, faults []Fault) {
	seen := map[string]string{}
	for _, name := range names {
		shared, err := read(name)
		if other := seen[shared.ID]; err == nil && other != "" {
			err = fmt.Errorf("%s has the id %s too; give one of them another", other, shared.ID)
		}
		if err != nil {
			faults = append(faults, Fault{shared.ID, fmt.Errorf("%s/%s: %w", Folder, words.OneLine(name), err)})
			continue
		}
		seen[shared.ID], lessons = name, append(lessons, shared)
	}
	return lessons, faults
}

func readFile(path string) (Shared, error) {
	file, err := os.Open(path)
	if err != nil {
		return named(filepath.Base(path)), err
	}
	defer file.Close()
	return parse(filepath.Base(path), file)
}

func named(name string) Shared {
	return Shared{ID: strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))}
}

func parse(name string, file io.Reader) (Shared, error) {
	shared := named(name)
	text, err := io.ReadAll(io.LimitReader(words.Decode(file), maxFileBytes+1))
	if err != nil || len(text) > maxFileBytes {
		return shared, errors.Join(err, fmt.Errorf("it cannot be read, or is over the limit of %d KiB", maxFileBytes>>10))
	}
	// The id's own line still names the lesson of a file that does not parse.
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("id")) && toml.Unmarshal(line, &shared) == nil {
			break
		}
	}
	// A misspelt key would silently weaken a guard.
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&shared)
	var unknown *toml.StrictMissingError
	var invalid *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		return shared, fmt.Errorf("unknown key %q; correct it, or upgrade rlhf", strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &invalid):
		line, _ := invalid.Position()
		return shared, fmt.Errorf("line %d: %w", line, err)
	case err != nil:
		return shared, err
	}
	return shared.Checked()
}
