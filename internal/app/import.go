package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/share"
	"rlhf/internal/store"
	"rlhf/internal/transfer"
)

// ImportOptions say how to import.
type ImportOptions struct {
	// DryRun imports into a copy of the store, which is then thrown away.
	DryRun bool
	// ByAgent brings no guard into force, and takes none out of it.
	ByAgent bool
}

// ImportBackup adds what a backup holds and the store does not.
func (a *App) ImportBackup(ctx context.Context, from io.ReaderAt, options ImportOptions) (transfer.Imported, error) {
	return a.importing(ctx, options, func(into *App, result *transfer.Imported) error {
		return transfer.Merge(ctx, into.Memory, from, transfer.Origin{ByAgent: options.ByAgent}, result)
	})
}

// ImportRules learns the rules of an instruction file.
func (a *App) ImportRules(ctx context.Context, markdown string, options ImportOptions) (transfer.Imported, error) {
	source := lesson.FromImport
	if options.ByAgent {
		source = lesson.FromAgent
	}
	return a.importing(ctx, options, func(into *App, result *transfer.Imported) error {
		return rulesfile.Learn(ctx, into.Memory, markdown, source, result)
	})
}

// ImportFolder takes in the store of another project, in any format. The
// folder is only read, and its guards are only proposed.
func (a *App) ImportFolder(ctx context.Context, dir string, options ImportOptions) (result transfer.Imported, err error) {
	sources := sourcesIn(dir)
	if len(sources) == 0 {
		return result, fmt.Errorf("%s holds no store; name a project that has %s, that folder itself, or a file", dir, share.StoreFolder)
	}
	err = a.withCopy(ctx, "", linkedTo(sources), func(foreign *App) (err error) {
		result, err = a.importing(ctx, options, func(into *App, result *transfer.Imported) error {
			return into.importCopy(ctx, foreign, options, result)
		})
		return err
	})
	return result, err
}

func (a *App) importCopy(ctx context.Context, foreign *App, options ImportOptions, result *transfer.Imported) error {
	if err := foreign.Legacy.ImportLogs(ctx); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(foreign.Project.Root, "backup.jsonl"))
	if err != nil {
		return err
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	if _, err := foreign.Exporter.Backup(out); errors.Join(err, out.Flush()) != nil {
		return errors.Join(err, out.Flush())
	}
	if err := transfer.Merge(ctx, a.Memory, file, transfer.Origin{Foreign: true, ByAgent: options.ByAgent}, result); err != nil {
		return err
	}
	return a.Legacy.ImportFrom(ctx, foreign.Legacy)
}

// importing runs work on the store or a copy, and counts what it added.
func (a *App) importing(ctx context.Context, options ImportOptions, work func(into *App, result *transfer.Imported) error) (result transfer.Imported, err error) {
	if options.DryRun {
		err = a.Rehearse(ctx, func(copied *App) (err error) {
			result, err = copied.importing(ctx, ImportOptions{ByAgent: options.ByAgent}, work)
			return err
		})
		return result, err
	}
	if err := a.Own.Sync(ctx); err != nil {
		return result, err
	}
	lessons, feedback, err := a.Own.Totals()
	if err == nil {
		err = work(a, &result)
	}
	if err == nil && a.Own.Exists() {
		a.MakeKnown()
		err = a.catchUpStore(ctx, a.Own, Thorough)
	}
	if err != nil {
		return result, err
	}
	result.Lessons, result.Feedback, err = a.Own.Totals()
	result.Lessons, result.Feedback = result.Lessons-lessons, result.Feedback-feedback
	return result, err
}

// sourcesIn finds a store's files in a project, or else in a memory folder.
func sourcesIn(dir string) []share.Source {
	inFolder := func(folder string) (sources []share.Source) {
		for _, name := range append([]string{store.ActivityLog, "format"}, share.LessonSources...) {
			sources = append(sources, share.Source{From: filepath.Join(folder, name), To: share.StoreFolder + "/" + name})
		}
		return sources
	}
	inProject := inFolder(filepath.Join(dir, share.StoreFolder))
	for _, name := range oldfile.OtherLogs {
		inProject = append(inProject, share.Source{From: filepath.Join(dir, name), To: name})
	}
	loneLog := []share.Source{{From: filepath.Join(dir, filepath.Base(store.FeedbackLog)), To: share.StoreFolder + "/" + store.FeedbackLog}}
	for _, sources := range [][]share.Source{inProject, inFolder(dir), loneLog} {
		if sources = slices.DeleteFunc(sources, func(each share.Source) bool { return store.FileStamp(each.From) == "" }); len(sources) > 0 {
			return sources
		}
	}
	return nil
}
