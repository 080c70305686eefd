package memory

import (
	"context"
	"fmt"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Scope says which store a lesson is in.
type Scope string

// The scopes.
const (
	InProject Scope = "project"
	InUser    Scope = "user"
	InTeam    Scope = "team"
)

// Entry is a lesson as it stands now.
type Entry struct {
	lesson.Lesson
	Salience float64 `json:"salience"`
	Scope    Scope   `json:"scope"`
	// OverriddenBy is the lesson that sets it aside in this project, where that was looked up.
	OverriddenBy string `json:"overridden_by,omitempty"`
}

// Entry adds to one of this store's lessons what depends on the clock.
func (s *Store) Entry(l lesson.Lesson) Entry {
	if l.Tags == nil {
		l.Tags = []string{} // scripts are promised an array
	}
	return Entry{Lesson: l, Salience: l.Salience(s.Now()), Scope: s.Scope}
}

// Store is one of a memory's stores.
type Store struct {
	*store.Store
	Scope Scope
	mem   *Memory
	// tx is set while the life cycle holds the lock.
	tx *store.Tx
}

// OpenStore opens a store that shares this memory's clock and labels.
func (m *Memory) OpenStore(dir string, scope Scope) (*Store, error) {
	opened, err := store.Open(dir, store.Options{Prepare: m.Complete, Progress: m.options.Progress})
	return &Store{Store: opened, Scope: scope, mem: m}, err
}

// Now is the clock, to the millisecond that the logs keep.
func (s *Store) Now() time.Time { return s.mem.options.Now().UTC().Truncate(time.Millisecond) }

// Progress tells of long work.
func (s *Store) Progress(step string, done, total int) {
	if tell := s.mem.options.Progress; tell != nil {
		tell(step, int64(done), int64(total))
	}
}

// BatchSize is how many items a long job handles before it lets others in.
const BatchSize = 500

// InBatches runs each over n items, in as many transactions as it takes.
func (s *Store) InBatches(ctx context.Context, step string, n int, each func(tx *store.Tx, i int) error) error {
	for from := 0; from < n; from += BatchSize {
		if from > 0 {
			store.Yield()
		}
		to := min(n, from+BatchSize)
		err := s.Update(ctx, func(tx *store.Tx) (err error) {
			for i := from; i < to && err == nil; i++ {
				err = each(tx, i)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
		s.Progress(step, to, n)
	}
	return nil
}
