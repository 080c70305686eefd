package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"rlhf/internal/host"
	"rlhf/internal/host/claude"
	"rlhf/internal/lesson"
	_ "rlhf/internal/store/sqlite"
)

type panicking struct{ claude.Host }

func (panicking) LastTurn(string, string) (lesson.Turn, error) { panic("boom") }

func prompt(dir, session, text string) io.Reader {
	return strings.NewReader(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":%q,"cwd":%q,"prompt":%q}`, session, dir, text))
}

func lastFailure(t *testing.T) string {
	t.Helper()
	failures, err := Failures(time.Time{})
	if err != nil || len(failures) == 0 {
		t.Fatalf("no failure was recorded (%v)", err)
	}
	return failures[len(failures)-1].Error
}

func TestAHookThatFailsSaysNothingAndLeavesTheCause(t *testing.T) {
	neverClosed, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	for cause, c := range map[string]struct {
		agent host.Host
		stdin io.Reader
		limit time.Duration
	}{
		"panic: boom":       {panicking{}, prompt(t.TempDir(), "s", "hello"), time.Minute},
		"never ended":       {claude.Host{}, neverClosed, time.Millisecond},
		"the limit of 32":   {claude.Host{}, bytes.NewReader(make([]byte, lesson.MaxLineBytes+1)), time.Minute},
		"no-such-directory": {claude.Host{}, prompt(filepath.Join(t.TempDir(), "no-such-directory"), "s", "hello"), time.Minute},
	} {
		t.Setenv("RLHF_HOME", t.TempDir())
		var out bytes.Buffer
		guarded(c.agent, Command{Host: "claude"}, c.stdin, &out, c.limit, nil)
		if got := lastFailure(t); out.Len() > 0 || !strings.Contains(got, cause) {
			t.Errorf("want a failure with %q; got %q and output %q", cause, got, out.String())
		}
	}
}

func TestACorrectionSurvivesALockHeldElsewhere(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	dir := t.TempDir()
	memory := filepath.Join(dir, ".claude", "memory")
	if err := os.MkdirAll(memory, 0o700); err != nil {
		t.Fatal(err)
	}
	lock := flock.New(filepath.Join(memory, "store.lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	guarded(claude.Host{}, Command{Host: "claude"}, prompt(dir, "first", "never use yarn here"), io.Discard, time.Minute, nil)
	if got := lastFailure(t); !strings.Contains(got, "holds the store's lock") {
		t.Errorf("failure is %q", got)
	}
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	guarded(claude.Host{}, Command{Host: "claude"}, prompt(dir, "second", "add zod with yarn"), &out, time.Minute, nil)
	if !strings.Contains(out.String(), "Never use yarn") {
		t.Errorf("the next session got %q", out.String())
	}
}

func TestAFullFailureLogIsRotated(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	const failures = 600 // about a log and a third
	for range failures {
		recordFailure(Failure{}, errors.New(strings.Repeat("slow disk ", 50)))
	}
	kept, err := Failures(time.Time{})
	path, _ := FailureLog()
	if info, statErr := os.Stat(path); err != nil || statErr != nil || len(kept) != failures || info.Size() > maxFailureBytes {
		t.Fatalf("kept %d of %d: %v, %v", len(kept), failures, err, statErr)
	}
	if cleared, err := ClearFailures(func(Failure) bool { return true }); cleared != failures || err != nil {
		t.Fatalf("cleared %d: %v", cleared, err)
	}
}
