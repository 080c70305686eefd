package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"rlhf/internal/english/vocab"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/project"
	"rlhf/internal/store"
)

// Reader reads the three stores as one memory.
type Reader struct {
	Project project.Project
	// Own takes new lessons. User holds those for every project, and Team what
	// others offer for this one; both are nil where the user has no data folder.
	Own, Team, User *Store
	// Session is the agent's session, whose own lessons hold too.
	Session string
	Labels  *vocab.Vocabulary
}

// All lists the stores, the project's first.
func (r *Reader) All() []*Store {
	return slices.DeleteFunc([]*Store{r.Own, r.Team, r.User}, func(s *Store) bool { return s == nil })
}

// Stores lists those that can be read now.
func (r *Reader) Stores() []*Store {
	return slices.DeleteFunc(r.All(), func(s *Store) bool { return !s.Readable() })
}

// Remembers reports whether there is any store to read.
func (r *Reader) Remembers() bool { return len(r.Stores()) > 0 }

// Now is the clock, to the millisecond that the logs keep.
func (r *Reader) Now() time.Time { return r.Own.Now() }

// Progress tells of long work.
func (r *Reader) Progress(step string, done, total int) { r.Own.Progress(step, done, total) }

// Scenes lists the scenes of the project's vocabulary.
func (r *Reader) Scenes() []string { return r.Labels.Scenes() }

// Filter selects lessons. Empty fields select all, except that Status
// defaults to active unless All is set.
type Filter struct {
	All    bool
	Status lesson.Status
	Type   lesson.Type
	Scene  string
	Tag    string
}

func (f Filter) admits(l lesson.Lesson) bool {
	return (l.Status == f.Status || f.Status == "" && (f.All || l.Status == lesson.Active)) &&
		(f.Type == "" || l.Type == f.Type) &&
		(f.Scene == "" || l.Scene == f.Scene) &&
		(f.Tag == "" || slices.Contains(l.Tags, f.Tag))
}

// List returns the lessons of every store, most salient first.
func (r *Reader) List(filter Filter) ([]Entry, error) {
	entries, err := r.entries(func(holder *Store) (lessons []lesson.Lesson, _ error) {
		err := holder.EachLesson(func(l lesson.Lesson) error {
			if filter.admits(l) && l.Status != lesson.Known {
				lessons = append(lessons, l)
			}
			return nil
		})
		return lessons, err
	})
	SortBySalience(entries)
	return entries, err
}

// Find resolves an id or its prefix, preferring a lesson that is in use.
func (r *Reader) Find(prefix string) (holder *Store, found lesson.Lesson, err error) {
	for _, each := range r.Stores() {
		l, err := each.Resolve(prefix)
		switch {
		case errors.Is(err, lesson.ErrNotFound):
		case err != nil:
			return nil, l, err
		case holder != nil && found.ID != l.ID:
			return nil, l, fmt.Errorf("%w %q, such as %s and %s", store.ErrAmbiguous, prefix, found.ID, l.ID)
		case holder == nil || lifecycle.Outranks(l, found):
			holder, found = each, l
		}
	}
	if holder == nil {
		return nil, found, fmt.Errorf("%w: %q", lesson.ErrNotFound, prefix)
	}
	return holder, found, nil
}

// SortBySalience puts the most salient first.
func SortBySalience(entries []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(b.Salience, a.Salience), b.LastSeen.Compare(a.LastSeen))
	})
}

// Overriders returns a function that names the lesson, if any, that sets one
// aside here. No door serves or enforces a lesson that has one.
func (r *Reader) Overriders() func(holder *Store, l lesson.Lesson) string {
	// Only a session's lesson can override the project's, and there seldom is one.
	forSession := sync.OnceValue(func() bool {
		count, _ := r.Own.CountStatus(lesson.ForSession)
		return count > 0
	})
	return func(holder *Store, l lesson.Lesson) string {
		if holder == r.Own && (r.Session == "" || !forSession()) {
			return ""
		}
		id, _ := holder.step().Overrider(ledger{holder}, l) // a broken index has failed the caller's own query
		return id
	}
}

// Active returns those of the lessons with these ids that are in use here.
func (r *Reader) Active(ids []string) ([]lesson.Lesson, error) {
	var lessons []lesson.Lesson
	overrider := r.Overriders()
	for _, id := range ids {
		holder, l, err := r.Find(id)
		if err != nil && !errors.Is(err, lesson.ErrNotFound) {
			return nil, err
		}
		if l.Status == lesson.Active && overrider(holder, l) == "" {
			lessons = append(lessons, l)
		}
	}
	return lessons, nil
}

// entries returns the lessons that each store gives, with what overrides them.
func (r *Reader) entries(from func(*Store) ([]lesson.Lesson, error)) ([]Entry, error) {
	entries, overrider := []Entry{}, r.Overriders()
	for _, holder := range r.Stores() {
		lessons, err := from(holder)
		if err != nil {
			return nil, err
		}
		for _, l := range lessons {
			entry := holder.Entry(l)
			if l.InForce() {
				entry.OverriddenBy = overrider(holder, l)
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// ActiveLessons counts the lessons in use, in every store.
func (r *Reader) ActiveLessons() (count int) {
	for _, holder := range r.Stores() {
		count += holder.ActiveLessons()
	}
	return count
}

// Guards returns the lessons in use that have a guard, whatever its state.
func (r *Reader) Guards() ([]Entry, error) {
	entries, err := r.entries((*Store).Guarded)
	return slices.DeleteFunc(entries, func(e Entry) bool { return !r.InSession(e.Lesson) }), err
}

// InSession leaves out the lessons that hold for another session only.
func (r *Reader) InSession(l lesson.Lesson) bool {
	return l.Session == "" || l.Session == lesson.SessionHash(r.Session)
}

// Lookup returns a lesson and its history by an id or its prefix.
func (r *Reader) Lookup(prefix string) (Entry, []lesson.Event, error) {
	holder, l, err := r.Find(prefix)
	if err != nil {
		return Entry{}, nil, err
	}
	history, err := holder.History(l.ID)
	return holder.Entry(l), history, err
}

// Dropped returns the lessons that were forgotten or replaced, in every store.
func (r *Reader) Dropped() (dropped []lesson.Lesson, err error) {
	for _, holder := range r.Stores() {
		for _, status := range []lesson.Status{lesson.Forgotten, lesson.Superseded} {
			lessons, err := holder.WithStatus(status)
			if err != nil {
				return nil, err
			}
			dropped = append(dropped, lessons...)
		}
	}
	return dropped, nil
}

// Peek finds lessons by the start of their id, for shell completion. It needs
// no catching up, and a store without a usable index offers nothing.
func (r *Reader) Peek(prefix string, active bool, limit int) (found []lesson.Lesson) {
	for _, holder := range r.All() {
		lessons, _ := holder.Peek(prefix, active, limit)
		found = append(found, lessons...)
	}
	return found
}

// FailedExamples says what keeps a guard that has examples from going on here.
func (r *Reader) FailedExamples(g *lesson.Guard) []guard.Failure {
	if g == nil || len(g.Stops)+len(g.Passes) == 0 {
		return nil
	}
	return guard.Prove(*g, r.Project.Worktree)
}
