// Package legacy imports what the old skills wrote, and keeps their files current as views.
package legacy

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// Files are the legacy skills' files in and around a project's store.
type Files struct {
	mem *memory.Memory
	// others are the logs outside the store that may be read.
	others       []string
	learnPending func(context.Context) error
}

// New returns the files of a memory. learnPending makes lessons of the feedback that waits.
func New(mem *memory.Memory, otherLogs []string, learnPending func(context.Context) error) Files {
	return Files{mem, otherLogs, learnPending}
}

// otherLogs lists the logs besides the store's own, the pending file first.
func (f Files) otherLogs() []string {
	return append([]string{f.mem.Own.Path(oldfile.PendingFile)}, f.others...)
}

// The index's keys for the state of the legacy files when they were last
// imported, and for what the views were last written from.
const (
	importedLogs   = "legacy logs"
	importedFiles  = "legacy files"
	writtenViews   = "legacy views"
	writtenSummary = "legacy summary"
)

func (f Files) viewStamp() string {
	return store.FileStamp(f.mem.Own.Path(oldfile.CellsFile), f.mem.Own.Path(oldfile.MarkdownFile), f.mem.Own.Path(oldfile.LessonsDir))
}

// LessonFiles lists the paths of the files in the lessons folder.
func (f Files) LessonFiles() ([]string, error) {
	dir := f.mem.Own.Path(oldfile.LessonsDir)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// foreignLessonPaths lists the lesson files that are not our views.
func (f Files) foreignLessonPaths() ([]string, error) {
	paths, err := f.LessonFiles()
	return slices.DeleteFunc(paths, func(path string) bool {
		return f.holds(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "lesson_"), ".json"))
	}), err
}

// foreignLessonFiles reads them. One that cannot be read costs only itself, and stays where it is.
func (f Files) foreignLessonFiles() ([]oldfile.LessonFile, error) {
	paths, err := f.foreignLessonPaths()
	var files []oldfile.LessonFile
	for _, path := range paths {
		data, _ := oldfile.ReadFile(path)
		if file, ok := oldfile.ParseLessonFile(data); ok && file.Lesson == "" {
			files = append(files, file)
		}
	}
	return files, err
}

// holds reports whether the store has a lesson with this id, in any status.
func (f Files) holds(id string) bool {
	_, err := f.mem.Own.Lesson(id)
	return err == nil
}

// readMarkdown reads the Markdown file, and the lesson files that tell its
// stock text from a person's.
func (f Files) readMarkdown() (markdown oldfile.Markdown, fromFiles []oldfile.Entry, err error) {
	files, err := f.foreignLessonFiles()
	if err != nil {
		return markdown, nil, err
	}
	stock := oldfile.NewStock(files)
	for _, file := range files {
		if entry := file.Entry(stock); entry.Text != "" {
			fromFiles = append(fromFiles, entry)
		}
	}
	data, err := oldfile.ReadFile(f.mem.Own.Path(oldfile.MarkdownFile))
	return oldfile.ParseMarkdown(data, stock), fromFiles, err
}
