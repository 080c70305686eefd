package model

import (
	"fmt"
	"path/filepath"

	"rlhf/internal/disk"
)

// Repair prepares a damaged model again from the files beside it, and returns
// its folder, or "" if there was nothing to do. It downloads nothing.
func Repair() (string, error) {
	dir, missing := Dir()
	if _, fault := Check(); missing != nil || fault == nil || !disk.Exists(filepath.Join(dir, weightsFile)) {
		return "", nil
	}
	// Damaged weights would make a model that passes every later check.
	if m := readManifest(dir); (m.Name != "" || !Overridden()) && !m.Matches(dir) {
		return "", fmt.Errorf("the source files in %s are damaged too", dir)
	}
	if err := prepareFolder(dir); err != nil {
		return "", fmt.Errorf("prepare the model in %s: %w", dir, err)
	}
	return dir, nil
}
