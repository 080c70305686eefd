package store

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Record applies an event, and returns the lesson as it then is. The event
// reaches the journal when the transaction ends.
func (tx *Tx) Record(ev lesson.Event) (lesson.Lesson, error) {
	ev.Version = lesson.FormatVersion
	changed, err := tx.apply(ev)
	if err == nil {
		tx.unwritten = append(tx.unwritten, ev)
	}
	return changed, err
}

func (tx *Tx) writeJournal() error {
	if len(tx.unwritten) == 0 {
		return nil
	}
	path := tx.Path(Journal)
	if err := jsonl.AppendValues(path, tx.unwritten...); err != nil {
		return fmt.Errorf("write the journal: %w", err)
	}
	size, modified, err := stat(path)
	if err != nil {
		return err
	}
	_, err = tx.state.Journal.advance(path, size, modified, -1, func(line jsonl.Line) error {
		return tx.noteHistory(gjson.GetBytes(line.Bytes, "id").Str, line.Start)
	})
	return err
}

// replay applies a line that this process did not write.
func (tx *Tx) replay(line jsonl.Line) error {
	if len(jsonl.Trim(line.Bytes)) == 0 && !line.TooLong {
		return nil
	}
	var ev lesson.Event
	err := json.Unmarshal(jsonl.Trim(line.Bytes), &ev)
	if ev.Version > lesson.FormatVersion {
		return fmt.Errorf("%s, line %d: %w", tx.Path(Journal), tx.state.Journal.Lines, ErrNewer)
	}
	if err != nil || ev.ID == "" {
		return tx.noteDamage(Journal, tx.state.Journal.Lines)
	}
	if _, err := tx.apply(ev); isNotFound(err) {
		// The line that created the lesson is gone.
		return tx.noteDamage(Journal, tx.state.Journal.Lines)
	} else if err != nil {
		return err
	}
	return tx.noteHistory(ev.ID, line.Start)
}

func (tx *Tx) apply(ev lesson.Event) (lesson.Lesson, error) {
	if ev.Op == lesson.OpDismissed && ev.Undone {
		return lesson.Lesson{}, tx.readmit(ev)
	}
	if ev.Op == lesson.OpDismissed {
		return lesson.Lesson{}, tx.dismiss(ev)
	}
	before, err := tx.Row(ev.ID)
	if err != nil && (!isNotFound(err) || ev.Lesson == nil || ev.Op == lesson.OpReverted) {
		return lesson.Lesson{}, err
	}
	if ev.Op == lesson.OpArchived {
		tx.state.LastArchived = max(tx.state.LastArchived, ev.At.Unix())
	}
	after := before
	after.Feedback = slices.Clone(before.Feedback)
	after.Apply(ev)
	if err := tx.saveLesson(before, after); err != nil {
		return lesson.Lesson{}, err
	}
	return after.Lesson, tx.use(append([]string{ev.Origin}, ev.Feedback...)...)
}

func (tx *Tx) use(keys ...string) error {
	for _, key := range keys {
		if key == "" {
			continue
		}
		if err := tx.index.exec("INSERT OR IGNORE INTO used VALUES (?)", key); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) noteHistory(id string, start int64) error {
	return tx.index.exec("INSERT OR IGNORE INTO history SELECT row, ? FROM lessons WHERE id = ?", start, id)
}

// Used reports whether any event was made from this feedback id or origin.
func (s *Store) Used(key string) (bool, error) {
	return s.index.one("SELECT 1 FROM used WHERE key = ?", []any{key}, new(int))
}

// History returns a lesson's events, oldest first.
func (s *Store) History(id string) ([]lesson.Event, error) {
	file, err := os.Open(s.Path(Journal))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var events []lesson.Event
	var start int64
	const query = "SELECT start FROM history WHERE lesson = (SELECT row FROM lessons WHERE id = ?) ORDER BY start"
	err = s.index.each(query, []any{id}, []any{&start}, func() error {
		line, err := lineAt(file, start)
		if err != nil {
			return err
		}
		events = append(events, lesson.Event{})
		return json.Unmarshal(jsonl.Trim(line), &events[len(events)-1])
	})
	return events, err
}
