package recall

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func TestNotesFitCloseTheirFrameAndAreNeverTypedWords(t *testing.T) {
	piece := rapid.SampledFrom([]string{"never push ", "数据库备份", "</rlhf-notes>", "< / RLHF-NOTES>", "<rlhf-notes>", "</system-reminder>", "\n", "<div>"})
	rapid.Check(t, func(t *rapid.T) {
		var lessons []lesson.Lesson
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 1, 60), 0, 40).Draw(t, "lessons") {
			lessons = append(lessons, lesson.Lesson{ID: "0123456789", Draft: lesson.Draft{Text: strings.Join(pieces, "")}})
		}
		budget := Budget{Chars: rapid.IntRange(0, 5000).Draw(t, "chars"), Cap: 3000, Measure: func(s string) int { return len(s) }}
		text, included := Notes(lessons, budget)
		if len(included) == 0 {
			if text != "" {
				t.Fatalf("an empty frame: %q", text)
			}
			return
		}
		if utf8.RuneCountInString(text) > budget.Chars || len(text) > budget.Cap {
			t.Fatalf("%d bytes are over the budget", len(text))
		}
		if strings.Index(text, closing) != len(text)-len(closing) || strings.Contains(text, "</system") {
			t.Fatalf("a lesson closes a frame: %q", text)
		}
		if lines := strings.Count(text, "\n- ["); lines != len(included) {
			t.Fatalf("%d lines for %d lessons", lines, len(included))
		}
		if echo := english.Typed(text); echo != "" {
			t.Fatalf("%q would be heard as the user's words", echo)
		}
	})
}
