package legacy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/natefinch/atomic"

	"rlhf/internal/disk"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// errEditedMeanwhile keeps a view from replacing text that was not imported.
var errEditedMeanwhile = errors.New("another program keeps changing them")

// WriteViews brings the legacy files up to date with the lessons.
func (f Files) WriteViews(ctx context.Context) (err error) {
	const attempts = 5
	for range attempts {
		if err = f.Import(ctx); err == nil {
			err = f.updateViews(ctx)
		}
		if !errors.Is(err, errEditedMeanwhile) {
			break
		}
	}
	return err
}

func (f Files) updateViews(ctx context.Context) error {
	if views, summary, err := f.staleViews(); err != nil || !views && !summary {
		return err
	}
	return f.mem.Own.Update(ctx, func(tx *store.Tx) error {
		views, summary, err := f.staleViews()
		if err == nil && views {
			err = f.writeLessonViews(tx)
		}
		if err == nil && summary {
			err = f.writeSummary(tx)
		}
		return err
	})
}

func (f Files) staleViews() (views, summary bool, err error) {
	changed, changedErr := f.mem.Own.HasChanged()
	lastViews, viewsErr := f.mem.Own.Meta(writtenViews)
	lastSummary, err := f.mem.Own.Meta(writtenSummary)
	return changed || lastViews != f.viewState(), lastSummary != f.summaryState(), errors.Join(changedErr, viewsErr, err)
}

// viewState includes the day, because the cells show a salience that fades.
func (f Files) viewState() string {
	if stamp := f.viewStamp(); stamp != "" {
		return stamp + f.mem.Now().Format(time.DateOnly)
	}
	return ""
}

func (f Files) summaryState() string {
	if log := store.FileStamp(f.mem.Own.Path(store.FeedbackLog)); log != "" {
		return fmt.Sprint(f.mem.Own.LogCounts(), store.FileStamp(f.mem.Own.Path(oldfile.SummaryFile)))
	}
	return ""
}

// patchFrom is the size of cell file from which writing it whole would delay
// the end of a turn.
const patchFrom = 256 << 10

func (f Files) writeLessonViews(tx *store.Tx) error {
	imported, importedErr := tx.Meta(importedFiles)
	written, err := tx.Meta(writtenViews)
	if err := errors.Join(importedErr, err); err != nil {
		return err
	}
	if imported != f.viewStamp() {
		return errEditedMeanwhile
	}
	write := f.rewriteViews
	if info, err := os.Stat(f.mem.Own.Path(oldfile.CellsFile)); err == nil && info.Size() > patchFrom && strings.HasPrefix(written, imported) {
		write = f.patchViews
	}
	if err := write(imported); err != nil {
		return err
	}
	return errors.Join(f.writeLessonFiles(tx), tx.MarkUnchanged(), tx.SetMeta(importedFiles, f.viewStamp()), tx.SetMeta(writtenViews, f.viewState()))
}

// rewriteViews writes the cells and the Markdown whole, unless they no longer
// have the stamp that they were imported at.
func (f Files) rewriteViews(imported string) error {
	// Each lesson is rendered as it is read: all of them at once take far more memory.
	var cells []byte
	now := f.mem.Now()
	err := f.mem.Own.EachLesson(func(l lesson.Lesson) error {
		if l.Status != lesson.Active {
			return nil
		}
		line, err := oldfile.RenderCells([]lesson.Lesson{l}, nil, now)
		cells = append(cells, line...)
		return err
	})
	old, cellsErr := oldfile.ReadFile(f.mem.Own.Path(oldfile.CellsFile))
	kept, renderErr := oldfile.RenderCells(nil, oldfile.ParseCells(old, func(string) bool { return true }).Kept, now)
	cells = append(cells, kept...)
	markdown, _, markdownErr := f.readMarkdown()
	if err := errors.Join(err, cellsErr, renderErr, markdownErr); err != nil {
		return err
	}
	if imported != f.viewStamp() {
		return errEditedMeanwhile
	}
	return errors.Join(f.writeMarkdown(markdown, nil), replaceFile(f.mem.Own.Path(oldfile.CellsFile), cells))
}

