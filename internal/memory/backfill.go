package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"rlhf/internal/embed"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/store"
)

// ExportHost is the Host of feedback from a SpecStory history, where a message
// may bear only the time at which its session began.
const ExportHost = "specstory"

// Sift returns those of some past messages that are feedback, ready for
// Backfill. It judges as Capture does, and stores nothing.
func (s *Service) Sift(messages []lesson.Feedback) (found []lesson.Feedback) {
	vectors := make([][]float32, len(messages))
	if strings.HasSuffix(s.ModelName(), detectorModel) {
		asked := make([]string, len(messages))
		for i, heard := range messages {
			asked[i] = recall.Ask(heard.Text)
		}
		var all [][]float32
		all, s.encoder.err = s.encoder.model.EncodeAll(asked, embed.Query)
		copy(vectors, all)
	}
	for i, heard := range messages {
		heard.Turn = s.withProjectPaths(heard.Turn)
		if s.hear(&heard, vectors[i]) {
			heard = s.stamp(heard)
			heard.Text = strings.Clone(heard.Text) // it may be the start of a huge paste
			found = append(found, heard)
		}
	}
	return found
}

// Past is sifted feedback from a transcript.
type Past struct {
	lesson.Feedback
	// Sessions are all that hold the message, as resumed ones repeat it.
	Sessions []string
}

// Backfilled says what Backfill added.
type Backfilled struct {
	// Added counts the records that were new to the log.
	Added int
	// Created holds the ids of the new lessons.
	Created map[string]bool
	// Replaced counts the lessons that a later word overruled.
	Replaced int
}

// Backfill logs the feedback that the store has not heard yet, and learns from
// it oldest first.
func (s *Service) Backfill(ctx context.Context, past []Past) (Backfilled, error) {
	done := Backfilled{Created: map[string]bool{}}
	slices.SortStableFunc(past, func(a, b Past) int { return a.At.Compare(b.At) })
	fresh, err := s.unheard(past)
	if err != nil {
		return done, err
	}
	for from := 0; from < len(fresh); from += learnBatch {
		batch := fresh[from:min(len(fresh), from+learnBatch)]
		if err := s.learnPast(ctx, batch, &done); err != nil {
			return done, err
		}
		if s.progress("learning", from+len(batch), len(fresh)); from+len(batch) < len(fresh) {
			store.Yield()
		}
	}
	return done, nil
}

func (s *Service) learnPast(ctx context.Context, batch []Captured, done *Backfilled) error {
	var wordings []string
	for _, one := range batch {
		for _, draft := range one.Feedback.Drafts {
			wordings = append(wordings, clean(draft).Wording())
		}
	}
	s.encoder.prepare(slices.Compact(slices.Sorted(slices.Values(wordings))))
	if err := s.store.Update(ctx, func(tx *store.Tx) error { return appendUnknown(tx, batch) }); err != nil {
		return err
	}
	if err := s.store.Sync(ctx); err != nil {
		return err
	}
	learned, err := s.digest(ctx)
	for _, one := range batch {
		if !one.Known {
			done.Added++
		}
		for _, outcome := range learned[one.Feedback.ID] {
			if done.Replaced += len(outcome.Replaced); outcome.Action == Created || outcome.Action == Superseded {
				done.Created[outcome.Lesson.ID] = true
			}
		}
	}
	return err
}

// MostSaid returns the project's active lessons in the user's own words, the
// most often stated first.
func (s *Service) MostSaid() (said []lesson.Lesson, err error) {
	if !s.store.Readable() {
		return nil, nil
	}
	err = s.store.EachLesson(func(l lesson.Lesson) error {
		if l.Status == lesson.Active && l.Source == lesson.FromUser {
			said = append(said, l)
		}
		return nil
	})
	slices.SortStableFunc(said, func(a, b lesson.Lesson) int {
		return cmp.Or(cmp.Compare(b.Evidence, a.Evidence), b.LastSeen.Compare(a.LastSeen))
	})
	return said, err
}

// Rehearse takes the place of Refresh for a dry run: from here on the service
// works on a copy of the project's logs in scratch, and on no other store.
func (s *Service) Rehearse(ctx context.Context, scratch string) error {
	for _, name := range []string{store.Journal, store.FeedbackLog} {
		if err := copyLog(s.store.Path(name), filepath.Join(scratch, name)); err != nil {
			return fmt.Errorf("copy the store for a dry run: %w", err)
		}
	}
	s.user, s.team, s.options.StoreDir = nil, nil, scratch
	if err := s.openStore(scratch); err != nil {
		return err
	}
	return s.Refresh(ctx)
}

func copyLog(from, to string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), atomic.WriteFile(to, file), file.Close())
}
