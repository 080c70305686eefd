package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rlhf.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkLoad(t *testing.T, projectFile, userFile string, want Config) {
	t.Helper()
	if got, err := Load(projectFile, userFile); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestNoFiles(t *testing.T) {
	checkLoad(t, ProjectFile(t.TempDir()), "", Default())
}

func TestPrecedence(t *testing.T) {
	user := write(t, "replace_tags = true\nreplace_scenes = true\n[budget]\nsession = 1\nprompt = 2\n[scenes]\nbilling = ['invoice']")
	project := write(t, "replace_tags = false\n[budget]\nsession = 3\nprompt = 4\n[scenes]\nbilling = ['refund', 'invoice']")
	t.Setenv("RLHF_PROMPT_BUDGET", "5")
	checkLoad(t, project, user, Config{
		SessionBudget: 3, PromptBudget: 5, ToolBudget: 600, KeywordWeight: 0.3, VectorWeight: 0.7, ReplaceScenes: true, Scenes: map[string][]string{"billing": {"invoice", "refund"}},
		Live: true, LearnFixes: true, Reflect: defaultReflect(),
	})
}

func TestAsPeopleWriteIt(t *testing.T) {
	want := Default()
	want.Tags = map[string][]string{"billing": {"invoice", "credit note"}}
	for _, text := range []string{
		"[tags]\nbilling = ['invoice', 'credit note']\n",
		"\ufeff[tags]\r\n\r\n# money\r\nbilling = [' Invoice ', '', 'credit  note',]",
		"[Tags]\nBilling = 'invoice, credit note'",
		"tags.billing = ['invoice; credit note']",
		"tags = { billing = 'invoice，credit note' }\nbudget.session = '4000'",
	} {
		checkLoad(t, write(t, text), "", want)
	}
}

func TestFaultsNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"[budget]\nsesion = 1":           ":2: budget.sesion: unknown setting; remove it, or use one of budget.session",
		"[budget]\n\nsession = -1":       `:3: budget.session: got "-1"; write a whole number`,
		"[budget]\nsession = 4.000":      ":2: budget.session: write a whole number without a point",
		"replace_tags = 'maybe'":         `:1: replace_tags: got "maybe"; write true or false`,
		"[scenes]\nreplace_tags = true":  ":2: scenes.replace_tags: move this line above the first [table]",
		"[scenes]\nbilling = []":         ":2: scenes.billing: the list is empty",
		"[[scenes]]\nbilling = ['a']":    ":2: scenes.billing: got ",
		"[scenes]\nbilling = [invoice]":  ":2: `billing = [invoice]`",
		"[budget]\nprompt=1\nprompt = 2": ":3: `prompt = 2`",
	} {
		path := write(t, text)
		got, err := Load(path, "")
		if err == nil || !strings.Contains(err.Error(), path+want) || !reflect.DeepEqual(got, Default()) {
			t.Errorf("%q: got %+v, %v; want the defaults and %q", text, got, err, want)
		}
	}
}

func TestAFaultCostsOnlyItsSetting(t *testing.T) {
	t.Setenv("RLHF_SESSION_BUDGET", "lots")
	got, err := Load(write(t, "colour = 1\nbudget.session = 7"), t.TempDir())
	if got.SessionBudget != 7 {
		t.Errorf("got %+v", got)
	}
	for _, want := range []string{"RLHF_SESSION_BUDGET", "colour", "is not a file"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %q", err, want)
		}
	}
}

func TestSharesAsPeopleWriteThem(t *testing.T) {
	for _, value := range []string{`0.25`, `"0,25"`, `"25%"`, `"25 %"`} {
		want := Default()
		want.KeywordWeight = 0.25
		checkLoad(t, write(t, "[search]\nkeyword_weight = "+value), "", want)
	}
	for _, value := range []string{`25`, `-0.1`, `nan`, `"most"`} {
		if _, err := Load(write(t, "[search]\nthreshold = "+value), ""); err == nil {
			t.Errorf("the threshold %s was taken", value)
		}
	}
}
