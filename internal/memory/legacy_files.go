package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/legacy/oldfile"
)

// The index's keys for the state of the legacy files when they were last
// imported, and for what the views were last written from.
const (
	importedLogs   = "legacy logs"
	importedFiles  = "legacy files"
	writtenViews   = "legacy views"
	writtenSummary = "legacy summary"
)

// fileStamp changes when any of the files does. It is empty if none exists.
func fileStamp(paths ...string) string {
	var stamp []byte
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Appendf(stamp, "%d:%d:%d ", i, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}

func (s *Service) viewStamp() string {
	return fileStamp(s.store.Path(oldfile.CellsFile), s.store.Path(oldfile.MarkdownFile), s.store.Path(oldfile.LessonsDir))
}

// otherLogs lists the logs besides the store's own, the pending file first.
func (s *Service) otherLogs() []string {
	paths := []string{s.store.Path(oldfile.PendingFile)}
	if s.options.StoreDir == "" {
		for _, name := range oldfile.OtherLogs {
			if !s.trust.tracked.Has(name) {
				paths = append(paths, filepath.Join(s.Project.Root, filepath.FromSlash(name)))
			}
		}
	}
	return paths
}

// LessonFiles lists the paths of the files in the lessons folder.
func (s *Service) LessonFiles() ([]string, error) {
	dir := s.store.Path(oldfile.LessonsDir)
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

// foreignLessonFiles reads the lesson files that are not our views. One that
// cannot be read costs only itself, and stays where it is.
func (s *Service) foreignLessonFiles() ([]oldfile.LessonFile, error) {
	paths, err := s.LessonFiles()
	var files []oldfile.LessonFile
	for _, path := range paths {
		if s.holds(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "lesson_"), ".json")) {
			continue
		}
		data, _ := oldfile.ReadFile(path)
		if file, ok := oldfile.ParseLessonFile(data); ok && file.Lesson == "" {
			files = append(files, file)
		}
	}
	return files, err
}

// holds reports whether the store has a lesson with this id, in any status.
func (s *Service) holds(id string) bool {
	_, err := s.store.Lesson(id)
	return err == nil
}

// readMarkdown reads the Markdown file, and the lesson files that tell its
// stock text from a person's.
func (s *Service) readMarkdown() (markdown oldfile.Markdown, fromFiles []oldfile.Entry, err error) {
	files, err := s.foreignLessonFiles()
	if err != nil {
		return markdown, nil, err
	}
	stock := oldfile.NewStock(files)
	for _, file := range files {
		if entry := file.Entry(stock); entry.Text != "" {
			fromFiles = append(fromFiles, entry)
		}
	}
	data, err := oldfile.ReadFile(s.store.Path(oldfile.MarkdownFile))
	return oldfile.ParseMarkdown(data, stock), fromFiles, err
}
