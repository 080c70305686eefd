package gemini

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
)

// Transcripts leaves out those of subagents and of rlhf, in which nobody types.
func (h Host) Transcripts() ([]string, error) {
	paths, err := host.FindTranscripts(h.Setup())
	return slices.DeleteFunc(paths, isOwnChat), err
}

// Dirs yields the project that the first line names: a session never moves.
func (h Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line, err := range jsonl.Lines(transcript) {
			if err == nil && len(bytes.TrimSpace(line.Bytes)) == 0 {
				continue
			}
			if e, err := parseEntry(line.Bytes); err == nil && e.kind == header {
				yield(h.projectDir(e))
			}
			return
		}
	}
}

// projectDir looks in projects.json for the folder of which a header holds
// only the hash. Failing that it names one that does not exist, so that the
// session counts as that of a project that is gone.
func (h Host) projectDir(head entry) string {
	hash := head.Get("projectHash").Str
	// Without these two, no project is known.
	folder, _ := host.UserFolder(h.Setup())
	listed, _ := os.ReadFile(filepath.Join(folder, "projects.json"))
	registry, _ := host.Object(listed)
	for dir := range registry.Get("projects").Map() {
		if fmt.Sprintf("%x", sha256.Sum256([]byte(dir))) == hash {
			return dir
		}
	}
	return filepath.Join(folder, fmt.Sprintf("unlisted-project-%.8x", sha256.Sum256([]byte(hash))))
}
