package meaning

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"slices"

	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall/lens"
	"rlhf/internal/store"
)

// The index's keys for the model that made the vectors, the size of the
// lessons' vector files, and the last feedback row that has a vector.
const (
	vectorModel    = "vector model"
	vectorBytes    = "vector bytes"
	feedbackVector = "feedback vectors"
)

var errOtherModel = errors.New("the model has changed, so search is by keyword until `rlhf index` is run in this project")

// files are one store's vectors.
type files struct {
	lessons *vectors.File
	samples Samples
}

func (f *files) size() int64 {
	return f.lessons.Size() + f.samples.centres.Size() + f.samples.each.Size()
}

// Lessons returns the plain vectors of the lessons' wording, or nil if there is
// no model or the index is still another's.
func (e *Encoder) Lessons(s *memory.Store) *vectors.File {
	if f := e.open(s); f != nil {
		return f.lessons
	}
	return nil
}

// Samples is nil when Lessons is.
func (e *Encoder) Samples(s *memory.Store) *Samples {
	if f := e.open(s); f != nil {
		return &f.samples
	}
	return nil
}

func (e *Encoder) open(s *memory.Store) *files {
	if e.usable() == nil {
		return nil
	}
	if e.files[s.Store] == nil {
		if id, err := s.Meta(vectorModel); err == nil && (id == "" || id == e.model.ID()) {
			named := func(name string) *vectors.File { return vectors.Open(e.vectorPath(s.Store, name)) }
			e.files[s.Store] = &files{named("lessons"), Samples{lens.For(e.model.Name()), named("centres"), named("samples")}}
		}
	}
	return e.files[s.Store]
}

// Release closes a store's vectors, before its index is removed.
func (e *Encoder) Release(s *store.Store) error {
	f := e.files[s]
	if delete(e.files, s); f == nil {
		return nil
	}
	return errors.Join(f.lessons.Close(), f.samples.close())
}

func (e *Encoder) serves(s *memory.Store) bool {
	return s.Exists() && s.Readable() && s.ActiveLessons() > 0 && e.usable() != nil
}

// Fill gives every lesson its vector.
func (e *Encoder) Fill(ctx context.Context, s *memory.Store) error {
	if !e.serves(s) {
		return nil
	}
	if err := e.dropUnusableVectors(ctx, s); err != nil {
		return err
	}
	waiting, err := s.CountUnembedded(-1)
	for done := 0; err == nil && done < waiting && e.Lessons(s) != nil; done += memory.BatchSize {
		err = e.embedBatch(ctx, s, memory.BatchSize)
		s.Progress("embedding", min(waiting, done+memory.BatchSize), waiting)
	}
	return err
}

// Few is how many missing vectors FillFew makes up for.
const Few = 16

// FillFew is Fill for a caller with little time. It does nothing if more than
// backlog are missing, and leaves a change of model to Fill.
func (e *Encoder) FillFew(ctx context.Context, s *memory.Store, backlog int) error {
	if !e.serves(s) {
		return nil
	}
	if e.Lessons(s) == nil {
		return errOtherModel
	}
	if err := e.dropUnusableVectors(ctx, s); err != nil {
		return err
	}
	if waiting, err := s.CountUnembedded(Few + 1); err != nil || waiting == 0 || waiting > backlog {
		return err
	}
	return e.embedBatch(ctx, s, Few)
}

// dropUnusableVectors starts again after a change of model, or if the files are
// shorter than they were left.
func (e *Encoder) dropUnusableVectors(ctx context.Context, s *memory.Store) error {
	f := e.open(s)
	recorded, err := s.Meta(vectorBytes)
	if size, _ := strconv.ParseInt(recorded, 10, 64); err != nil || f != nil && f.size() >= size {
		return err
	}
	return s.Update(ctx, func(tx *store.Tx) error {
		entries, _ := os.ReadDir(s.Path(store.IndexDir))
		for _, file := range entries {
			if name := file.Name(); filepath.Ext(name) == ".vectors" && !strings.Contains(name, e.model.ID()) {
				_ = os.Remove(s.Path(store.IndexDir + "/" + name)) // it only takes room
			}
		}
		return errors.Join(e.Release(s.Store), tx.MarkAllUnembedded(), tx.SetMeta(vectorModel, ""), tx.SetMeta(vectorBytes, ""), tx.SetMeta(feedbackVector, ""))
	})
}

