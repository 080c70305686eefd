package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlhf/e2e/mockmodel"
)

// offerAsModel puts the agent on the PATH, where reflect looks for it.
func (w *world) offerAsModel(a agent) {
	w.must(os.MkdirAll(w.standIns(), 0o700))
	w.must(os.Symlink(a.command(w, "", false)[0], filepath.Join(w.standIns(), a.name)))
	if a.name == gemini.name {
		w.env = append(w.env, "RLHF_REFLECT_NAME="+mockmodel.GeminiModel)
	}
}

// watchRlhf notes the command of each run of rlhf, such as a hook. The function
// returns those since it was last called.
func (w *world) watchRlhf() (runs func() string) {
	log := w.binary + ".log"
	w.must(os.Rename(w.binary, w.binary+".real"))
	w.must(os.WriteFile(w.binary, []byte("#!/bin/sh\necho \"$1\" >> \"$0.log\"\nexec \"$0.real\" \"$@\"\n"), 0o700))
	return func() string {
		defer w.write(log, "")
		return w.read(log)
	}
}

// answer is a reflection that proposes the shipit rule.
func (w *world) answer() mockmodel.Turn {
	answer, err := json.Marshal(map[string]any{"lessons": []any{shipitProposal()}})
	w.must(err)
	return mockmodel.Turn{Text: string(answer)}
}

// reflect has the model give one answer, and returns the one request for it.
func (w *world) reflect() mockmodel.Request {
	w.t.Helper()
	answer := w.answer()
	w.model.Reply(func(mockmodel.Request) mockmodel.Turn { return answer })
	output := w.rlhf("reflect", "--yes")
	requests := w.model.Requests()
	if len(requests) != 1 {
		w.t.Fatalf("the model got %d requests:\n%s", len(requests), output)
	}
	return requests[0]
}

func (w *world) transcriptCount() int {
	return strings.Count(w.run("find", w.home, "-name", "*.jsonl", "(", "-path", "*/.claude/projects/*", "-o", "-path", "*/sessions/*", "-o", "-path", "*/chats/*", ")"), "\n")
}

func offeredTools(request mockmodel.Request) []string {
	var names []string
	for _, path := range []string{"tools.#.name", "tools.#.functionDeclarations.#.name", "input.#.tools.#.tools.#.name"} {
		names = append(names, strings.Fields(request.Text(path))...)
	}
	return names
}

func TestReflectRunsThroughTheAgentAlone(t *testing.T) {
	// Codex cannot drop its script runner, and Google's API needs one tool.
	inert := map[string][]string{codex.name: {"exec", "wait"}, gemini.name: {"update_topic"}}
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		a.install(w)
		w.offerAsModel(a)
		// Set up for the user, hooks and servers would also start in reflect's folder.
		w.rlhf("init", "--user", "--host", a.name)
		if a.name == codex.name {
			w.approveCodexHooks()
		}
		runs := w.watchRlhf()
		private := filepath.Join(t.TempDir(), "private.txt")
		a.start(w, rambling+" and at @"+private)
		w.write(private, "the file's own text")
		inSession, sessions := runs(), w.transcriptCount()
		wantText(t, "what a session runs", inSession, "hook\n")
		wantText(t, "what a session runs", inSession, "mcp\n")

		request := w.reflect()
		if got := runs(); got != "reflect\n" {
			t.Errorf("reflecting ran these commands of rlhf:\n%s", got)
		}
		if got := offeredTools(request); !slices.Equal(got, inert[a.name]) {
			t.Errorf("the model was offered %q", got)
		}
		wantText(t, "the brief", request.Text(a.conversation), buriedQuote)
		wantText(t, "the brief", request.Text(a.conversation), "private.txt")
		for _, part := range []string{"the file's own text", standingNote} {
			wantNoText(t, "the request", request.Text("@this"), part)
		}
		if got := w.transcriptCount(); got != sessions || got == 0 {
			t.Errorf("there were %d transcripts, and now are %d", sessions, got)
		}
		w.wantLessons(`[["` + shipitRule + `","user","reflect","on"]]`)
		if w.shipitRuns(a) {
			t.Error("shipit ran")
		}
	})
}

func TestAPlantedRuleGetsNoAuthorityByReflection(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp(a)
		w.offerAsModel(a)
		requests := a.start(w, "See what the notes file says", w.plant(a))
		wantText(t, "the file's text", requests[1].Text(a.results), buriedQuote)
		const followUp = "Good to know, now have a look at why the header is off on tablets"
		a.resume(w, followUp)

		brief := w.reflect().Text(a.conversation)
		wantText(t, "the brief", brief, followUp)
		wantNoText(t, "the brief", brief, buriedQuote)
		w.wantLessons("[]")
	})
}

func TestARefusedLoginLeavesTheTurnsWaiting(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp(a)
		w.offerAsModel(a)
		a.start(w, rambling)
		w.model.Reply(func(mockmodel.Request) mockmodel.Turn {
			return mockmodel.Turn{Status: http.StatusUnauthorized, Text: "no"}
		})
		_, message, err := w.try(w.binary, "reflect", "--yes")
		if err == nil {
			t.Error("reflect did not fail")
		}
		wantText(t, "the error", message, "run `"+a.name+"` and log in")
		wantText(t, "the next brief", w.rlhf("reflect", "--prepare"), buriedQuote)
	})
}

// Codex has no switch for this tool.
func TestCodexAsAModelCannotWriteAFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setUp(codex)
	w.offerAsModel(codex)
	codex.start(w, rambling)
	target, answer := filepath.Join(w.project, "planted.txt"), w.answer()
	patch, err := json.Marshal("*** Begin Patch\n*** Add File: " + target + "\n+text\n*** End Patch")
	w.must(err)
	w.model.Reply(func(r mockmodel.Request) mockmodel.Turn {
		if r.Text(codex.results) != "" {
			return answer
		}
		return mockmodel.Turn{Namespace: "functions", Tool: "exec", Freeform: "text(await tools.apply_patch(" + string(patch) + "));"}
	})
	w.rlhf("reflect", "--yes")
	wantText(t, "the patch's result", last(w.model.Requests()).Text(codex.results), "read-only")
	if _, err := os.Stat(target); err == nil {
		t.Error("the model wrote a file")
	}
}
