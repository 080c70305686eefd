package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

func (tx *Tx) indexFeedback(line jsonl.Line, counts tally) error {
	decoded := record.Decode(line.Bytes)
	if decoded.Newer {
		return fmt.Errorf("%s, line %d: %w", tx.Path(FeedbackLog), tx.state.Feedback.Lines, ErrNewer)
	}
	decoded.Valid = decoded.Valid && !line.TooLong
	tx.state.Log.count(decoded)
	if !decoded.Valid {
		if err := tx.noteDamage(FeedbackLog, tx.state.Feedback.Lines); err != nil {
			return err
		}
	}
	for nth, raw := range decoded.Records {
		feedback := tx.options.Prepare(raw)
		id, known, err := tx.Identify(feedback)
		if err != nil {
			return err
		}
		if known {
			tx.state.Log.Duplicates++
			continue
		}
		if dismissed, err := tx.Used(dismissedPrefix + id); err != nil {
			return err
		} else if dismissed {
			feedback.Machine = true
		}
		const insert = `INSERT INTO feedback (id, digest, start, nth, at, signal, machine, pending)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8 AND NOT EXISTS (SELECT 1 FROM used WHERE key = ?1))`
		teaches := !feedback.Machine && (len(feedback.Drafts) > 0 || feedback.Via == lesson.ViaLegacy)
		err = tx.index.exec(insert, id, digest(feedback), line.Start, nth, feedback.At.UnixMilli(), string(feedback.Signal), feedback.Machine, teaches)
		if err != nil {
			return err
		}
		counts.add(feedback, +1)
	}
	return nil
}

const dismissedPrefix = "dismissed:"

// dismiss sets a record aside like a machine's notice. In a rebuild the record
// comes later than the event, and indexFeedback does it.
func (tx *Tx) dismiss(ev lesson.Event) error {
	feedback, found, err := tx.Feedback(ev.ID)
	if err != nil {
		return err
	}
	counts := tally{}
	if found {
		counts.add(feedback, -1)
	}
	return errors.Join(
		counts.save(tx.index),
		tx.index.exec("UPDATE feedback SET machine = 1, pending = 0 WHERE id = ?", ev.ID),
		tx.use(ev.Origin, dismissedPrefix+ev.ID),
	)
}

// readmit takes a dismissal back.
func (tx *Tx) readmit(ev lesson.Event) error {
	if dismissed, err := tx.Used(dismissedPrefix + ev.ID); err != nil || !dismissed {
		return err
	}
	err := errors.Join(
		tx.index.exec("UPDATE feedback SET machine = 0 WHERE id = ?", ev.ID),
		tx.index.exec("DELETE FROM used WHERE key IN (?, ?)", ev.Origin, dismissedPrefix+ev.ID),
	)
	feedback, found, readErr := tx.Feedback(ev.ID)
	counts := tally{}
	if found {
		counts.add(feedback, +1)
	}
	return errors.Join(err, readErr, counts.save(tx.index))
}

func digest(feedback lesson.Feedback) string {
	sum := sha256.Sum256([]byte(string(feedback.Signal) + "\x00" + feedback.Text))
	return hex.EncodeToString(sum[:4])
}

// Identify reports whether the store, or a record about to join it, already
// holds this one. It returns the record's id, or its AlternateID if other
// content has taken that.
func (s *Store) Identify(feedback lesson.Feedback, joining ...lesson.Feedback) (id string, known bool, err error) {
	for own := digest(feedback); ; feedback.ID = AlternateID(feedback) {
		var stored string
		found, err := s.index.one("SELECT digest FROM feedback WHERE id = ?", []any{feedback.ID}, &stored)
		if i := slices.IndexFunc(joining, func(other lesson.Feedback) bool { return other.ID == feedback.ID }); i >= 0 {
			found, stored = true, digest(joining[i])
		}
		if err != nil || !found || stored == own {
			return feedback.ID, found, err
		}
	}
}

// AlternateID is the id of a record whose own id other content has taken.
func AlternateID(feedback lesson.Feedback) string { return feedback.ID + "-" + digest(feedback) }

// eachFeedback reads the records from the log itself: the index has no copy.
func (s *Store) eachFeedback(where string, args []any, visit func(row uint32, feedback lesson.Feedback) error) error {
	file, err := os.Open(s.Path(FeedbackLog))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var row uint32
	var id string
	var start int64
	var nth int
	var machine bool
	return s.index.each("SELECT row, id, start, nth, machine FROM feedback WHERE "+where, args, []any{&row, &id, &start, &nth, &machine}, func() error {
		line, err := lineAt(file, start)
		if err != nil {
			return err
		}
		records := record.Decode(line).Records
		if nth >= len(records) {
			return s.index.damaged(fmt.Errorf("feedback %s is not where it was", id))
		}
		feedback := s.options.Prepare(records[nth])
		feedback.ID, feedback.Machine = id, machine
		return visit(row, feedback)
	})
}

