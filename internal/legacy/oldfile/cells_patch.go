package oldfile

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// PatchCells brings a cell file that RenderCells wrote up to date with some
// changed lessons, without writing the others again. An outdated line becomes
// white space beside its neighbour, which every JSON reader skips.
func PatchCells(path string, changed []lesson.Lesson, now time.Time) error {
	outdated := map[string]bool{}
	for _, l := range changed {
		outdated[l.ID] = true
	}
	if len(changed) == 0 {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(blankCells(file, outdated), file.Close()); err != nil {
		return err
	}
	return AddCells(path, changed, now)
}

// AddCells is PatchCells for lessons that the file has never held, and need not read it.
func AddCells(path string, added []lesson.Lesson, now time.Time) error {
	active := slices.DeleteFunc(slices.Clone(added), func(l lesson.Lesson) bool { return l.Status != lesson.Active })
	lines, err := RenderCells(active, nil, now)
	if err != nil || len(lines) == 0 {
		return err
	}
	return jsonl.Note(path, lines)
}

func blankCells(file *os.File, ids map[string]bool) error {
	var anyKept bool
	for line, err := range jsonl.Lines(file) {
		if err != nil {
			return err
		}
		rest, ours := bytes.CutPrefix(bytes.TrimLeft(line.Bytes, " "), []byte(`{"rlhf":"`))
		if id, _, _ := bytes.Cut(rest, []byte(`"`)); !ours || !ids[string(id)] {
			anyKept = true
			continue
		}
		// The newline that goes is the one before the line, or else its own.
		start := line.Start
		if anyKept {
			start--
		}
		if _, err := file.WriteAt(bytes.Repeat([]byte(" "), int(line.End-line.Start)), start); err != nil {
			return err
		}
	}
	if !anyKept {
		return file.Truncate(0)
	}
	return nil
}
