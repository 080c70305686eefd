package legacy

import (
	"fmt"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/words"
)

// Faults names the legacy files of which some part cannot be read.
func (f Files) Faults() []string { return append(f.logFaults(), f.viewFaults()...) }

func (f Files) logFaults() []string { return unreadableLines(f.otherLogs()...) }

func (f Files) viewFaults() []string {
	faults := unreadableLines(f.mem.Own.Path(oldfile.CellsFile))
	paths, _ := f.foreignLessonPaths() // a folder that cannot be read fails the import
	for _, path := range paths {
		data, _ := oldfile.ReadFile(path) // what cannot be read does not parse
		if _, ok := oldfile.ParseLessonFile(data); !ok {
			faults = append(faults, path+" is not a JSON object")
		}
	}
	return faults
}

func unreadableLines(paths ...string) (faults []string) {
	for _, path := range paths {
		data, _ := oldfile.ReadFile(path) // a file that cannot be read fails the import
		if n := oldfile.Unreadable(data); n > 0 {
			faults = append(faults, fmt.Sprintf("%s has %s that cannot be read as JSON", path, words.Counted(n, "line")))
		}
	}
	return faults
}

func (f Files) warn(faults []string) {
	for _, fault := range faults {
		f.mem.Warn("%s, and gave no lesson there; it is left as it is, and is read again once you mend it", fault)
	}
}
