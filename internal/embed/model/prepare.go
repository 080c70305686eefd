package model

import (
	"fmt"
	"os"
	"path/filepath"

	"rlhf/internal/disk"
	"rlhf/internal/embed"
)

// Ensure prepares a folder of hub files that RLHF_MODEL names, if that is still
// to do. It can take a second, so it is for commands and not for hooks.
func Ensure() error {
	dir, err := Dir()
	if err != nil || !Overridden() {
		return nil // Open reports what is missing.
	}
	if _, found := preparedForm(dir); found || !disk.Exists(filepath.Join(dir, weightsFile)) {
		return nil
	}
	if err := prepareFolder(dir); err != nil {
		return &Error{fmt.Errorf("prepare the model in %s: %w", dir, err), "correct that folder, or unset " + variable + " and run `rlhf model pull`"}
	}
	return nil
}

func prepareFolder(dir string) error {
	target := filepath.Join(dir, embed.PreparedFile)
	staging, err := stagingBeside(target)
	if err != nil {
		if target, err = preparedElsewhere(dir); err != nil {
			return err
		}
		if staging, err = stagingBeside(target); err != nil {
			return err
		}
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, embed.PreparedFile)
	if err := embed.Prepare(dir, nameOfFolder(dir), staged); err != nil {
		return err
	}
	return os.Rename(staged, target)
}

func stagingBeside(path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Dir(path), ".preparing-")
}

// soundAt reports whether dir holds a prepared form with no damage.
func soundAt(dir string) bool {
	m, err := embed.Open(filepath.Join(dir, embed.PreparedFile))
	if err != nil {
		return false
	}
	defer m.Close()
	return m.Verify() == nil
}