// patchViews is for files that are as we last wrote them.
func (f Files) patchViews(imported string) error {
	var changed []lesson.Lesson
	changedErr := f.mem.Own.EachChanged(func(l lesson.Lesson) error { changed = append(changed, l); return nil })
	revised, revisedErr := f.mem.Own.HasRevised()
	data, err := oldfile.ReadFile(f.mem.Own.Path(oldfile.MarkdownFile))
	if err := errors.Join(changedErr, revisedErr, err); err != nil {
		return err
	}
	if imported != f.viewStamp() {
		return errEditedMeanwhile
	}
	patch := oldfile.AddCells
	if revised {
		patch = oldfile.PatchCells
	}
	return errors.Join(f.writeMarkdown(oldfile.ParseOwnMarkdown(data)), patch(f.mem.Own.Path(oldfile.CellsFile), changed, f.mem.Now()))
}

// writeMarkdown reads only the lessons that have changed, or that were not shown before.
func (f Files) writeMarkdown(markdown oldfile.Markdown, before map[string]oldfile.Shown) error {
	ranked, err := f.mem.Own.BySalience(oldfile.MarkdownLimit, f.mem.Now())
	if err != nil {
		return err
	}
	shown := make([]oldfile.Shown, len(ranked))
	for i, r := range ranked {
		var known bool
		if shown[i], known = before[r.ID]; !known || r.Changed {
			l, err := f.mem.Own.Lesson(r.ID)
			if err != nil {
				return err
			}
			shown[i] = oldfile.Show(l)
		}
	}
	return replaceFile(f.mem.Own.Path(oldfile.MarkdownFile), markdown.Render(shown, f.mem.Own.ActiveLessons()))
}

func (f Files) writeLessonFiles(tx *store.Tx) error {
	dir, each := f.mem.Own.Path(oldfile.LessonsDir), tx.EachChanged
	if !disk.Exists(dir) {
		each = tx.EachLesson
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	return each(func(l lesson.Lesson) error {
		file := oldfile.NewLessonFile(l)
		if !filepath.IsLocal(l.ID) {
			return nil
		}
		path := filepath.Join(dir, file.Name())
		if l.Status != lesson.Active || !oldfile.HasLessonFile(l) || hasLegacyFile(dir, l) {
			if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		}
		data, err := file.Render()
		if err != nil {
			return err
		}
		// These files hold nothing of their own, and there may be thousands:
		// none is worth a wait for the disk.
		return os.WriteFile(path, data, 0o600)
	})
}

func hasLegacyFile(dir string, l lesson.Lesson) bool {
	return l.Source == lesson.FromImport && slices.ContainsFunc(l.Feedback, func(id string) bool {
		return filepath.Base(id) == id && disk.Exists(filepath.Join(dir, "lesson_"+id+".json"))
	})
}

func (f Files) writeSummary(tx *store.Tx) error {
	stats, statsErr := f.mem.Own.FeedbackStats()
	latest, err := tx.LatestFeedback(2 * oldfile.RecentPatterns)
	if err := errors.Join(statsErr, err); err != nil {
		return err
	}
	summary := oldfile.NewSummary(latest, f.mem.Now())
	summary.Total, summary.Positive, summary.Negative = stats.Positive+stats.Negative, stats.Positive, stats.Negative
	for name, counts := range stats.ByDomain {
		summary.ByDomain[name] = oldfile.Tally{Positive: counts.Positive, Negative: counts.Negative}
	}
	for name, counts := range stats.ByActivity {
		summary.ByAction[name] = oldfile.Tally{Positive: counts.Positive, Negative: counts.Negative}
	}
	data, err := summary.Render()
	if err == nil {
		err = replaceFile(f.mem.Own.Path(oldfile.SummaryFile), data)
	}
	return errors.Join(err, tx.SetMeta(writtenSummary, f.summaryState()))
}

// replaceFile writes atomically, through a link if the path is one.
func replaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, data) {
		return nil
	}
	// Text in an unknown encoding does not survive being read and written.
	if !utf8.Valid(old) {
		if err := os.WriteFile(path+".orig", old, 0o600); err != nil {
			return err
		}
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// Expire has the next WriteViews write a large cell file whole. In between it
// is only patched, and its saliences age.
func (f Files) Expire(ctx context.Context) error {
	return f.mem.Own.Update(ctx, func(tx *store.Tx) error { return tx.SetMeta(writtenViews, "") })
}