// embedBatch encodes before it takes the lock, so that hooks get their turn.
func (e *Encoder) embedBatch(ctx context.Context, s *memory.Store, limit int) error {
	rows, err := s.Unembedded(limit)
	if err != nil {
		return err
	}
	var texts, requests []string
	e.ready = map[input][]float32{}
	for _, each := range slices.DeleteFunc(slices.Clone(rows), func(r store.Row) bool { return r.Status != lesson.Active }) {
		if wait := e.expected[each.Wording()]; wait != nil && wait() != nil {
			e.ready[input{each.Wording(), embed.Passage}] = wait()
		} else if _, have := e.Lessons(s).Get(each.Row, each.Wording()); !have {
			texts = append(texts, each.Wording())
		}
		if !e.Samples(s).has(each.Row, each.Lesson) {
			requests = append(requests, each.Requests()...)
		}
	}
	e.prepare(texts, embed.Passage)
	e.prepare(requests, embed.Query)
	return s.Update(ctx, func(tx *store.Tx) error {
		for _, each := range rows {
			if err := e.saveVectors(tx, s, each.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// saveVectors makes a lesson's slots agree with the lesson.
func (e *Encoder) saveVectors(tx *store.Tx, s *memory.Store, id string) error {
	f := e.open(s)
	if f == nil {
		return nil
	}
	l, err := tx.Row(id)
	if err != nil {
		return err
	}
	if l.Status == lesson.Active {
		err = e.putMissing(f, l)
	} else {
		err = errors.Join(f.lessons.Clear(l.Row), f.samples.centres.Clear(l.Row))
	}
	if err != nil {
		return fmt.Errorf("store a vector: %w", err)
	}
	if e.err != nil {
		return nil //nolint:nilerr // Fault reports the model's failure, and the lesson waits.
	}
	return errors.Join(tx.MarkEmbedded(l.Row), tx.SetMeta(vectorModel, e.model.ID()), tx.SetMeta(vectorBytes, fmt.Sprint(f.size())))
}

func (e *Encoder) putMissing(f *files, l store.Row) error {
	wording, have := f.lessons.Get(l.Row, l.Wording())
	if !have {
		if wording = e.Passage(l.Wording()); wording == nil {
			return nil
		}
		if err := f.lessons.Put(l.Row, l.Wording(), wording); err != nil {
			return err
		}
	}
	if f.samples.has(l.Row, l.Lesson) {
		return nil
	}
	if all := e.embeddings(wording, l.Lesson); all != nil {
		return f.samples.put(l.Row, l.Lesson, all)
	}
	return nil
}

// recentFeedback is how many of the latest records are searched by meaning.
// Older ones are still found by keyword.
const recentFeedback = 10_000

// Feedback returns the vectors of a store's feedback up to a row, or nil with
// no model. The caller closes them.
func (e *Encoder) Feedback(ctx context.Context, s *memory.Store, last uint32) (*vectors.File, error) {
	if last == 0 || e.usable() == nil {
		return nil, nil
	}
	file := vectors.Open(e.vectorPath(s.Store, "feedback"))
	if err := e.embedFeedback(ctx, s, file, last); err != nil && !store.IsReadOnly(err) {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// embedFeedback extends the feedback's vectors up to a row.
func (e *Encoder) embedFeedback(ctx context.Context, s *memory.Store, file *vectors.File, last uint32) error {
	recorded, err := s.Meta(feedbackVector)
	if err != nil {
		return err
	}
	done, _ := strconv.Atoi(recorded)
	if file.Size() == 0 {
		done = 0
	}
	first := max(done, int(last)-recentFeedback) + 1
	return s.InBatches(ctx, "embedding feedback", int(last)+1-first, func(tx *store.Tx, i int) error {
		row := uint32(first + i)
		feedback, _, err := tx.FeedbackAt(row)
		if err != nil {
			return err
		}
		if feedback.Machine || feedback.Text == "" {
			err = file.Clear(row)
		} else if _, have := file.Get(row, feedback.Text); !have {
			vector := e.Passage(feedback.Text)
			if vector == nil {
				return nil
			}
			err = file.Put(row, feedback.Text, vector)
		}
		return errors.Join(err, tx.SetMeta(feedbackVector, fmt.Sprint(row)))
	})
}
