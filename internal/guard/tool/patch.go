package tool

import (
	"strings"

	"rlhf/internal/lesson"
)

// ParsePatch returns what a patch in Codex's format (*** Begin Patch) does to
// files. Lines that it does not understand are skipped.
func ParsePatch(text string) []File {
	var files []File
	var added, removed strings.Builder
	finish := func() {
		if last := len(files) - 1; last >= 0 {
			files[last].Added, files[last].Removed = added.String(), removed.String()
		}
		added.Reset()
		removed.Reset()
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		switch header, path := patchHeader(line); {
		case header == "Add File", header == "Update File":
			finish()
			files = append(files, File{Path: path, Access: lesson.Modify, Whole: header == "Add File"})
		case header == "Delete File":
			finish()
			files = append(files, File{Path: path, Access: lesson.Delete})
		case header == "Move to" && len(files) > 0:
			files[len(files)-1].Access = lesson.Delete
			files = append(files, File{Path: path, Access: lesson.Modify})
		case strings.HasPrefix(line, "+"):
			added.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, "-"):
			removed.WriteString(line[1:] + "\n")
		}
	}
	finish()
	return files
}

func patchHeader(line string) (header, path string) {
	rest, marked := strings.CutPrefix(line, "*** ")
	header, path, _ = strings.Cut(rest, ":")
	if path = strings.TrimSpace(path); !marked || path == "" {
		return "", ""
	}
	return header, path
}
