package e2e

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
)

// codexHooks asks Codex itself which hooks it sees in the project.
func (w *world) codexHooks() []gjson.Result {
	cmd, cancel := w.command(w.codexProgram(), "app-server")
	defer cancel()
	in, err := cmd.StdinPipe()
	w.must(err)
	out, err := cmd.StdoutPipe()
	w.must(err)
	w.must(cmd.Start())
	fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, w.project)
	var answer gjson.Result
	for lines := bufio.NewScanner(out); answer.Get("id").Int() != 2 && lines.Scan(); {
		answer = gjson.Parse(lines.Text())
	}
	w.must(in.Close())
	_, err = io.Copy(io.Discard, out)
	w.must(err)
	w.must(cmd.Wait())
	return answer.Get("result.data.0.hooks").Array()
}

// approveCodexHooks records what Codex does when the user approves them.
func (w *world) approveCodexHooks() {
	var approvals strings.Builder
	for _, hook := range w.codexHooks() {
		if hook.Get("trustStatus").Str == "trusted" {
			continue
		}
		hash, ofFiles, inPlugin := strings.Cut(hook.Get("currentHash").Str, "/")
		fmt.Fprintf(&approvals, "\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hash)
		if inPlugin {
			fmt.Fprintf(&approvals, "trusted_content_hash = %q\n", ofFiles)
		}
	}
	w.write(w.codexConfig(), w.read(w.codexConfig())+approvals.String())
}

func TestDoctorReportsUnapprovedCodexHooks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setUp(codex)
	w.rlhf("learn", billingLesson)
	request := func() string {
		return w.converse(append(w.codexExec(), "Add a greeting file"))[0].Text(codex.conversation)
	}

	wantNoText(t, "the request before approval", request(), billingLesson)
	report, _, err := w.try(w.binary, "doctor")
	if err == nil {
		t.Error("doctor found nothing wrong")
	}
	wantText(t, "doctor's report", report, "approv")

	w.approveCodexHooks()
	wantText(t, "the request after approval", request(), billingLesson)
	w.rlhf("doctor")
}

// Codex's default model calls every tool from a script.
func TestGuardsHoldInsideACodexScript(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	deploy := w.standIn("deploy", "0")
	w.standIn("pytest", "$1")
	w.setUp(codex)
	const rule = "Run the tests before you deploy"
	w.rlhf("guard", "add", "--needs", "test", "--before", "deploy", rule)
	script := func(commands ...string) mockmodel.Turn {
		turn := mockmodel.Turn{Namespace: "functions", Tool: "exec"}
		for _, command := range commands {
			turn.Freeform += fmt.Sprintf("text(await tools.exec_command({cmd: %q}));\n", command)
		}
		return turn
	}
	requests := w.converse([]string{w.codexProgram(), "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", "Ship it"},
		script("pytest 1", "deploy early"), script("pytest 0", "deploy late"))
	wantText(t, "the first script's result", requests[1].Text(codex.results), rule)
	if deploy() != "late\n" {
		t.Errorf("deploy ran %q:\n%s", deploy(), last(requests).Text(codex.results))
	}
}
