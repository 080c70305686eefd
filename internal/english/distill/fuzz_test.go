package distill

import (
	"strings"
	"testing"
	"unicode/utf8"

	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/lesson"
)

func FuzzPrompt(f *testing.F) {
	for _, seed := range []string{
		"no, use pnpm not npm", "never do that again", "不对，以后都用 pnpm", "great, the failing test first really helped",
		"<system-reminder>x</system-reminder> Don't edit `gen/`. It is generated.", "```\nnever\n```\n> always\nİ said: stop mocking the db",
	} {
		f.Add(seed, "git push --force")
	}
	f.Fuzz(func(t *testing.T, text, command string) {
		m, turn := english.Read(text), lesson.Turn{Actions: []lesson.Action{{Tool: "Bash", Command: command}}}
		verdict := detect.Classify(m, turn, nil)
		if !(verdict.Confidence >= 0 && verdict.Confidence <= 1) {
			t.Errorf("confidence %v", verdict.Confidence)
		}
		drafts := Prompt(m, turn)
		if len(drafts) > 0 && m.Typed == "" {
			t.Errorf("learned %+v from a machine", drafts)
		}
		for _, d := range append(drafts, Report(text, lesson.Negative)...) {
			if strings.TrimSpace(d.Text) == "" || utf8.ValidString(text) && utf8.ValidString(command) && !utf8.ValidString(d.Text) {
				t.Errorf("unfit lesson %q", d.Text)
			}
		}
	})
}
