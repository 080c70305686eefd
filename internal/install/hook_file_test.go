package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlhf/internal/host"
	"rlhf/internal/host/claude"
	"rlhf/internal/project"
)

// ownFileHost loads a file of rlhf's own.
type ownFileHost struct {
	claude.Host
	release string
}

func (h ownFileHost) Setup() host.Setup {
	setup := h.Host.Setup()
	setup.ProjectFiles, setup.UserFiles = []string{"hooks/rlhf.json"}, []string{"hooks/rlhf.json"}
	setup.Events = []host.Registration{{Event: "start"}}
	setup.HookFile = func(binary string) string {
		text, _ := json.Marshal(map[string]string{"binary": binary, "release": h.release})
		return string(text)
	}
	return setup
}

func TestAWholeHookFileFollowsTheBinaryAndKeepsEdits(t *testing.T) {
	root := t.TempDir()
	in := Installer{
		Host: ownFileHost{release: "1"}, Project: project.Project{Root: root, Worktree: root},
		Binary: "/opt/it's here/rlhf", UserFolder: t.TempDir(), DataDir: t.TempDir(),
	}
	path := in.settingsPaths(ProjectScope)[0]
	want := func(what string, do step, verbs ...string) {
		t.Helper()
		changes, err := do(ProjectScope)
		if err != nil || !slices.EqualFunc(changes, verbs, func(c Change, verb string) bool { return c.Verb == verb }) {
			t.Fatalf("%s: got %+v, %v", what, changes, err)
		}
	}
	text := func() string {
		data, _ := os.ReadFile(path)
		return string(data)
	}

	want("the first run", in.addHooks, added)
	var written map[string]string
	if err := json.Unmarshal([]byte(text()), &written); err != nil || written["binary"] != in.Binary {
		t.Errorf("wrote %s", text())
	}
	want("the second run", in.addHooks, kept)

	in.Binary = "/moved/rlhf"
	if got := in.ownHandlers(ProjectScope); len(got) != 1 || got[0].hookCall != (hookCall{"/opt/it's here/rlhf", true}) {
		t.Errorf("after a move, doctor read %+v", got)
	}
	want("a moved binary", in.addHooks, updated)

	if in.Host = (ownFileHost{release: "2"}); !in.isOutdated(ProjectScope) {
		t.Error("the last release's file counts as current")
	}
	want("a new release", in.addHooks, updated)
	want("uninstall", in.removeHooks, removed)
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("the folder was left")
	}

	want("another set-up", in.addHooks, added)
	edited := strings.Replace(text(), "{", `{"mine":1,`, 1)
	if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	want("init after an edit", in.addHooks, kept)
	want("uninstall after an edit", in.removeHooks)
	if text() != edited {
		t.Errorf("the edited file became %s", text())
	}
}
