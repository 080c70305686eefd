package hook

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"rlhf/internal/app"
	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/host/claude"
	"rlhf/internal/host/hosttest"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// twins makes each call in two sessions, one of which never finds a look-up file.
type twins struct {
	*testing.T
	*rand.Rand
	dir, home string
	agent     hosttest.Fixtures
	taught    []string
}

func (w *twins) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *twins) pick(words string) string {
	all := strings.Fields(words)
	return all[w.IntN(len(all))]
}

func (w *twins) command() lesson.Command {
	return lesson.Command{Program: w.pick("git npm"), Sub: []string{w.pick("push test")}}
}

func (w *twins) commandLine() string { c := w.command(); return c.Program + " " + c.Sub[0] }

func (w *twins) lesson() lesson.Lesson {
	l := lesson.Lesson{Source: lesson.FromUser}
	l.Text = fmt.Sprintf("The ledger%c%c belongs to team%d of floor%d", 'a'+w.IntN(26), 'a'+w.IntN(26), w.Uint32(), w.Uint32())
	pattern, needs := []string{w.pick("*.ts api/ api/main.go")}, &lesson.Need{Task: "test"}
	if w.IntN(2) == 0 {
		l.Cues = []*lesson.Cues{{Paths: pattern}, {Commands: []string{w.commandLine()}}}[w.IntN(2)]
		return l
	}
	check := []lesson.Check{
		{Kind: lesson.CommandCheck, Command: new(w.command())},
		{Kind: lesson.PathCheck, Paths: pattern},
		{Kind: lesson.OrderCheck, Command: &lesson.Command{Program: "git", Sub: []string{"push"}}, Needs: needs},
		{Kind: lesson.StopCheck, Needs: needs},
	}[w.IntN(4)]
	l.Guard = &lesson.Guard{State: lesson.GuardOn, Mode: lesson.GuardModes[w.IntN(3)], Checks: []lesson.Check{check}, ByHand: true}
	return l
}

// change forgets a lesson, or adds one to the project's store or the user's.
func (w *twins) change() {
	w.must(app.Use(w.Context(), app.Options{Dir: w.dir}, func(a *app.App) (err error) {
		if len(w.taught) > 0 && w.IntN(3) == 0 {
			_, err = a.Forget(w.Context(), w.taught[0])
			w.taught = w.taught[1:]
			return err
		}
		if w.IntN(3) == 0 {
			a, err = a.Everywhere()
			w.must(err)
		}
		outcomes, err := a.Learn(w.Context(), memory.Proposal{Lesson: w.lesson(), KeepsGuard: true})
		w.must(err)
		w.taught = append(w.taught, outcomes[0].Lesson.ID)
		return nil
	}, w.must))
}

func (w *twins) lookups() (paths []string) {
	for _, folder := range []string{filepath.Join(w.dir, ".claude"), w.home} {
		found, err := filepath.Glob(filepath.Join(folder, "memory", "index", "*.lookup"))
		w.must(err)
		paths = append(paths, found...)
	}
	return paths
}

func (w *twins) damage() {
	for _, path := range w.lookups() {
		data, err := os.ReadFile(path)
		w.must(err)
		switch at := w.IntN(len(data) + 1); {
		case at == len(data) || w.IntN(3) == 0:
			data = data[:at]
		case w.IntN(2) == 0:
			clear(data[at:])
		default:
			data[at] ^= 1 << w.IntN(8)
		}
		w.must(os.WriteFile(path, data, 0o600))
	}
}

// outcome is the reply to a call and the session's state after it, less the times of holds.
func (w *twins) outcome(id string, kind host.Kind, fields hosttest.Object) (reply, state string) {
	payload, err := w.agent.Payload(hosttest.Session{ID: id, Dir: w.dir}, kind, fields)
	w.must(err)
	var out bytes.Buffer
	guarded(claude.Host{}, Command{Host: "claude"}, bytes.NewReader(payload), &out, time.Minute, nil)
	s, err := session.Open(w.dir, id)
	w.must(err)
	saved, _ := os.ReadFile(strings.TrimSuffix(s.BaselinePath(), ".baseline") + ".jsonl")
	return out.String(), regexp.MustCompile(`"offset":\d{19}`).ReplaceAllString(string(saved), "")
}

// call returns the reply, and whether the look-up files served as they were.
func (w *twins) call() (reply string, served bool) {
	kind, file := []host.Kind{host.PreTool, host.PostTool}[w.IntN(2)], filepath.Join(w.dir, w.pick("web/app.ts api/main.go notes.md"))
	fields := []hosttest.Object{w.agent.Shell(w.commandLine()), w.agent.Shell("cat " + filepath.ToSlash(file)), w.agent.Create(file, "text")}[w.IntN(3)]
	before := map[string]os.FileInfo{}
	for _, path := range w.lookups() {
		before[path], _ = os.Stat(path)
		w.must(os.Rename(path, path+".hidden"))
	}
	want, wantState := w.outcome("slow", kind, fields)
	for _, path := range w.lookups() {
		w.must(os.Remove(path))
	}
	for path := range before {
		w.must(os.Rename(path+".hidden", path))
	}
	reply, state := w.outcome("quick", kind, fields)
	if reply != want || state != wantState {
		w.Fatalf("%v %v:\ngot %s\n%s\nwant %s\n%s", kind, fields, reply, state, want, wantState)
	}
	served = len(before) > 0
	for path, info := range before {
		now, err := os.Stat(path)
		served = served && err == nil && os.SameFile(info, now)
	}
	return reply, served
}

func TestTheLookupFileChangesNoAnswer(t *testing.T) {
	var quiet, stopped, recalled int
	for seed := range uint64(4) {
		dir, dirErr := filepath.EvalSymlinks(t.TempDir())
		agent, err := hosttest.For("claude")
		w := &twins{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), dir: dir, home: t.TempDir(), agent: agent}
		w.must(errors.Join(dirErr, err))
		t.Setenv("RLHF_HOME", w.home)
		t.Setenv("RLHF_MODEL", "none")
		t.Setenv("CLAUDE_PROJECT_DIR", "")
		for step := range 100 {
			if step < 2 || w.IntN(8) == 0 {
				w.change()
			} else if w.IntN(10) == 0 {
				w.damage()
			}
			switch reply, served := w.call(); {
			case !served:
			case reply == "":
				quiet++
			case strings.Contains(reply, "permissionDecision"):
				stopped++
			default:
				recalled++
			}
		}
		if failures, err := Failures(time.Time{}); err != nil || len(failures) > 0 {
			t.Fatalf("seed %d: %v, %v", seed, failures, err)
		}
	}
	if min(quiet, stopped, recalled) == 0 {
		t.Errorf("the files served %d quiet calls, %d that were stopped and %d that recalled", quiet, stopped, recalled)
	}
}
