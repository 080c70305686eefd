// Package model knows where search models live and how they arrive.
package model

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/disk"
	"rlhf/internal/embed"
	"rlhf/internal/project"
)

const (
	variable = "RLHF_MODEL"
	// chosenFile holds the name of the folder beside it that is in use.
	chosenFile = "chosen"
)

var (
	// ErrMissing means that there is no model, which is no fault.
	ErrMissing = errors.New("no search model")
	// ErrOff is the ErrMissing of a user who asked for no model.
	ErrOff = fmt.Errorf("%w, as %s is none", ErrMissing, variable)
)

// Error is a reason why the model cannot be used, with what to do about it.
type Error struct {
	Cause error
	Fix   string
}

func (e *Error) Error() string { return e.Cause.Error() + "; " + e.Fix }

func (e *Error) Unwrap() error { return e.Cause }

// Overridden reports whether RLHF_MODEL takes the place of the chosen model.
func Overridden() bool { return os.Getenv(variable) != "" }

// Dir returns the model's folder: RLHF_MODEL, or else the one last pulled.
func Dir() (string, error) {
	if dir := os.Getenv(variable); dir == "none" {
		return "", &Error{ErrOff, "unset it to search by meaning"}
	} else if dir != "" {
		return filepath.Abs(dir)
	}
	return chosenDir()
}

func modelsDir() (string, error) { return project.UserPath("models") }

func chosenDir() (string, error) {
	const fix = "run `rlhf model pull`"
	models, err := modelsDir()
	if err != nil {
		return "", &Error{ErrMissing, "set RLHF_HOME, and " + fix}
	}
	text, err := os.ReadFile(filepath.Join(models, chosenFile))
	if name := strings.TrimSpace(string(text)); filepath.IsLocal(name) {
		return filepath.Join(models, name), nil
	}
	if errors.Is(err, fs.ErrPermission) {
		return "", &Error{err, "make it readable"}
	}
	return "", &Error{ErrMissing, fix}
}

// Open maps the model. It is fit for hooks: it never prepares or downloads.
func Open() (*embed.Model, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	path, found := preparedForm(dir)
	if !found {
		return nil, missingFrom(dir)
	}
	m, err := embed.Open(path)
	if err != nil {
		return nil, &Error{err, repair(dir)}
	}
	return m, nil
}

// Check reads the whole model, and returns its name if it is sound.
func Check() (name string, err error) {
	m, err := Open()
	if err != nil {
		return "", err
	}
	defer m.Close()
	if err := m.Verify(); err != nil {
		dir, _ := Dir()
		return "", &Error{err, repair(dir)}
	}
	return m.Name(), nil
}

// preparedForm looks in the folder, and then where a read-only folder's goes.
func preparedForm(dir string) (path string, found bool) {
	if path = filepath.Join(dir, embed.PreparedFile); disk.Exists(path) {
		return path, true
	}
	path, err := preparedElsewhere(dir)
	return path, err == nil && disk.Exists(path)
}

func preparedElsewhere(dir string) (string, error) {
	models, err := modelsDir()
	return filepath.Join(models, "prepared", folderKey(dir), embed.PreparedFile), err
}

// folderKey is a file name that stands for an absolute path.
func folderKey(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%s-%x", filepath.Base(dir), sum[:6])
}

func missingFrom(dir string) error {
	cause := fmt.Errorf("%w in %s", ErrMissing, dir)
	switch {
	case !Overridden():
		return &Error{cause, repair(dir)}
	case disk.Exists(filepath.Join(dir, weightsFile)):
		return &Error{cause, "run `rlhf model path` to prepare the files there"}
	}
	return &Error{cause, "set " + variable + " to a model's folder, or unset it and run `rlhf model pull`"}
}

func repair(dir string) string {
	if !Overridden() {
		return "run `rlhf model pull " + ChosenSource() + "`"
	}
	path, _ := preparedForm(dir)
	return "delete " + path + " to have it prepared again, or unset " + variable + " and run `rlhf model pull`"
}
