package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// One story for each agent, since every start of one costs seconds.
func TestThePluginNeedsNoInit(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		p := plugins()[a.name]
		npm := w.standIn("npm", "0")
		p.install(w)
		p.add(w)
		p.blocksNothingWithoutTheBinary(w)

		w.moveBinary("go/bin")
		p.approve(w)
		p.agent = heedingApprovals(p.agent)
		wantText(t, "doctor's report", w.rlhf("doctor"), "brings the hooks")
		wantText(t, "the status", w.rlhf("status"), "set up by")
		p.start(w, "Add a date library", p.shell("npm install dayjs"))
		if entries, _ := os.ReadDir(w.project); len(entries) != 1 {
			t.Errorf("a session that learned nothing left more than .git: %v", entries)
		}

		p.resume(w, pnpmCorrection)
		requests := p.start(w, "Add a schema library", p.shell("npm install zod"), p.mcp("learn", map[string]any{"text": billingLesson}), p.shell(p.remove))
		wantText(t, "the first request", requests[0].Text(p.conversation), pnpmRule)
		wantText(t, "the skills", requests[0].Text("@this"), p.skill)
		wantText(t, "the denied call", requests[1].Text(p.results), pnpmRule)
		wantText(t, "the project's lessons", w.rlhf("list"), billingLesson)
		wantText(t, "the removal", last(requests).Text(p.results), "Only the user can approve")
		wantNoText(t, "git's status", w.run("git", "status", "--short"), "?")
		if npm() != "install dayjs\n" {
			t.Errorf("npm ran %q", npm())
		}
		w.wantFeedback("1")

		p.sharesTheWorkWithInit(w, a)
		_, advice, err := w.try(w.binary, "uninstall")
		w.must(err)
		wantText(t, "uninstall's advice", advice, "`"+p.remove+"`")
		p.typeIn(w, p.remove)
		wantNoText(t, "the status", w.rlhf("status"), "set up by")
	})
}

func (p plugin) blocksNothingWithoutTheBinary(w *world) {
	w.t.Helper()
	pnpm := w.standIn("pnpm", "0")
	w.model.Script(p.shell("pnpm add left-pad"))
	command := append(p.command(w, "Add a padding library", false), p.verbose...)
	stdout, stderr, err := w.try(command[0], command[1:]...)
	if err != nil || pnpm() != "add left-pad\n" {
		w.t.Fatalf("with no rlhf, pnpm ran %q: %v\n%s%s", pnpm(), err, stdout, stderr)
	}
	wantText(w.t, "what the user sees", stdout+stderr, p.advised)
	for _, complaint := range []string{`"status":"failed"`, "failed to start", " Failed"} {
		wantNoText(w.t, "what the user sees", stdout+stderr, complaint)
	}
}

// sharesTheWorkWithInit has plain call the tools by the names that init gives them.
func (p plugin) sharesTheWorkWithInit(w *world, plain agent) {
	w.t.Helper()
	w.rlhf("init", "--host", p.name, "--allow-tools")
	p.approve(w)
	wantText(w.t, "doctor's report", w.rlhf("doctor"), "is on too")
	requests := plain.start(w, "No, never use yarn in this project", plain.shell("npm install zod"), plain.mcp("recall", map[string]any{"query": "billing database migration"}))
	wantText(w.t, "recall's result", last(requests).Text(p.results), billingLesson)
	wantNoText(w.t, "the tools", last(requests).Raw, "mcp__plugin_rlhf")
	if first := requests[0].Text(p.conversation); strings.Count(first, pnpmRule) != 1 {
		w.t.Errorf("the lesson was not given once:\n%s", first)
	}
	w.wantFeedback("2")
	if p.name == codex.name {
		wantText(w.t, "the skills", requests[0].Text("@this"), "- rlhf: ")
		wantText(w.t, "the servers", gjson.Get(w.run(w.codexProgram(), "mcp", "list", "--json"), "#.name").Raw, `["rlhf"]`)
	}
}
