package vocab

import (
	"reflect"
	"slices"
	"testing"

	"rlhf/internal/config"
	"rlhf/internal/lesson"
)

func TestScenes(t *testing.T) {
	v := New(config.Default())
	for text, want := range map[string]string{
		"Publishing to the App Store needs fastlane": "store-publishing",
		"You refactored too much":                    "code-editing",
		"Committed and pushed without the tests":     "git-operations",
		"test test test, then rebase and merge":      "git-operations",
		"Verified by pytest":                         "testing",
		"It crashes while debugging":                 "debugging",
		"The scripts call the CLI":                   "automation",
		"The shimmer's timing is off":                "animation-parity",
		"Rotate the API keys":                        "credentials",
		"合并前先检查分支":                                   "git-operations",
		"The latest author has a rapid client":       lesson.General,
		"Every time, an animal's monkey":             lesson.General,
		"":                                           lesson.General,
	} {
		if got := v.Label(text, lesson.None).Scene; got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	if got := v.Scenes(); len(got) != 9 {
		t.Errorf("scenes: %v", got)
	}
}

func TestLabel(t *testing.T) {
	v := New(config.Default())
	for text, want := range map[string]lesson.Labels{
		"Fix the Flutter tests": {Scene: "testing", Domain: "flutter", Activity: "fix", Tags: []string{"flutter", "testing", "fix"}, Severity: lesson.Medium},
		"A special prefix":      {Scene: "general", Domain: "general", Activity: "general", Tags: []string{}, Severity: lesson.Medium},
	} {
		if got := v.Label(text, lesson.None); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestOutcomesAndTypes(t *testing.T) {
	v := New(config.Default())
	for _, c := range []struct {
		text     string
		signal   lesson.Signal
		outcome  string
		severity lesson.Severity
		kind     lesson.Type
	}{
		{"wrong, you made that up", lesson.Negative, "hallucination", lesson.Critical, lesson.Risk},
		{"you lied about the tests", lesson.Negative, "hallucination", lesson.Critical, lesson.Risk},
		{"slow and incorrect", lesson.Negative, "factual-error", lesson.High, lesson.Risk},
		{"docs are missing again", lesson.Negative, "insufficient-depth", lesson.Medium, lesson.Pattern},
		{"that took too long", lesson.Negative, "inefficiency", lesson.Low, lesson.Risk},
		{"I believe the client broke", lesson.Negative, "general-error", lesson.Medium, lesson.Risk},
		{"quick, and never flaky", lesson.Positive, "quick-success", lesson.Low, lesson.Pattern},
		{"a thorough approach", lesson.Positive, "deep-success", lesson.Low, lesson.Decision},
		{"elegant", lesson.Positive, "creative-success", lesson.Low, lesson.Pattern},
		{"good", lesson.Positive, "standard-success", lesson.Low, lesson.Pattern},
		{"I prefer tabs", lesson.None, "", lesson.Medium, lesson.Preference},
		{"Staging is on port 81", lesson.None, "", lesson.Medium, lesson.Fact},
	} {
		got, kind := v.Label(c.text, c.signal), v.Type(c.text, c.signal)
		if got.Outcome != c.outcome || got.Severity != c.severity || kind != c.kind {
			t.Errorf("%q: got %q, %s, %s", c.text, got.Outcome, got.Severity, kind)
		}
	}
}

func TestProjectVocabulary(t *testing.T) {
	cfg := config.Config{
		Scenes: map[string][]string{"billing": {"invoice", "credit note", "发票"}, "testing": {"smoke"}},
		Tags:   map[string][]string{"native": {"c++"}},
	}
	added := New(cfg)
	cfg.ReplaceScenes, cfg.ReplaceTags = true, true
	replaced := New(cfg)
	for _, c := range []struct{ text, added, replaced string }{
		{"Send the credit notes", "billing", "billing"},
		{"Edit the invoices", "billing", "billing"},
		{"先开发票", "billing", "billing"},
		{"smoke", "testing", "testing"},
		{"rebase", "git-operations", "general"},
	} {
		if a, r := added.Label(c.text, lesson.None).Scene, replaced.Label(c.text, lesson.None).Scene; a != c.added || r != c.replaced {
			t.Errorf("%q: got %s when added, %s when replaced", c.text, a, r)
		}
	}
	if got := replaced.Scenes(); !slices.Equal(got, []string{"billing", "testing", "general"}) {
		t.Errorf("scenes: %v", got)
	}
	for text, want := range map[string][]string{"fix the C++ api": {"native"}, "plan C": {}} {
		if got := replaced.Label(text, lesson.None).Tags; !slices.Equal(got, want) {
			t.Errorf("%q: got tags %v", text, got)
		}
	}
}

func BenchmarkLabel(b *testing.B) {
	v := New(config.Default())
	for b.Loop() {
		v.Label("No, keep the parser in one package and run the tests before you commit anything.", lesson.Negative)
	}
}
