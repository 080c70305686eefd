package memory

import (
	"bytes"
	"cmp"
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

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// errEditedMeanwhile keeps a view from replacing text that was not imported.
var errEditedMeanwhile = errors.New("another program keeps changing them")

// writeViews brings the legacy files up to date with the lessons.
func (s *Service) writeViews(ctx context.Context) (err error) {
	const attempts = 5
	for range attempts {
		if err = s.importLegacy(ctx); err == nil {
			err = s.updateViews(ctx)
		}
		if !errors.Is(err, errEditedMeanwhile) {
			break
		}
	}
	return err
}

func (s *Service) updateViews(ctx context.Context) error {
	if views, summary, err := s.staleViews(); err != nil || !views && !summary {
		return err
	}
	return s.store.Update(ctx, func(tx *store.Tx) error {
		views, summary, err := s.staleViews()
		if err == nil && views {
			err = s.writeLessonViews(tx)
		}
		if err == nil && summary {
			err = s.writeSummary(tx)
		}
		return err
	})
}

func (s *Service) staleViews() (views, summary bool, err error) {
	changed, changedErr := s.store.HasChanged()
	lastViews, viewsErr := s.store.Meta(writtenViews)
	lastSummary, err := s.store.Meta(writtenSummary)
	return changed || lastViews != s.viewState(), lastSummary != s.summaryState(), errors.Join(changedErr, viewsErr, err)
}

// viewState includes the day, because the cells show a salience that fades.
func (s *Service) viewState() string {
	if stamp := s.viewStamp(); stamp != "" {
		return stamp + s.Now().Format(time.DateOnly)
	}
	return ""
}

func (s *Service) summaryState() string {
	if log := fileStamp(s.store.Path(store.FeedbackLog)); log != "" {
		return fmt.Sprint(s.store.LogCounts(), fileStamp(s.store.Path(oldfile.SummaryFile)))
	}
	return ""
}

// patchFrom is the size of cell file from which writing it whole would delay
// the end of a turn.
const patchFrom = 256 << 10

func (s *Service) writeLessonViews(tx *store.Tx) error {
	imported, importedErr := tx.Meta(importedFiles)
	written, err := tx.Meta(writtenViews)
	if err := errors.Join(importedErr, err); err != nil {
		return err
	}
	if imported != s.viewStamp() {
		return errEditedMeanwhile
	}
	write := s.rewriteViews
	if info, err := os.Stat(s.store.Path(oldfile.CellsFile)); err == nil && info.Size() > patchFrom && strings.HasPrefix(written, imported) {
		write = s.patchViews
	}
	if err := write(imported); err != nil {
		return err
	}
	return errors.Join(s.writeLessonFiles(tx), tx.MarkUnchanged(), tx.SetMeta(importedFiles, s.viewStamp()), tx.SetMeta(writtenViews, s.viewState()))
}

// rewriteViews writes the cells and the Markdown whole, unless they no longer
// have the stamp that they were imported at.
func (s *Service) rewriteViews(imported string) error {
	// Each lesson is rendered as it is read: all of them at once take far more memory.
	var cells []byte
	now := s.Now()
	err := s.store.EachLesson(func(l lesson.Lesson) error {
		if l.Status != lesson.Active {
			return nil
		}
		line, err := oldfile.RenderCells([]lesson.Lesson{l}, nil, now)
		cells = append(cells, line...)
		return err
	})
	old, cellsErr := oldfile.ReadFile(s.store.Path(oldfile.CellsFile))
	kept, renderErr := oldfile.RenderCells(nil, oldfile.ParseCells(old, func(string) bool { return true }).Kept, now)
	cells = append(cells, kept...)
	markdown, _, markdownErr := s.readMarkdown()
	if err := errors.Join(err, cellsErr, renderErr, markdownErr); err != nil {
		return err
	}
	if imported != s.viewStamp() {
		return errEditedMeanwhile
	}
	return errors.Join(s.writeMarkdown(markdown), replaceFile(s.store.Path(oldfile.CellsFile), cells))
}

// patchViews is for files that are as we last wrote them.
func (s *Service) patchViews(string) error {
	var changed []lesson.Lesson
	changedErr := s.store.EachChanged(func(l lesson.Lesson) error { changed = append(changed, l); return nil })
	data, err := oldfile.ReadFile(s.store.Path(oldfile.MarkdownFile))
	if err := errors.Join(changedErr, err); err != nil {
		return err
	}
	return errors.Join(
		s.writeMarkdown(oldfile.ParseMarkdown(data, oldfile.NewStock(nil))),
		oldfile.PatchCells(s.store.Path(oldfile.CellsFile), changed, s.Now()),
	)
}

func (s *Service) writeMarkdown(markdown oldfile.Markdown) error {
	shown, err := s.store.MostSalient("", oldfile.MarkdownLimit)
	if err != nil {
		return err
	}
	now := s.Now()
	slices.SortStableFunc(shown, func(a, b lesson.Lesson) int { return cmp.Compare(b.Salience(now), a.Salience(now)) })
	return replaceFile(s.store.Path(oldfile.MarkdownFile), markdown.Render(shown[:min(len(shown), oldfile.MarkdownLimit)], s.store.ActiveLessons()))
}

func (s *Service) writeLessonFiles(tx *store.Tx) error {
	dir, each := s.store.Path(oldfile.LessonsDir), tx.EachChanged
	if fileStamp(dir) == "" {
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
		return filepath.Base(id) == id && fileStamp(filepath.Join(dir, "lesson_"+id+".json")) != ""
	})
}

func (s *Service) writeSummary(tx *store.Tx) error {
	stats, statsErr := s.FeedbackStats()
	latest, err := tx.LatestFeedback(2 * oldfile.RecentPatterns)
	if err := errors.Join(statsErr, err); err != nil {
		return err
	}
	summary := oldfile.NewSummary(latest, s.Now())
	summary.Total, summary.Positive, summary.Negative = stats.Positive+stats.Negative, stats.Positive, stats.Negative
	for name, counts := range stats.ByDomain {
		summary.ByDomain[name] = oldfile.Tally{Positive: counts.Positive, Negative: counts.Negative}
	}
	for name, counts := range stats.ByActivity {
		summary.ByAction[name] = oldfile.Tally{Positive: counts.Positive, Negative: counts.Negative}
	}
	data, err := summary.Render()
	if err == nil {
		err = replaceFile(s.store.Path(oldfile.SummaryFile), data)
	}
	return errors.Join(err, tx.SetMeta(writtenSummary, s.summaryState()))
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
