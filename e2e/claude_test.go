package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/lesson"
)

const (
	frame         = "<" + lesson.FrameTag
	billingLesson = "Back up the billing database before any migration"
)

func TestCorrectionReachesTheNextSession(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init")
	first := w.newSession("Add a date library",
		mockmodel.Turn{Tool: "Bash", Input: map[string]any{"command": "echo npm install dayjs"}},
		mockmodel.Turn{Text: "I added dayjs."})
	wantNoText(t, "the first request", first[0].Text("messages"), "pnpm")
	w.followUp("No, always use pnpm instead of npm in this project")

	next := w.newSession("Add a greeting file")[0].Text("messages")
	wantText(t, "the next session's request", next, frame)
	wantText(t, "the next session's request", next, "use pnpm instead of npm")

	log, err := os.ReadFile(filepath.Join(w.project, ".claude", "memory", "feedback", "feedback-log.jsonl"))
	w.must(err)
	for _, part := range []string{"Add a date library", "echo npm install dayjs", "I added dayjs."} {
		wantText(t, "the feedback log", string(log), part)
	}
	w.rlhf("doctor")
}

func TestNeutralPromptAddsNothing(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init")
	if request := w.newSession("Add error handling to the parser")[0].Text("messages"); strings.Count(request, frame) != 1 || !strings.Contains(request, standingNote) {
		t.Errorf("want the standing note alone:\n%s", request)
	}
	w.env = append(w.env, "RLHF_LIVE=false")
	wantNoText(t, "the request", w.newSession("Add error handling to the parser")[0].Text("messages"), frame)

	// With a lesson in the store, the session's start is the only injection.
	w.rlhf("learn", billingLesson)
	w.newSession("Add a greeting file")
	request := w.followUp("Return -1 when the list is empty")[0].Text("messages")
	if n := strings.Count(request, frame); n != 1 {
		t.Errorf("the conversation holds %d sets of notes, want 1:\n%s", n, request)
	}
	if stats := w.rlhf("stats", "--json"); gjson.Get(stats, "feedback.total").Raw != "0" {
		t.Errorf("neutral prompts were recorded as feedback:\n%s", stats)
	}
}

func TestBrokenStoreLetsThePromptThrough(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init")
	store := filepath.Join(w.project, ".claude", "memory")
	w.must(os.RemoveAll(store))
	w.must(os.WriteFile(store, []byte("not a folder"), 0o600))

	const prompt = "No, never write greetings in French"
	greeting := filepath.Join(w.project, "hello.txt")
	requests := w.newSession(prompt, mockmodel.Turn{Tool: "Write", Input: map[string]any{"file_path": greeting, "content": "hello\n"}})
	wantText(t, "the request", requests[0].Text("messages"), prompt)
	if _, err := os.Stat(greeting); err != nil {
		t.Errorf("the tool call did not run: %v", err)
	}
	report, _, err := w.try(w.binary, "doctor")
	if err == nil {
		t.Error("doctor found nothing wrong")
	}
	wantText(t, "doctor's report", report, store)
}

func TestSubagentGetsItsRelevantLesson(t *testing.T) {
	w := newWorld(t)
	w.rlhf("init")
	w.rlhf("learn", billingLesson)
	w.rlhf("learn", "Keep button labels in sentence case")

	const prompt, task = "Hand the next job over", "Write the migration for the billing database"
	requests := w.newSession(prompt, mockmodel.Turn{Tool: "Agent", Input: map[string]any{
		"description": "Next job", "prompt": task, "subagent_type": "general-purpose",
	}})
	i := slices.IndexFunc(requests, func(r mockmodel.Request) bool {
		return strings.Contains(r.Text("messages"), task) && !strings.Contains(r.Text("messages"), prompt)
	})
	if i < 0 {
		t.Fatal("no subagent called the model")
	}
	wantText(t, "the subagent's request", requests[i].Text("messages"), billingLesson)
	wantNoText(t, "the subagent's request", requests[i].Text("messages"), "sentence case")
}

func TestSetUpInAWorktreeServesEveryFolder(t *testing.T) {
	w := newWorld(t)
	main, hotfix := w.project, w.project+"-hotfix"
	w.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start")
	w.run("git", "worktree", "add", "-b", "hotfix", hotfix)
	w.project = hotfix
	w.rlhf("init")
	w.rlhf("learn", billingLesson)

	web := filepath.Join(main, "web")
	w.must(os.Mkdir(web, 0o700))
	for _, w.project = range []string{hotfix, web} {
		wantText(t, "the request from "+w.project, w.newSession("Add a greeting file")[0].Text("messages"), billingLesson)
	}
}

func TestUserSetUpWorksUntilUninstalled(t *testing.T) {
	const skill = "memory of the user's corrections"
	w := newWorld(t)
	w.rlhf("init", "--user")
	w.rlhf("learn", billingLesson)
	request := w.newSession("Add a greeting file")[0]
	wantText(t, "the request", request.Text("messages"), billingLesson)
	wantText(t, "the request", request.Text("@this"), skill)

	w.rlhf("uninstall", "--user")
	request = w.newSession("Add a greeting file")[0]
	wantNoText(t, "the request", request.Text("messages"), billingLesson)
	wantNoText(t, "the request", request.Text("@this"), skill)
}
