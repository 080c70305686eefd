package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/jsonl"
	"rlhf/internal/project"
)

const foreignPrompt = "foreign-prompt"

// NoteForeignPrompt notes that the user wrote in another language than English.
func (s *Session) NoteForeignPrompt() {
	if !s.foreign {
		s.record(change{Kind: foreignPrompt})
	}
}

// LatestForeign says for each of the user's last sessions, in any project,
// whether NoteForeignPrompt was called.
func LatestForeign(limit int) (foreign []bool, _ error) {
	dir, err := project.UserPath(folder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(info.Name()) == ".jsonl" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[:min(len(files), limit)] {
		changes, err := jsonl.ReadValues[change](filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		foreign = append(foreign, slices.ContainsFunc(changes, func(c change) bool { return c.Kind == foreignPrompt }))
	}
	return foreign, nil
}
