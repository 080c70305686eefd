package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rlhf/e2e/mockmodel"
)

// awaitRun returns doctor's report once a reflection has ended.
func (w *world) awaitRun() (report string) {
	for range 240 {
		report, _, _ = w.try(w.binary, "doctor")
		if strings.Contains(report, "the last run") && !strings.Contains(report, "under way") {
			break
		}
		time.Sleep(500 * time.Millisecond)
	}
	return report
}

func TestAWorkerOutlivesTheAgentThatStartedIt(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		a.install(w)
		w.offerAsModel(a)
		w.rlhf("init", "--host", a.name, "--background-reflect")
		answer := w.answer()
		w.model.Reply(func(mockmodel.Request) mockmodel.Turn { return answer })
		command := a.command(w, rambling, false)
		w.run(command[0], command[1:]...)

		wantText(t, "doctor's report", w.awaitRun(), "made 1 change")
		w.wantLessons(`[["` + shipitRule + `","user","reflect","on"]]`)
		found := w.run("find", filepath.Join(w.home, "."+a.name), "-regex", `.*/\(projects\|sessions\|chats\)/.*\.jsonl`)
		if strings.Count(found, "\n") != 1 {
			t.Errorf("want only the user's own transcript, but found:\n%s", found)
		}
	})
}
