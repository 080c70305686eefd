package store

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
	_ "rlhf/internal/store/sqlite"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir, Options{Prepare: func(f lesson.Feedback) lesson.Feedback { return f }})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func write(t *testing.T, s *Store, events ...lesson.Event) {
	t.Helper()
	must(t, s.Update(t.Context(), func(tx *Tx) error {
		for _, ev := range events {
			if _, err := tx.Record(ev); err != nil {
				return err
			}
		}
		return nil
	}))
}

func created(id, text string) lesson.Event {
	return lesson.Event{Op: lesson.OpCreated, ID: id, Lesson: &lesson.Lesson{Draft: lesson.Draft{Text: text}, Status: lesson.Active, Strength: 0.5}}
}

func texts(t *testing.T, s *Store) (all []string) {
	t.Helper()
	must(t, s.Sync(t.Context()))
	must(t, s.EachLesson(func(l lesson.Lesson) error { all = append(all, l.Text); return nil }))
	return all
}

func TestARebuiltIndexIsTheSameIndex(t *testing.T) {
	terms := []string{"pnpm", "yarn", "tab", "docker"}
	snapshot := func(s *Store) (all []any) {
		must(t, s.EachLesson(func(l lesson.Lesson) error {
			history, err := s.History(l.ID)
			all = append(all, l, history)
			return err
		}))
		for _, term := range terms {
			postings, err := s.Lessons().Postings(term)
			must(t, err)
			all = append(all, slices.Sorted(slices.Values(postings)))
		}
		return append(all, s.ActiveLessons())
	}
	event := rapid.Custom(func(r *rapid.T) lesson.Event {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(terms), 1, 4).Draw(r, "text"), " ")
		ops := []lesson.Op{lesson.OpEdited, lesson.OpForgotten, lesson.OpRestored, lesson.OpPinned, lesson.OpReinforced}
		return lesson.Event{
			Op: rapid.SampledFrom(ops).Draw(r, "op"), ID: rapid.SampledFrom([]string{"a", "b"}).Draw(r, "id"),
			Edit: &lesson.Edit{Text: &text}, Restated: &lesson.Restatement{Count: 1, Weight: 0.8},
		}
	})
	for seed := range 10 {
		s := open(t, t.TempDir())
		write(t, s, created("a", "pnpm yarn"), created("b", "tab"))
		for batch := range slices.Chunk(rapid.SliceOfN(event, 5, 30).Example(seed), 4) {
			write(t, s, batch...)
		}
		live := snapshot(s)
		must(t, errors.Join(s.Close(), os.RemoveAll(s.Path(IndexDir)), s.Sync(t.Context())))
		if rebuilt := snapshot(s); !reflect.DeepEqual(live, rebuilt) {
			t.Fatalf("seed %d:\n live    %v\n rebuilt %v", seed, live, rebuilt)
		}
	}
}

func TestEditsToTheJournalAreNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		edit    func(string) string
		want    string
		damaged int
	}{
		"same size":    {func(j string) string { return strings.Replace(j, "first", "FIRST", 1) }, "FIRST second", 0},
		"longer":       {func(j string) string { return strings.Replace(j, "first", "very-first", 1) }, "very-first second", 0},
		"line removed": {func(j string) string { return j[strings.Index(j, "\n")+1:] }, "second", 0},
		"torn end":     {func(j string) string { return j[:len(j)-20] }, "first", 1},
		"garbage":      {func(j string) string { return "\x00\x00[1]\n" + j }, "first second", 1},
		"BOM and CRLF": {func(j string) string { return "\uFEFF" + strings.ReplaceAll(j, "\n", "\r\n\r\n") }, "first second", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, t.TempDir())
			write(t, s, created("a", "first"), created("b", "second"))
			journal, err := os.ReadFile(s.Path(Journal))
			must(t, err)
			must(t, os.WriteFile(s.Path(Journal), []byte(c.edit(string(journal))), 0o600))
			must(t, os.Chtimes(s.Path(Journal), time.Time{}, time.Now().Add(time.Second)))
			write(t, s, created("c", "third"))
			if got := strings.Join(texts(t, open(t, s.Dir())), " "); got != c.want+" third" {
				t.Errorf("lessons are %q, want %q and the new one", got, c.want)
			}
			if damage, err := s.Damage(); err != nil || len(damage) != c.damaged {
				t.Errorf("damage %v, error %v", damage, err)
			}
		})
	}
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	write(t, s, created("a", "pnpm"))
	err := s.Update(t.Context(), func(tx *Tx) error {
		_, err := tx.Record(created("b", "pnpm too"))
		return errors.Join(err, os.ErrInvalid)
	})
	postings, _ := s.Lessons().Postings("pnpm")
	if !errors.Is(err, os.ErrInvalid) || len(postings) != 1 || len(texts(t, open(t, s.Dir()))) != 1 {
		t.Errorf("error %v, postings %v", err, postings)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, os.WriteFile(s.Path(Journal), fmt.Appendf(nil, `{"v":%d,"op":"created","id":"a"}`, lesson.FormatVersion+1), 0o600))
	if err := s.Sync(t.Context()); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer line gave %v", err)
	}
	must(t, os.WriteFile(s.Path(formatFile), fmt.Appendln(nil, lesson.FormatVersion+1), 0o600))
	if _, err := Open(s.Dir(), Options{}); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer format file gave %v", err)
	}
}
