package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"rlhf/internal/embed/vectors"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// The index's keys for the model that made the vectors, the size of the
// lessons' vector file, and the last feedback row that has a vector.
const (
	vectorModel    = "vector model"
	vectorBytes    = "vector bytes"
	feedbackVector = "feedback vectors"
)

// hookVectors is how many missing vectors a hook makes up for at a time.
const hookVectors = 16

var errOtherModel = errors.New("the model has changed, so search is by keyword until `rlhf index` is run in this project")

// lessonVectors returns the file of the current model's vectors, or nil if
// there is no model or the index is still another's.
func (s *Service) lessonVectors() *vectors.File {
	if s.vectors == nil && s.encoder.usable() != nil {
		if id, err := s.store.Meta(vectorModel); err == nil && (id == "" || id == s.encoder.model.ID()) {
			s.vectors = vectors.Open(s.vectorPath("lessons"))
		}
	}
	if s.encoder.usable() == nil {
		return nil
	}
	return s.vectors
}

func (s *Service) closeVectors() error {
	file := s.vectors
	if s.vectors = nil; file == nil {
		return nil
	}
	return file.Close()
}

// refreshVectors gives every lesson its vector. A hook does only a few, and
// leaves a change of model to a command. endOfTurn says that nobody is waiting
// on it, so that it can nibble at a long backlog.
func (s *Service) refreshVectors(ctx context.Context, endOfTurn bool) error {
	if !s.Exists() || s.store.ActiveLessons() == 0 || s.encoder.usable() == nil {
		return nil
	}
	if err := s.dropUnusableVectors(ctx); err != nil {
		return err
	}
	limit, countTo := batchSize, -1
	if s.options.Hook {
		limit, countTo = hookVectors, hookVectors+1
	}
	waiting, err := s.store.CountUnembedded(countTo)
	if err != nil || s.options.Hook && waiting > limit && !endOfTurn {
		return err
	}
	for done := 0; done < waiting && s.lessonVectors() != nil; done += limit {
		if err := s.embedBatch(ctx, limit); err != nil || s.options.Hook {
			return err
		}
		s.progress("embedding", min(waiting, done+limit), waiting)
	}
	return nil
}

// dropUnusableVectors starts again after a change of model, or if the file is
// shorter than it was left.
func (s *Service) dropUnusableVectors(ctx context.Context) error {
	file := s.lessonVectors()
	if file == nil && s.options.Hook {
		return errOtherModel
	}
	recorded, err := s.store.Meta(vectorBytes)
	if size, _ := strconv.ParseInt(recorded, 10, 64); err != nil || file != nil && file.Size() >= size {
		return err
	}
	return s.store.Update(ctx, func(tx *store.Tx) error {
		files, _ := os.ReadDir(s.store.Path(store.IndexDir))
		for _, file := range files {
			if name := file.Name(); filepath.Ext(name) == ".vectors" && !strings.Contains(name, s.encoder.model.ID()) {
				_ = os.Remove(s.store.Path(store.IndexDir + "/" + name)) // it only takes room
			}
		}
		return errors.Join(s.closeVectors(), tx.MarkAllUnembedded(), tx.SetMeta(vectorModel, ""), tx.SetMeta(vectorBytes, ""), tx.SetMeta(feedbackVector, ""))
	})
}

// embedBatch encodes before it takes the lock, so that hooks get their turn.
func (s *Service) embedBatch(ctx context.Context, limit int) error {
	rows, err := s.store.Unembedded(limit)
	if err != nil {
		return err
	}
	var texts []string
	for _, each := range rows {
		if _, have := s.lessonVectors().Get(each.Row, each.Wording()); !have && each.Status == lesson.Active {
			texts = append(texts, each.Wording())
		}
	}
	s.encoder.prepare(texts)
	return s.store.Update(ctx, func(tx *store.Tx) error {
		for _, each := range rows {
			if err := s.saveVector(tx, each.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// saveVector makes a lesson's slot agree with the lesson.
func (s *Service) saveVector(tx *store.Tx, id string) error {
	file := s.lessonVectors()
	if file == nil {
		return nil
	}
	l, err := tx.Row(id)
	if err != nil {
		return err
	}
	if l.Status != lesson.Active {
		err = file.Clear(l.Row)
	} else if _, have := file.Get(l.Row, l.Wording()); !have {
		vector := s.encoder.passage(l.Wording())
		if vector == nil {
			return nil
		}
		err = file.Put(l.Row, l.Wording(), vector)
	}
	if err != nil {
		return fmt.Errorf("store a vector: %w", err)
	}
	return errors.Join(tx.MarkEmbedded(l.Row), tx.SetMeta(vectorModel, s.encoder.model.ID()), tx.SetMeta(vectorBytes, fmt.Sprint(file.Size())))
}

// recentFeedback is how many of the latest records are searched by meaning.
// Older ones are still found by keyword.
const recentFeedback = 10_000

// embedFeedback extends the feedback's vectors up to a row.
func (s *Service) embedFeedback(ctx context.Context, file *vectors.File, last uint32) error {
	recorded, err := s.store.Meta(feedbackVector)
	if err != nil {
		return err
	}
	done, _ := strconv.Atoi(recorded)
	if file.Size() == 0 {
		done = 0
	}
	first := max(done, int(last)-recentFeedback) + 1
	return s.inBatches(ctx, "embedding feedback", int(last)+1-first, func(tx *store.Tx, i int) error {
		row := uint32(first + i)
		feedback, _, err := tx.FeedbackAt(row)
		if err != nil {
			return err
		}
		if feedback.Machine || feedback.Text == "" {
			err = file.Clear(row)
		} else if _, have := file.Get(row, feedback.Text); !have {
			vector := s.encoder.passage(feedback.Text)
			if vector == nil {
				return nil
			}
			err = file.Put(row, feedback.Text, vector)
		}
		return errors.Join(err, tx.SetMeta(feedbackVector, fmt.Sprint(row)))
	})
}
