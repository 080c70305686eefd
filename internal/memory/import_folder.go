package memory

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/store"
)

// ImportFolder takes in the store of another project, in any format. The
// folder is only read, and its guards are only proposed.
func (s *Service) ImportFolder(ctx context.Context, dir string, options ImportOptions) (Imported, error) {
	sources := sourcesIn(dir)
	if len(sources) == 0 {
		return Imported{}, fmt.Errorf("%s holds no store; name a project that has %s, that folder itself, or a file", dir, storeChannel)
	}
	var result Imported
	err := s.withCopy(ctx, sources, func(foreign *Service) (err error) {
		result, err = s.importing(ctx, options, func(into *Service, result *Imported) error {
			if err := into.importLogsOf(ctx, foreign, options, result); err != nil {
				return err
			}
			return into.importFilesOf(ctx, foreign)
		})
		return err
	})
	return result, err
}

// sourcesIn finds a store's files in a project, or else in a memory folder.
func sourcesIn(dir string) []source {
	inFolder := func(folder string) (sources []source) {
		for _, name := range append([]string{store.ActivityLog, "format"}, lessonSources...) {
			sources = append(sources, source{filepath.Join(folder, name), storeChannel + "/" + name})
		}
		return sources
	}
	inProject := inFolder(filepath.Join(dir, storeChannel))
	for _, name := range oldfile.OtherLogs {
		inProject = append(inProject, source{filepath.Join(dir, name), name})
	}
	loneLog := []source{{filepath.Join(dir, filepath.Base(store.FeedbackLog)), storeChannel + "/" + store.FeedbackLog}}
	for _, sources := range [][]source{inProject, inFolder(dir), loneLog} {
		if sources = slices.DeleteFunc(sources, func(each source) bool { return fileStamp(each.from) == "" }); len(sources) > 0 {
			return sources
		}
	}
	return nil
}

func (s *Service) inProject(name string) string { return filepath.Join(s.Project.Root, name) }

// copyLinked is copyRegular, except that it follows a link at the top.
func copyLinked(from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return copyRegular(from, to)
}

func (s *Service) importLogsOf(ctx context.Context, foreign *Service, options ImportOptions, result *Imported) error {
	if err := foreign.importLogs(ctx); err != nil {
		return err
	}
	file, err := os.Create(foreign.inProject("backup.jsonl"))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	out := bufio.NewWriter(file)
	if _, err := foreign.Backup(out); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return merge{Service: s, from: file, result: result, propose: true, byAgent: options.ByAgent}.run(ctx)
}

// importFilesOf keeps the order of importFiles, and for its reasons.
func (s *Service) importFilesOf(ctx context.Context, foreign *Service) error {
	data, err := oldfile.ReadFile(foreign.store.Path(oldfile.CellsFile))
	if err != nil {
		return err
	}
	markdown, fromFiles, err := foreign.readMarkdown()
	if err != nil {
		return err
	}
	if err := s.importEntries(ctx, withoutSeeded(oldfile.ParseCells(data, foreign.holds).Entries, markdown.Entries)); err != nil {
		return err
	}
	if _, err := s.digest(ctx); err != nil {
		return err
	}
	return s.importEntries(ctx, append(fromFiles, withoutCopies(markdown.Entries, fromFiles)...))
}
