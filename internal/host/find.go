package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// FindTranscripts lists the files in a host's HistoryFolder that are transcripts.
// Of one that is there in two forms, such as .jsonl and .jsonl.zst, it lists the .jsonl.
func FindTranscripts(setup Setup) (paths []string, err error) {
	folder, err := HistoryFolder(setup)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, pattern := range setup.Transcripts {
		// Glob would pass over a folder that cannot be read without a word.
		top, _, _ := strings.Cut(pattern, "/")
		if _, err := os.ReadDir(filepath.Join(folder, top)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("list the transcripts: %w", err)
		}
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are valid
		for _, name := range names {
			stem := name
			if at := strings.LastIndex(name, ".json"); at >= 0 {
				stem = name[:at]
			}
			if !listed[stem] {
				listed[stem], paths = true, append(paths, filepath.Join(folder, name))
			}
		}
	}
	return paths, nil
}
