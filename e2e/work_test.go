package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/e2e/mockmodel"
)

const (
	folderLesson = "Keep every amount in whole cents"
	errorLesson  = "Start the fixture server with ./fixtures up"
)

// learnCued leaves no room at a session's start, so that only a cue can bring the lessons.
func (w *world) learnCued() {
	w.t.Helper()
	w.env = append(w.env, "RLHF_SESSION_BUDGET=1")
	w.write(filepath.Join(w.home, "lessons.jsonl"), `{"text":"`+folderLesson+`","within":["billing"]}
{"text":"`+errorLesson+`","cues":{"errors":["ledger socket is not listening"]}}
`)
	w.run("sh", "-c", `"$0" learn - < "$HOME/lessons.jsonl"`, w.binary)
}

// wantOnceFrom checks that a text is in no request before the one at first, and once in each from there.
func (a agent) wantOnceFrom(t *testing.T, requests []mockmodel.Request, first int, text string) {
	t.Helper()
	for i, request := range requests {
		want := 0
		if i >= first {
			want = 1
		}
		if got := strings.Count(request.Text(a.conversation), text); got != want {
			t.Errorf("request %d has %q %d times, want %d; the results were:\n%s", i, text, got, want, request.Text(a.results))
		}
	}
}

func TestLessonsArriveDuringTheWork(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp(a)
		w.learnCued()
		other, invoice := filepath.Join(w.project, "web", "page.py"), filepath.Join(w.project, "billing", "invoice.py")
		w.write(other, "title = 1\n")
		w.write(invoice, "total = 1\n")
		w.write(filepath.Join(w.project, "verify.sh"), "seq 1 2000\necho 'fatal: ledger socket is not listening' >&2\nexit 3\n")

		requests := a.start(w, "Carry on", a.read(other), a.read(invoice), a.replace(invoice, "total = 1", "total = 2"), a.shell("sh verify.sh"))
		// Request 2 is the one that the model answers with its edit.
		a.wantOnceFrom(t, requests, 2, folderLesson)
		a.wantOnceFrom(t, requests, 4, errorLesson)
		if got := w.read(invoice); got != "total = 2\n" {
			t.Errorf("the file holds %q", got)
		}
	})
}

func TestHooksThatSkipReadsStillBringAFoldersLesson(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setUp(claude)
	w.learnCued()
	settings, invoice := filepath.Join(w.project, ".claude", "settings.local.json"), filepath.Join(w.project, "billing", "invoice.py")
	w.must(os.WriteFile(settings, []byte(strings.ReplaceAll(w.read(settings), "|Read|Grep", "")), 0o600))
	wantText(t, "doctor's report", w.rlhf("doctor"), "older form")
	w.write(invoice, "total = 1\n")
	claude.wantOnceFrom(t, claude.start(w, "Carry on", claude.read(invoice)), 1, folderLesson)
}
