package cursor

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"rlhf/internal/host"
)

// projectOf finds the folder that a transcript belongs to. Cursor files it
// under that folder's slug, and its CLI leaves the true path there too. Failing
// both it names a folder that does not exist, so that the session counts as
// that of a project that is gone.
func projectOf(transcript string) string {
	transcript, _ = filepath.Abs(transcript)
	folder, _, filed := strings.Cut(filepath.ToSlash(transcript), "/agent-transcripts/")
	unknown := "unknown Cursor project " + filepath.Base(folder)
	if !filed {
		return unknown
	}
	marker, _ := os.ReadFile(filepath.Join(folder, ".workspace-trusted")) // the editor writes none
	trusted, _ := host.Object(marker)
	if dir := trusted.Get("workspacePath").Str; dir != "" {
		return localPath(dir)
	}
	top, name := "/", filepath.Base(folder)
	if drive, rest, found := strings.Cut(name, "-"); found && runtime.GOOS == "windows" {
		top, name = localPath(drive+":/"), rest
	}
	candidates := foldersWithSlug(top, slug(name))
	if len(candidates) == 1 {
		return candidates[0]
	}
	if dir := candidates.workedIn(transcript); dir != "" {
		return dir
	}
	return unknown
}

// slug has a hyphen for each run of anything but ASCII letters and digits.
func slug(path string) string {
	return strings.Join(strings.FieldsFunc(path, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}), "-")
}

// foldersWithSlug returns every folder below dir whose path from there has this slug.
func foldersWithSlug(dir, wanted string) (found workspace) {
	if wanted == "" {
		found = workspace{dir}
	}
	entries, _ := os.ReadDir(dir) // a file, or a folder that cannot be read, holds none
	for _, entry := range entries {
		name := slug(entry.Name())
		rest, matches := strings.CutPrefix(wanted+"-", name+"-")
		switch path := filepath.Join(dir, entry.Name()); {
		case name == "" && entry.IsDir():
			found = append(found, foldersWithSlug(path, wanted)...)
		case name != "" && matches && isFolder(path):
			found = append(found, foldersWithSlug(path, strings.TrimSuffix(rest, "-"))...)
		}
	}
	return found
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// workedIn returns the outermost of the folders in which a transcript's calls touched a file, or "".
func (w workspace) workedIn(transcript string) (dir string) {
	if len(w) == 0 {
		return ""
	}
	eachEntry(transcript, func(e entry) bool {
		for _, call := range e.calls("") {
			if holder := w.holding(host.ActionOf(call).Path); holder != "" && (dir == "" || len(holder) < len(dir)) {
				dir = holder
			}
		}
		return true
	})
	return dir
}
