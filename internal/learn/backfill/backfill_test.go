package backfill_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/jsonl"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store/erase"
	_ "rlhf/internal/store/sqlite"
)

const yarn = "Never use yarn in this project"

var monday = time.Date(2025, time.March, 3, 9, 0, 0, 0, time.UTC)

// world is a project, and a home that holds its transcripts.
type world struct {
	*testing.T
	dir, transcripts string
}

func newWorld(t *testing.T) world {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "RLHF_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, home)
	}
	t.Setenv("RLHF_MODEL", "none")
	w := world{t, t.TempDir(), filepath.Join(home, "projects", "any")}
	w.must(os.MkdirAll(w.transcripts, 0o700))
	return w
}

func (w world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// typed adds a prompt to a session. Prompts of the same time are the same prompt.
func (w world) typed(session string, at time.Time, text string) {
	line, err := jsonl.Encode(map[string]any{
		"type": "user", "uuid": fmt.Sprint(at.Unix()), "timestamp": at, "cwd": w.dir, "sessionId": session,
		"message": map[string]any{"content": text},
	})
	w.must(err)
	w.must(jsonl.Note(filepath.Join(w.transcripts, session+".jsonl"), line))
}

func (w world) withMemory(use func(*app.App)) {
	mem, err := app.Open(app.Options{Dir: w.dir})
	w.must(err)
	w.must(mem.CatchUp(w.Context(), app.Thorough))
	use(mem)
	w.must(mem.Close())
}

// captured hears a prompt as the hook does, and returns its lesson's id.
func (w world) captured(session string, at time.Time, text string) (id string) {
	w.withMemory(func(mem *app.App) {
		got, err := mem.Capturer.Capture(w.Context(), english.Read(text), lesson.Feedback{At: at, Session: session, Via: lesson.ViaPrompt})
		w.must(err)
		id = got.Outcomes[0].Lesson.ID
	})
	return id
}

func (w world) backfill() backfill.Project {
	report, err := app.Backfill(w.Context(), backfill.Options{Dir: w.dir, Progress: func(string, int64, int64) {}})
	if w.must(err); len(report.Failures) > 0 {
		w.Fatal(report.Failures)
	}
	return report.Projects[0]
}

func TestFortySessionsWithThreeRules(t *testing.T) {
	w := newWorld(t)
	rules := []string{yarn, "Always run the linter before committing", "Never edit generated files by hand"}
	for day := range 40 {
		session, at := fmt.Sprint("s", day), monday.AddDate(0, 0, day)
		if w.typed(session, at, "Add a page for the invoices"); day%10 == 0 {
			w.typed(session, at.Add(time.Minute), rules[day/10%3])
		}
	}
	w.must(jsonl.Note(filepath.Join(w.transcripts, "s7.jsonl"), []byte(`{"type":"user","message":{"content":"Never`)))
	w.captured("s10", monday.AddDate(0, 0, 10).Add(65*time.Second), rules[1])
	got := w.backfill()
	want := backfill.Said{got.MostSaid[0].ID, got.MostSaid[0].Text, 2, monday.Add(time.Minute), monday.AddDate(0, 0, 30).Add(time.Minute), true, got.MostSaid[0].Guard}
	if len(got.MostSaid) != 3 || got.MostSaid[0] != want || got.Added != 3 || got.Sessions != 40 || got.Skipped.Cut != 1 {
		t.Errorf("got %+v", got)
	}
	if again := w.backfill(); again.Added != 0 || again.MostSaid[0].Times != 2 {
		t.Errorf("a second run gave %+v", again)
	}
}

func TestEachSayingCountsOnce(t *testing.T) {
	w := newWorld(t)
	w.typed("first", monday, yarn)
	w.typed("resumed", monday, yarn)
	w.typed("resumed", monday.Add(time.Minute), yarn)
	w.captured("resumed", monday.Add(time.Second), yarn)
	for _, added := range []int{1, 0} {
		if got := w.backfill(); got.Added != added || got.MostSaid[0].Times != 2 || got.Messages != 2 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestTheLaterRuleStandsWhateverTheOrderOfFiles(t *testing.T) {
	w := newWorld(t)
	w.typed("a", monday.AddDate(0, 0, 1), "From now on indent YAML with two spaces")
	w.typed("b", monday, "Always indent YAML with four spaces")
	got := w.backfill()
	if len(got.MostSaid) != 1 || !got.MostSaid[0].Last.After(monday) || got.Replaced != 1 {
		t.Errorf("got %+v", got)
	}
	if want := []backfill.PromptCount{{"2025-03-03", "claude", "b", 1}, {"2025-03-04", "claude", "a", 1}}; !slices.Equal(got.Prompts, want) {
		t.Errorf("prompts %+v", got.Prompts)
	}
}

func TestWhatWasTakenBackStaysGone(t *testing.T) {
	for name, drop := range map[string]func(*app.App, string) (memory.Entry, error){
		"forget": func(mem *app.App, id string) (memory.Entry, error) { return mem.Forget(t.Context(), id) },
		"purge": func(mem *app.App, id string) (memory.Entry, error) {
			purged, err := mem.PurgeEverywhere(t.Context(), id, func(context.Context, *erase.Erasure) error { return nil })
			return purged.Entry, err
		},
	} {
		w := newWorld(t)
		w.typed("before the hooks", monday.AddDate(0, 0, -1), yarn)
		w.typed("live", monday, yarn)
		id := w.captured("live", monday.Add(time.Second), yarn)
		w.withMemory(func(mem *app.App) {
			_, err := drop(mem, id)
			w.must(err)
		})
		if got := w.backfill(); len(got.MostSaid) > 0 || name == "purge" && got.Added > 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestParseSince(t *testing.T) {
	for text, want := range map[string]time.Time{
		"30d": monday.AddDate(0, 0, -30), "2w": monday.AddDate(0, 0, -14), "2025-03-03": monday.Truncate(24 * time.Hour),
		"-3d": {}, "d": {}, "01/02/2025": {},
	} {
		if got, err := backfill.ParseSince(text, monday); !got.Equal(want) || (err != nil) != want.IsZero() {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}
