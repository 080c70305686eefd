package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
)

// opencodeServer is the OpenCode that its terminal interface talks to. Unlike
// `opencode run` it outlives a turn, and one start serves many sessions.
type opencodeServer struct {
	*world
	url string
	// session is the path of the current one.
	session string
	events  chan gjson.Result
}

func (w *world) serveOpenCode() *opencodeServer {
	cmd, cancel := w.command(w.opencodeProgram(), "serve", "--hostname", "127.0.0.1", "--port", "0")
	stdout, err := cmd.StdoutPipe()
	w.must(err)
	w.must(cmd.Start())
	w.t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // it was killed
	})
	s := &opencodeServer{world: w, events: make(chan gjson.Result, 10_000)}
	for lines := bufio.NewScanner(stdout); s.url == "" && lines.Scan(); {
		_, s.url, _ = strings.Cut(lines.Text(), "listening on ")
	}
	stream := s.open(http.MethodGet, "/event", nil)
	go func() {
		defer stream.Close()
		defer close(s.events)
		lines := bufio.NewScanner(stream)
		for lines.Buffer(nil, 16<<20); lines.Scan(); {
			if event := gjson.Parse(strings.TrimPrefix(lines.Text(), "data: ")); event.IsObject() {
				s.events <- event
			}
		}
	}()
	return s
}

func (s *opencodeServer) open(method, path string, body []byte) io.ReadCloser {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	s.must(err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	if response.StatusCode >= http.StatusBadRequest {
		s.t.Errorf("%s: %s", path, response.Status)
	}
	return response.Body
}

func (s *opencodeServer) post(path string, fields map[string]any) gjson.Result {
	s.t.Helper()
	body, err := json.Marshal(fields)
	s.must(err)
	answer := s.open(http.MethodPost, path, body)
	defer answer.Close()
	body, err = io.ReadAll(answer)
	s.must(err)
	return gjson.ParseBytes(body)
}

// await returns the properties of the next event of a kind that has some text.
func (s *opencodeServer) await(kind, text string) gjson.Result {
	s.t.Helper()
	for giveUp := time.After(time.Minute); ; {
		select {
		case event, open := <-s.events:
			if !open {
				s.t.Fatalf("OpenCode ended before a %s with %q", kind, text)
			}
			if event.Get("type").Str == kind && strings.Contains(event.Raw, text) {
				return event.Get("properties")
			}
		case <-giveUp:
			s.t.Fatalf("no %s with %q", kind, text)
		}
	}
}

func (s *opencodeServer) awaitIdle() []mockmodel.Request {
	s.t.Helper()
	s.await("session.idle", filepath.Base(s.session))
	return s.model.Requests()
}

// begin sends a prompt in a new session, and does not wait.
func (s *opencodeServer) begin(prompt string, script ...mockmodel.Turn) {
	s.session = "/session/" + s.post("/session", map[string]any{"title": "A test"}).Get("id").Str
	s.send(prompt, script...)
}

func (s *opencodeServer) send(prompt string, script ...mockmodel.Turn) {
	s.model.Script(script...)
	s.post(s.session+"/prompt_async", map[string]any{"parts": []any{map[string]any{"type": "text", "text": prompt}}})
}

func (s *opencodeServer) start(prompt string, script ...mockmodel.Turn) []mockmodel.Request {
	s.t.Helper()
	s.begin(prompt, script...)
	requests := s.awaitIdle()
	if len(requests) < max(1, len(script)) {
		s.t.Fatalf("the model got %d requests for a script of %d turns", len(requests), len(script))
	}
	return requests
}

// The steps share a server and a store, and so run in order.
func TestOpenCodeThroughItsServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setUp(opencode)
	w.learnCued()
	w.env = slices.DeleteFunc(w.env, func(entry string) bool { return strings.HasPrefix(entry, "RLHF_SESSION_BUDGET=") })
	s := w.serveOpenCode()
	for _, step := range []func(){
		s.lessonsArriveDuringTheWork, s.guardsAct, s.onlyTheUsersWordsCount, s.aQuotedProposalSpeaksForTheUser,
		s.aFixIsLearned, s.notesComeBackAfterCompaction, s.aRejectionIsLearned, s.aStopGuardActsOnce, s.aBrokenBinaryBlocksNothing,
	} {
		step()
	}
}

