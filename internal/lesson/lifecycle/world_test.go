package lifecycle_test

import (
	"slices"
	"time"

	"rlhf/internal/english/reader"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
)

// ledger keeps a journal in memory.
type ledger struct {
	lessons []lesson.Lesson
	journal []lesson.Event
	locks   int
}

func (l *ledger) where(wanted func(lesson.Lesson) bool) ([]lesson.Lesson, error) {
	return slices.DeleteFunc(slices.Clone(l.lessons), func(each lesson.Lesson) bool { return !wanted(each) }), nil
}

func (l *ledger) Lesson(id string) (lesson.Lesson, error) {
	if found, _ := l.where(func(each lesson.Lesson) bool { return each.ID == id }); len(found) > 0 {
		return found[0], nil
	}
	return lesson.Lesson{}, lesson.ErrNotFound
}

func (l *ledger) History(id string) ([]lesson.Event, error) {
	return slices.DeleteFunc(slices.Clone(l.journal), func(ev lesson.Event) bool { return ev.ID != id }), nil
}

func (l *ledger) Predecessors(id string) ([]lesson.Lesson, error) {
	return l.where(func(each lesson.Lesson) bool {
		return each.Successor == id && (each.Status == lesson.Merged || each.Status == lesson.Superseded)
	})
}

func (l *ledger) Near(string) ([]lesson.Lesson, error) {
	return l.where(func(each lesson.Lesson) bool { return each.Status == lesson.Active })
}

func (l *ledger) Guarded(keys ...string) ([]lesson.Lesson, error) {
	return l.where(func(each lesson.Lesson) bool {
		return slices.ContainsFunc(each.GuardKeys(), func(key string) bool { return slices.Contains(keys, key) })
	})
}

func (l *ledger) Overriding(id string) ([]lesson.Lesson, error) {
	return l.where(func(each lesson.Lesson) bool { return each.InForce() && slices.Contains(each.Overrides, id) })
}

// Lock rolls back after an error, as a store does.
func (l *ledger) Lock(work func() error) error {
	lessons, journal := slices.Clone(l.lessons), slices.Clone(l.journal)
	l.locks++
	err := work()
	if l.locks--; err != nil {
		l.lessons, l.journal = lessons, journal
	}
	return err
}

func (l *ledger) Record(ev lesson.Event) (lesson.Lesson, error) {
	if l.locks == 0 {
		panic("an event was recorded with no lock")
	}
	if ev.Lesson != nil {
		ev.Lesson = new(*ev.Lesson)
	}
	l.journal = append(l.journal, ev)
	history, _ := l.History(ev.ID)
	at := slices.IndexFunc(l.lessons, func(each lesson.Lesson) bool { return each.ID == ev.ID })
	if at < 0 {
		at, l.lessons = len(l.lessons), append(l.lessons, lesson.Lesson{})
	}
	l.lessons[at] = lesson.Replay(history)
	return l.lessons[at], nil
}

// world is a project's store and the user's, read by the real compiler and matcher.
type world struct {
	project, user ledger
	reader        reader.Reader
	now           time.Time
}

func newWorld() *world {
	return &world{reader: reader.Reader{Worktree: "/project"}, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (w *world) step() *lifecycle.Step {
	w.now = w.now.Add(time.Second)
	return &lifecycle.Step{Project: &w.project, User: &w.user, Reader: &w.reader, Now: w.now}
}

func (w *world) learn(in *ledger, text string, source lesson.Source) (lifecycle.Outcome, error) {
	step := w.step()
	p := lifecycle.Proposal{Lesson: lesson.Lesson{
		Draft: lesson.Draft{Text: text, Standing: true}, Source: source, Status: lesson.Active,
		Evidence: 1, Strength: 0.7, FirstSeen: w.now, LastSeen: w.now, FadesFrom: w.now,
	}}
	p.Guard = lifecycle.Compile(&w.reader, p)
	return step.Apply(in, p)
}

// placed is a lesson as the project's doors see it.
type placed struct {
	lesson.Lesson
	in     *ledger
	served bool
}

func (p placed) acting() *lesson.Guard {
	if p.served && p.Enforced() {
		return p.Guard
	}
	return nil
}

func (w *world) all() (all []placed) {
	for _, in := range []*ledger{&w.project, &w.user} {
		for _, l := range in.lessons {
			served := l.Status == lesson.Active
			if served {
				by, _ := w.step().Overrider(in, l)
				served = by == ""
			}
			all = append(all, placed{l, in, served})
		}
	}
	return all
}
