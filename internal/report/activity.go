package report

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"rlhf/internal/host/specstory"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// Activity appends what happens in sessions to the project's log, and sums it up.
type Activity struct {
	mem *memory.Memory
	// notes wait for Close.
	notes []lesson.Activity
}

// NewActivity returns an Activity. Call Close after it.
func NewActivity(mem *memory.Memory) *Activity { return &Activity{mem: mem} }

// Fold brings the index up to date with the activity log, and lets fade the
// lessons that were often recalled and never had to be repeated.
func (a *Activity) Fold(ctx context.Context) error {
	const lines = 10_000
	all := store.Recalls{}
	for own := a.mem.Own; own.Readable() && !own.ActivityFolded(); store.Yield() {
		recalls, done, err := own.FoldActivity(ctx, lines)
		if err != nil {
			return err
		}
		if maps.Copy(all, recalls); done {
			break
		}
	}
	return a.fadeProven(ctx, all)
}

// FoldSome is Fold for a caller with little time: the sums can wait.
func (a *Activity) FoldSome(ctx context.Context) error {
	const lines, patience = 500, 100 * time.Millisecond
	if !a.mem.Own.Readable() || a.mem.Own.ActivityFolded() {
		return nil
	}
	folding, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	recalls, _, err := a.mem.Own.FoldActivity(folding, lines)
	if err == nil {
		return a.fadeProven(ctx, recalls)
	}
	if folding.Err() != nil {
		return nil
	}
	return err
}

func (a *Activity) fadeProven(ctx context.Context, recalls store.Recalls) error {
	for _, holder := range a.mem.Stores() {
		if err := a.recordProof(ctx, holder, recalls); err != nil && !store.IsReadOnly(err) {
			return err
		}
	}
	return nil
}

// Note remembers that something happened in a session, to these lessons if
// any. It costs nothing until Close, which writes all notes at once.
func (a *Activity) Note(kind lesson.ActivityKind, session string, lessons ...string) {
	if kind == lesson.Recalled && len(lessons) == 0 {
		return
	}
	a.notes = append(a.notes, lesson.Activity{
		Version: lesson.FormatVersion, Kind: kind, At: a.mem.Now(), Session: lesson.SessionHash(session), Lessons: slices.Clone(lessons),
	})
}

// NoteCues adds to the Note of a recall the kind of cue that brought each lesson.
func (a *Activity) NoteCues(kinds []string) {
	if last := len(a.notes) - 1; last >= 0 && a.notes[last].Kind == lesson.Recalled {
		a.notes[last].Cues = kinds
	}
}

// NoteBlock remembers a call that these lessons' guards stopped, and returns its time.
func (a *Activity) NoteBlock(mode lesson.GuardMode, session string, lessons []string) time.Time {
	a.Note(lesson.Blocked, session, lessons...)
	note := &a.notes[len(a.notes)-1]
	note.Mode = mode
	return note.At
}

// NotePass takes back the NoteBlock of a time.
func (a *Activity) NotePass(at time.Time, session string, lessons []string) {
	a.Note(lesson.Passed, session, lessons...)
	a.notes[len(a.notes)-1].At = at
}

// Close writes the notes.
func (a *Activity) Close() error {
	notes := a.notes
	a.notes = nil
	return a.mem.Own.AppendActivity(notes)
}

func (a *Activity) recordProof(ctx context.Context, holder *memory.Store, recalls store.Recalls) error {
	proof := func(id string) (int, error) {
		l, err := holder.Lesson(id)
		if errors.Is(err, lesson.ErrNotFound) {
			return 0, nil
		}
		return l.Proof(recalls[id]), err
	}
	var due []string
	for _, id := range slices.Sorted(maps.Keys(recalls)) {
		if quiet, err := proof(id); err != nil {
			return err
		} else if quiet > 0 {
			due = append(due, id)
		}
	}
	return holder.InBatches(ctx, "fading proven lessons", len(due), func(tx *store.Tx, i int) error {
		// Another process may have got there first.
		quiet, err := proof(due[i])
		if quiet > 0 {
			_, err = tx.Record(lesson.Event{Op: lesson.OpProven, At: a.mem.Now(), ID: due[i], QuietSessions: quiet})
		}
		return err
	})
}

// PastPrompts is how many prompts a transcript has for a session on one day.
type PastPrompts struct {
	Day           time.Time
	Host, Session string
	Count         int
}

// CountPrompts logs those counts that tell the store something new.
func (a *Activity) CountPrompts(ctx context.Context, past []PastPrompts) error {
	if len(past) == 0 {
		return nil
	}
	// Sessions with no feedback in them are a baseline too.
	if !a.mem.Own.Exists() {
		if err := a.mem.Own.Create(); err != nil {
			return err
		}
		if err := a.mem.Own.Sync(ctx); err != nil {
			return err
		}
	}
	if err := a.Fold(ctx); err != nil {
		return err
	}
	totals := map[string]int{}
	for _, p := range past {
		totals[p.Session] += p.Count
	}
	var fresh []lesson.Activity
	for _, p := range past {
		session := lesson.SessionHash(p.Session)
		thatDay, inAll, err := a.mem.Own.KnownPrompts(session, p.Day)
		if err != nil {
			return err
		}
		// An export may put prompts that are known already on another day.
		if p.Host == specstory.Host {
			p.Count = min(p.Count, thatDay+totals[p.Session]-inAll)
		}
		if p.Count > thatDay {
			fresh = append(fresh, lesson.Activity{Version: lesson.FormatVersion, Kind: lesson.Counted, At: p.Day, Session: session, Prompts: p.Count})
		}
	}
	return a.mem.Own.AppendActivity(fresh)
}
