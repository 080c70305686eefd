package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"

	"rlhf/internal/lesson"
	"rlhf/internal/store/lookup"
)

// skimmed has a tool call's hook write the look-up file, and returns what that holds.
func skimmed(t *testing.T, dir string) map[uint64][]string {
	t.Helper()
	s := open(t, dir)
	must(t, s.Skim(t.Context()))
	must(t, s.Close())
	file, err := lookup.Open(s.Path(lookupFile))
	must(t, err)
	defer func() { _ = file.Close() }()
	all := map[uint64][]string{}
	must(t, file.Each(func(key uint64, value []byte) { all[key] = append(all[key], string(value)) }))
	return all
}

func TestALookupFileBuiltOnTheLastIsTheSameAsANewOne(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	s := open(t, dir)
	change := func(id int) lesson.Event {
		ev := created(fmt.Sprint("l", id), fmt.Sprint("Wording ", random.Int()))
		ev.Lesson.Strength = float64(random.IntN(4)) / 4
		// The broad cue has more lessons than a key yields.
		ev.Lesson.Cues = &lesson.Cues{Paths: []string{"*.ts", fmt.Sprintf("src/file%d.go", random.IntN(50))}}
		switch random.IntN(5) {
		case 0:
			ev.Lesson.Status = lesson.Forgotten
		case 1:
			check := lesson.Check{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: fmt.Sprint("tool", random.IntN(20))}}
			ev.Lesson.Guard = &lesson.Guard{State: lesson.GuardOn, Mode: lesson.Remind, Checks: []lesson.Check{check}}
		}
		return ev
	}
	var first []lesson.Event
	for id := range 2 * maxBroad {
		first = append(first, change(id))
	}
	write(t, s, first...)
	skimmed(t, dir)
	for step := range 60 {
		write(t, s, change(random.IntN(3*maxBroad)), change(random.IntN(3*maxBroad)))
		must(t, s.carryCues(&lookup.Builder{}))
		carried := skimmed(t, dir)
		must(t, os.Remove(s.Path(lookupFile)))
		if fresh := skimmed(t, dir); !reflect.DeepEqual(carried, fresh) {
			t.Fatalf("step %d: got %d keys, and want other values under %d", step, len(carried), len(fresh))
		}
	}
}

func TestAVisitorOfGuardsMayOpenTheIndex(t *testing.T) {
	dir, want := t.TempDir(), []string{"a", "b", "c"}
	writer := open(t, dir)
	for _, id := range want {
		ev := created(id, "Rule "+id)
		check := lesson.Check{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: "npm"}}
		ev.Lesson.Guard = &lesson.Guard{State: lesson.GuardOn, Mode: lesson.Remind, Checks: []lesson.Check{check}}
		write(t, writer, ev)
	}
	skimmed(t, dir)
	s := open(t, dir)
	if must(t, s.Skim(t.Context())); !s.skimmed() {
		t.Fatal("the look-up file is not in use")
	}
	var got []string
	_, err := s.AnyTriggered(func(l lesson.Lesson) bool {
		got = append(got, l.ID)
		s.indexed()
		return false
	}, "npm")
	if err != nil || s.skimmed() || !reflect.DeepEqual(got, want) {
		t.Errorf("visited %q; %v", got, err)
	}
}
