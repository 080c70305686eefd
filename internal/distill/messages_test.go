package distill

import (
	_ "embed"
	"strings"
	"testing"

	"rlhf/internal/detect"
	"rlhf/internal/lesson"
)

//go:embed testdata/messages.txt
var messages string

// The verdict is fixed, so that the wording is tested apart from the detector.
func TestMessagesMakeTheirRulesAndNoOthers(t *testing.T) {
	for line := range strings.Lines(messages) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		text, rules, isRule := strings.Cut(line, " => ")
		var want []string
		if isRule {
			want = strings.Split(strings.ToLower(rules), " | ")
		}
		got := Prompt(detect.Message{Text: strings.ReplaceAll(text, `\n`, "\n")}, detect.Verdict{Signal: lesson.Negative})
		ok := len(got) == len(want)
		for i := 0; ok && i < len(want); i++ {
			ok = got[i].Standing && strings.Contains(strings.ToLower(got[i].Text), want[i])
		}
		if !ok {
			t.Errorf("%s made %q", line, joined(got))
		}
	}
}

func TestARuleOfUnknownShapeIsTakenOnlyIfItStandsAlone(t *testing.T) {
	for text, want := range map[string]string{
		"Feature flags expire after one release":                "Feature flags expire after one release",
		"Looks fine. Migrations should be reversible. Ship it.": "Migrations should be reversible.",
		"do it like that":                     "",
		"make sure it stays that way":         "",
		"implement the export for invoices":   "",
		"squash the commits for now":          "",
		"Open the report. Count the columns.": "",
	} {
		if got := joined(Prompt(detect.Message{Text: text}, detect.Verdict{Rule: true})); got != want {
			t.Errorf("%q made %q, want %q", text, got, want)
		}
	}
}
