package background

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/config"
	_ "rlhf/internal/testenv/seeded"
)

func optedIn(t *testing.T) config.Reflect {
	t.Setenv("RLHF_HOME", t.TempDir())
	settings := config.Default().Reflect
	settings.Background = true
	return settings
}

// sending is a reflection of up to so many tokens, which calls during in place of a model.
func sending(tokens int, during func(context.Context) error) Reflect {
	return func(ctx context.Context, maxTokens int, book func(Run) error) (Run, error) {
		run := Run{Messages: 1, Tokens: min(tokens, maxTokens)}
		return run, errors.Join(book(run), during(ctx))
	}
}

func succeed(context.Context) error { return nil }

func read(t interface{ Fatal(...any) }) Ledger {
	ledger, err := Read()
	if err != nil {
		t.Fatal(err)
	}
	return ledger
}

func TestAllProjectsShareTheDaysTokens(t *testing.T) {
	settings := optedIn(t)
	rapid.Check(t, func(t *rapid.T) {
		_ = os.RemoveAll(os.Getenv("RLHF_HOME"))
		wanted := 0
		for _, tokens := range rapid.SliceOfN(rapid.IntRange(1, 80_000), 1, 4).Draw(t, "runs") {
			job := Job{rapid.SampledFrom([]string{"shop", "blog"}).Draw(t, "project"), "claude"}
			if err := Work(t.Context(), job, settings, sending(tokens, succeed)); err != nil {
				t.Fatal(err)
			}
			wanted += tokens
		}
		if used := read(t).Usage(time.Now()).Background; used != min(wanted, settings.MaxTokens) {
			t.Fatalf("used %d tokens of %d wanted", used, wanted)
		}
		if used := read(t).Usage(time.Now().Add(day)); used != (Usage{}) {
			t.Fatalf("a day later, %v still counts", used)
		}
	})
}

func TestARunIsBookedBeforeItSendsAndKeepsOthersOut(t *testing.T) {
	settings, other := optedIn(t), Job{"blog", "codex"}
	err := Work(t.Context(), Job{"shop", "claude"}, settings, sending(500, func(ctx context.Context) error {
		if ledger := read(t); !Working() || len(ledger) != 1 || !ledger[0].Unfinished || ledger[0].Tokens != 500 {
			t.Errorf("during a run, Working is %v and the ledger %+v", Working(), ledger)
		}
		return Work(ctx, other, settings, sending(1, func(context.Context) error { return errors.New("a second worker ran") }))
	}))
	if ledger := read(t); err != nil || Working() || len(ledger) != 1 || ledger[0].Unfinished {
		t.Errorf("after a run: %v, %+v", err, ledger)
	}
	if other.isDue(time.Now()) || !other.isDue(time.Now().Add(2*busyWait)) {
		t.Error("the job that was turned away should be due soon, but not at once")
	}
}

func TestFailuresDoubleThePauseUntilASuccess(t *testing.T) {
	settings, job := optedIn(t), Job{"shop", "claude"}
	fail := func(context.Context) error { return errors.New("logged out") }
	for _, step := range []struct {
		model func(context.Context) error
		pause time.Duration
	}{{fail, 2 * Interval}, {fail, 4 * Interval}, {succeed, Interval}} {
		before := time.Now()
		_ = Work(t.Context(), job, settings, sending(1, step.model))
		if job.isDue(before.Add(step.pause-time.Minute)) || !job.isDue(time.Now().Add(step.pause)) {
			t.Errorf("the pause is not %v", step.pause)
		}
	}
	if !job.isDue(time.Now().Add(-365 * day)) {
		t.Error("a wait that began under a wrong clock holds")
	}
}

func TestAWorkerGivesUpAtItsLimit(t *testing.T) {
	settings := optedIn(t)
	settings.Timeout = time.Millisecond
	_ = Work(t.Context(), Job{"shop", "claude"}, settings, sending(1, func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}))
	if ledger := read(t); len(ledger) != 1 || !strings.Contains(ledger[0].Error, "gave up after 6ms") {
		t.Errorf("the ledger is %+v", ledger)
	}
}
