package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Recalls holds, by lesson id, its latest recall in each of its last sessions.
type Recalls map[string][]time.Time

// ActivityFolded reports whether the index holds all of the activity log.
func (s *Store) ActivityFolded() bool { return s.indexed().Activity.current(s.Path(ActivityLog)) }

// FoldActivity adds up to limit new lines of the activity log to the index. It
// returns the recalls of those lessons in them that may have had their quiet.
func (s *Store) FoldActivity(ctx context.Context, limit int) (recalls Recalls, done bool, err error) {
	work := func(tx *Tx) (err error) {
		recalls, done, err = tx.foldActivity(limit)
		return err
	}
	if s.index.path != "" {
		if err = s.Update(ctx, work); !IsReadOnly(err) {
			return recalls, done, err
		}
		if err := s.indexInMemory(ctx); err != nil {
			return nil, false, err
		}
	}
	err = s.transact(work)
	return recalls, done, err
}

func (tx *Tx) foldActivity(limit int) (Recalls, bool, error) {
	path, at := tx.Path(ActivityLog), &tx.state.Activity
	if at.edited(path) {
		*at = cursor{}
		if err := errors.Join(tx.index.exec("DELETE FROM activity"), tx.index.exec("DELETE FROM damage WHERE log = ?", ActivityLog)); err != nil {
			return nil, false, err
		}
	}
	size, modified, err := stat(path)
	if err != nil {
		return nil, false, err
	}
	f := fold{tx, newSheet[lessonSum](tx.Store, lessonKeys), newSheet[sessionSum](tx.Store, sessionKeys), newSheet[daySum](tx.Store, dayKeys)}
	done, err := at.advance(path, size, modified, limit, f.line)
	if err != nil {
		return nil, false, err
	}
	tx.progress("reading activity", at.Offset, size)
	return f.recalls(), done, errors.Join(f.lessons.save(), f.sessions.save(), f.days.save())
}

// fold is one batch of the activity log on its way into the index.
type fold struct {
	tx       *Tx
	lessons  *sheet[lessonSum]
	sessions *sheet[sessionSum]
	days     *sheet[daySum]
}

func (f fold) line(line jsonl.Line) error {
	if len(jsonl.Trim(line.Bytes)) == 0 && !line.TooLong {
		return nil
	}
	var a lesson.Activity
	err := json.Unmarshal(jsonl.Trim(line.Bytes), &a)
	if a.Version > lesson.FormatVersion {
		return fmt.Errorf("%s, line %d: %w", f.tx.Path(ActivityLog), f.tx.state.Activity.Lines, ErrNewer)
	}
	if err != nil || a.Kind == "" || a.At.IsZero() {
		return f.tx.noteDamage(ActivityLog, f.tx.state.Activity.Lines)
	}
	switch a.Kind {
	case lesson.Prompted, lesson.Counted:
		f.prompts(a)
	case lesson.Recalled:
		f.recall(a)
	case lesson.Blocked:
		f.block(a)
	case lesson.Passed:
		f.pass(a)
	case lesson.SentBack:
		f.day(a).SentBack++
		for _, id := range a.Lessons {
			f.lessons.at(id).SentBack.Add(1, a.At)
		}
	case lesson.Unparsed:
		f.day(a).Unparsed++
	}
	return nil
}

func (f fold) day(a lesson.Activity) *daySum { return f.days.at(sessionDay(a.At, a.Session)) }

func (f fold) prompts(a lesson.Activity) {
	day := f.day(a)
	before := day.prompts()
	if a.Kind == lesson.Prompted {
		day.Live++
	} else {
		day.Counted = max(day.Counted, a.Prompts)
	}
	f.sessions.at(a.Session).Prompts += day.prompts() - before
}

func (f fold) recall(a lesson.Activity) {
	session := f.sessions.at(a.Session)
	for _, id := range a.Lessons {
		sum, newSessions := f.lessons.at(id), 0
		if i, known := slices.BinarySearch(session.Recalled, id); !known {
			session.Recalled, newSessions = slices.Insert(session.Recalled, i, id), 1
		}
		sum.Recalled.Add(newSessions, a.At)
		sum.remember(recall{a.Session, a.At.UnixMilli()})
	}
}

// remember keeps as many of the latest sessions as can count as quiet.
func (sum *lessonSum) remember(r recall) {
	if i := slices.IndexFunc(sum.Recent, func(old recall) bool { return old.Session == r.Session }); i >= 0 {
		sum.Recent[i].At = max(sum.Recent[i].At, r.At)
	} else {
		sum.Recent = append(sum.Recent, r)
	}
	slices.SortFunc(sum.Recent, func(a, b recall) int { return cmp.Compare(a.At, b.At) })
	sum.Recent = slices.Delete(sum.Recent, 0, max(0, len(sum.Recent)-lesson.MaxQuiet))
}

func (f fold) recalls() Recalls {
	recalls := Recalls{}
	for id, sum := range f.lessons.rows {
		if len(sum.Recent) < lesson.QuietPerStep {
			continue
		}
		for _, r := range sum.Recent {
			recalls[id] = append(recalls[id], time.UnixMilli(r.At))
		}
	}
	return recalls
}