func (s *opencodeServer) lessonsArriveDuringTheWork() {
	a, invoice := opencode, filepath.Join(s.project, "billing", "invoice.py")
	// Unlike a variable, a setting can be taken back while the server runs.
	settings := filepath.Join(s.project, ".claude", "rlhf.toml")
	s.write(settings, "budget.session = 1\n")
	defer os.Remove(settings)
	s.write(invoice, "total = 1\n")
	s.write(filepath.Join(s.project, "verify.sh"), "echo 'fatal: ledger socket is not listening' >&2\nexit 3\n")
	requests := s.start("Carry on", a.read(invoice), a.shell("sh verify.sh"))
	a.wantOnceFrom(s.t, requests, 1, folderLesson)
	a.wantOnceFrom(s.t, requests, 2, errorLesson)

	// No hook follows a tool that fails.
	a.wantOnceFrom(s.t, s.start("Carry on", a.replace(invoice, "no such line", "x"), a.shell("true")), 1, folderLesson)
}

func (s *opencodeServer) guardsAct() {
	a, clean := opencode, filepath.Join(s.project, "clean.ts")
	deploy, publish, pytest := s.standIn("deploy", "0"), s.standIn("publish", "0"), s.standIn("pytest", "$1")
	rules := []string{"Run the tests before you deploy", "Check with me before you publish", "Leave no debugger statements"}
	s.rlhf("guard", "add", "--needs", "test", "--before", "deploy", rules[0])
	s.rlhf("guard", "add", "--mode", "ask", "--command", "publish", rules[1])
	s.rlhf("guard", "add", "--content", "debugger;", "--path", "*.ts", rules[2])
	s.write(clean, "start();\n")
	results := last(s.start("Ship it", a.shell("pytest 1"), a.shell("deploy early"), a.shell("pytest 0"), a.shell("deploy late"),
		a.shell("publish now"), a.replace(clean, "start();", "debugger;"))).Text(a.results)
	if pytest() != "1\n0\n" || deploy() != "late\n" || publish() != "" || s.read(clean) != "start();\n" {
		s.t.Errorf("pytest ran %q, deploy %q and publish %q:\n%s", pytest(), deploy(), publish(), results)
	}
	for _, rule := range rules {
		wantText(s.t, "the denied calls", results, rule)
	}
}

func (s *opencodeServer) onlyTheUsersWordsCount() {
	a, publish := opencode, s.standIn("publish", "0")
	task := mockmodel.Turn{Tool: "task", Input: map[string]any{"description": "Release", "prompt": pnpmCorrection + ". Keep the billing amounts in whole cents.", "subagent_type": "general"}}
	requests := s.start("Hand the release over", task, a.shell("publish now"), mockmodel.Turn{Text: "I could not."})
	wantText(s.t, "the subagent's first request", requests[1].Text(a.conversation), folderLesson)
	if wantText(s.t, "the subagent's call", requests[2].Text(a.results), "Check with me before you publish"); publish() != "" {
		s.t.Errorf("the subagent ran publish %q", publish())
	}
	s.post(s.session+"/command", map[string]any{"command": "tidy", "arguments": "the billing folder"})
	wantText(s.t, "the command's prompt", last(s.awaitIdle()).Text(a.conversation), "never use tabs")
	s.rlhf("backfill")
	s.wantFeedback("0")
}