func (s *Store) feedback(where string, args ...any) (found []lesson.Feedback, err error) {
	err = s.eachFeedback(where, args, func(_ uint32, feedback lesson.Feedback) error {
		found = append(found, feedback)
		return nil
	})
	return found, err
}

func (s *Store) oneFeedback(where string, args ...any) (lesson.Feedback, bool, error) {
	found, err := s.feedback(where, args...)
	if err != nil || len(found) == 0 {
		return lesson.Feedback{}, false, err
	}
	return found[0], true, nil
}

// Feedback returns the record with this id, if there is one.
func (s *Store) Feedback(id string) (lesson.Feedback, bool, error) {
	return s.oneFeedback("id = ?", id)
}

// FeedbackAt returns the record in a row of the feedback corpus.
func (s *Store) FeedbackAt(row uint32) (lesson.Feedback, bool, error) {
	return s.oneFeedback("row = ?", row)
}

// FeedbackBefore returns the record logged just before the one with this id.
func (s *Store) FeedbackBefore(id string) (lesson.Feedback, bool, error) {
	return s.oneFeedback("row = (SELECT row - 1 FROM feedback WHERE id = ?)", id)
}

// EachFeedback visits every record, machine notices too, in the log's order.
func (s *Store) EachFeedback(visit func(lesson.Feedback) error) error {
	return s.eachFeedback("1 ORDER BY row", nil, func(_ uint32, feedback lesson.Feedback) error { return visit(feedback) })
}

// LatestFeedback returns the last records that people gave, newest first.
func (s *Store) LatestFeedback(limit int) ([]lesson.Feedback, error) {
	return s.feedback("NOT machine ORDER BY row DESC LIMIT ?", limit)
}

// PendingFeedback returns up to limit records that may hold a lesson and have
// not been looked at, oldest first.
func (s *Store) PendingFeedback(limit int) ([]lesson.Feedback, error) {
	return s.feedback("pending ORDER BY row LIMIT ?", limit)
}

// TakePending takes a record off the pending list, and reports whether it was on it.
func (tx *Tx) TakePending(id string) (bool, error) {
	waiting, err := tx.index.one("SELECT 1 FROM feedback WHERE id = ? AND pending", []any{id}, new(int))
	if err != nil || !waiting {
		return false, err
	}
	return true, tx.index.exec("UPDATE feedback SET pending = 0 WHERE id = ?", id)
}

// SearchableFeedback returns the corpus of feedback. It is brought up to date
// only here, because no hook searches it.
func (s *Store) SearchableFeedback(ctx context.Context) (Corpus, error) {
	corpus := Corpus{s, "f", &s.indexed().Searchable}
	var last uint32
	if _, err := s.index.one("SELECT coalesce(max(row), 0) FROM feedback", nil, &last); err != nil {
		return corpus, err
	}
	extend := func(*Tx) error {
		from, to := corpus.size.LastRow, min(last, corpus.size.LastRow+longBatchLines)
		err := s.eachFeedback("row > ? AND row <= ? AND NOT machine", []any{from, to}, func(row uint32, feedback lesson.Feedback) error {
			return corpus.add(row, feedback.Text)
		})
		corpus.size.LastRow = max(from, to)
		s.progress("indexing feedback", int64(to), int64(last))
		return err
	}
	for corpus.size.LastRow < last {
		var err error
		if s.index.path == "" {
			err = s.transact(extend)
		} else {
			err = s.Update(ctx, extend)
		}
		if err != nil {
			return corpus, err
		}
	}
	return corpus, nil
}

// Damage is a line of a log that could not be read. It stays in the file.
type Damage struct {
	Log  string `json:"log"`
	Line int    `json:"line"`
}

func (tx *Tx) noteDamage(log string, line int) error {
	return tx.index.exec("INSERT INTO damage VALUES (?, ?)", log, line)
}

// Damage lists the unreadable lines of the logs.
func (s *Store) Damage() ([]Damage, error) {
	var all []Damage
	var one Damage
	err := s.index.each("SELECT log, line FROM damage ORDER BY log, line", nil, []any{&one.Log, &one.Line}, func() error {
		all = append(all, one)
		return nil
	})
	return slices.Clip(all), err
}
