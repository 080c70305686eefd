package gemini

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/host"
)

// Transcripts leaves out those of subagents and of rlhf, in which nobody types.
func (h Host) Transcripts() ([]string, error) {
	paths, err := host.FindTranscripts(h.Setup())
	return slices.DeleteFunc(paths, isOwnChat), err
}

// Dirs yields the project that the first line names: a session never moves.
func (h Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := bufio.NewReaderSize(transcript, headBytes)
		if head, ok := documentHead(text); ok {
			yield(h.projectDir(entry{head, header}))
			return
		}
		for e := range entries(text) {
			if e.kind == header {
				yield(h.projectDir(e))
			}
			return
		}
	}
}

// projectDir looks in projects.json for the folder of which a header holds
// only the hash, then at the working directory and above: older versions kept
// no list. Failing that it names one that does not exist, so that the
// session counts as that of a project that is gone.
func (h Host) projectDir(head entry) string {
	hash := head.Get("projectHash").Str
	// Without these two, no project is known.
	folder, _ := host.UserFolder(h.Setup())
	listed, _ := os.ReadFile(filepath.Join(folder, "projects.json"))
	registry, _ := host.Object(listed)
	for _, dir := range slices.AppendSeq(workingDirs(), maps.Keys(registry.Get("projects").Map())) {
		if fmt.Sprintf("%x", sha256.Sum256([]byte(dir))) == hash {
			return dir
		}
	}
	return filepath.Join(folder, fmt.Sprintf("unlisted-project-%.8x", sha256.Sum256([]byte(hash))))
}

// workingDirs returns the working directory, with no links, and those above it.
func workingDirs() (dirs []string) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for ; err == nil && !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}