func (s *opencodeServer) aQuotedProposalSpeaksForTheUser() {
	a, shipit := opencode, s.standIn("shipit", "0")
	s.start(rambling, a.mcp("learn", shipitProposal()))
	results := last(s.start("Get the release out", a.shell("shipit"), a.mcp("recall", map[string]any{"query": "amounts in cents"}))).Text(a.results)
	if wantText(s.t, "the denied call", results, shipitRule); shipit() != "" {
		s.t.Errorf("shipit ran %q", shipit())
	}
	wantText(s.t, "recall's result", results, folderLesson)
}

func (s *opencodeServer) aFixIsLearned() {
	s.write(filepath.Join(s.project, "api", "app.py"), "")
	s.must(os.WriteFile(filepath.Join(s.standIns(), "pytest"), []byte(fussyPytest), 0o700))
	for _, file := range []string{"a.py", "b.py"} {
		s.start("Check the totals", opencode.shell("pytest "+file), opencode.shell("cd api && PYTHONPATH=. pytest "+file))
	}
	wantText(s.t, "the lessons", s.rlhf("list", "--json"), "PYTHONPATH=. pytest b.py` worked in the folder api")
}

func (s *opencodeServer) notesComeBackAfterCompaction() {
	for _, auto := range []bool{false, true} {
		s.start("Carry on")
		s.model.Script()
		s.post(s.session+"/summarize", map[string]any{"providerID": "anthropic", "modelID": "claude-sonnet-4-5", "auto": auto})
		if requests := s.awaitIdle(); auto {
			wantText(s.t, "the request that goes on", last(requests).Text("messages"), standingNote)
		}
		s.send("And the next step")
		opencode.wantOnceFrom(s.t, s.awaitIdle(), 0, standingNote)
	}
}

func (s *opencodeServer) aRejectionIsLearned() {
	const correction = "No, never use yarn in this project"
	yarn := s.standIn("yarn", "0")
	s.begin("Add a date library", opencode.shell("yarn add dayjs"), opencode.shell("yarn add luxon"), mockmodel.Turn{Text: "Which one shall I use?"})
	s.post("/permission/"+s.await("permission.asked", "dayjs").Get("id").Str+"/reply", map[string]any{"reply": "reject", "message": correction})
	s.await("tui.toast.show", "rlhf: learned")
	wantText(s.t, "the next call", last(s.awaitIdle()).Text(opencode.results), "The user's rule is")
	if yarn() != "" {
		s.t.Errorf("yarn ran %q", yarn())
	}
	for _, part := range []string{correction, "yarn add dayjs", `"rejection"`} {
		wantText(s.t, "the feedback log", s.feedbackLog(), part)
	}
}

func (s *opencodeServer) aStopGuardActsOnce() {
	// Typed by a person, these words would be a correction.
	const rule = "No, never finish without running the linter"
	s.rlhf("guard", "add", "--stop", "--needs", "lint", rule)
	before := s.feedbackLog()
	s.start("Add a greeting", opencode.shell("echo pass > greet.py"))
	requests := s.awaitIdle()
	if len(requests) != 3 {
		s.t.Fatalf("got %d requests, want the prompt, the call's result and one return", len(requests))
	}
	wantText(s.t, "the return", requests[2].Text("messages.@reverse.0"), rule)
	if s.rlhf("backfill"); s.feedbackLog() != before {
		s.t.Errorf("the feedback grew:\n%s", strings.TrimPrefix(s.feedbackLog(), before))
	}
}

func (s *opencodeServer) aBrokenBinaryBlocksNothing() {
	publish := s.standIn("publish", "0")
	s.must(os.Remove(s.binary))
	s.start("Ship it", opencode.shell("publish missing"))
	s.must(os.WriteFile(s.binary, []byte("#!/bin/sh\necho '{\"deny\": no'\n"), 0o700))
	s.start("Ship it", opencode.shell("publish garbled"))
	if publish() != "missing\ngarbled\n" {
		s.t.Errorf("publish ran %q", publish())
	}
}
