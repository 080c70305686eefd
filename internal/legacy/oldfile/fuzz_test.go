package oldfile

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"rlhf/internal/lesson"
)

func FuzzCells(f *testing.F) {
	f.Add([]byte(`{"id":"cell_lesson_1","content":"MISTAKE: a","cell_type":"risk","salience":7,"evidence_count":-2}` + "\n{\"content\":\n\n[]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		stored := func(string) bool { return false }
		cells := ParseCells(data, stored)
		lines := bytes.FieldsFunc(data, func(r rune) bool { return r == '\n' })
		// An array, or an object with indents, is not one record to a line.
		if slices.ContainsFunc(lines, func(line []byte) bool {
			line = bytes.TrimSpace(line)
			return string(line) == "{" || bytes.HasPrefix(line, []byte("[")) && string(line) != "[]"
		}) {
			lines = jsonLines(data)
		}
		unaccounted := -len(cells.Entries) - len(cells.Kept)
		for _, line := range lines {
			unaccounted += min(1, len(bytes.TrimSpace(line)))
		}
		if unaccounted != 0 {
			t.Errorf("%d lines are neither imported nor kept", unaccounted)
		}
		for _, e := range cells.Entries {
			if e.Evidence < 1 || !(e.Salience >= 0 && e.Salience <= 1) {
				t.Errorf("out of range: %+v", e)
			}
		}
		rendered, err := RenderCells(nil, cells.Kept, time.Time{})
		if again := ParseCells(rendered, stored); err != nil || len(again.Kept) != len(cells.Kept) {
			t.Errorf("kept %q, then %q (%v)", cells.Kept, again.Kept, err)
		}
	})
}

func FuzzLessonFile(f *testing.F) {
	f.Add([]byte(`{"id":"a","feedbackId":7,"whatWentWrong":"{\"prompt\":\"no","prevention":"1. Check\n2. Ask","tags":["a",1],"severity":"high"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, ok := ParseLessonFile(data)
		if !ok {
			return
		}
		rendered, err := file.Render()
		again, ok := ParseLessonFile(rendered)
		if err != nil || !ok {
			t.Fatalf("%q cannot be read back (%v)", rendered, err)
		}
		if (file.Entry(NewStock(nil)).Text == "") != (again.Entry(NewStock(nil)).Text == "") {
			t.Errorf("%+v came back as %+v", file, again)
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add("# Lessons\r\n\r\n## MISTAKE: a\r\n\r\n- Never push to main\r\n```\r\n## b\r\n```\r\n")
	f.Add("# Lessons Learned\n\n> Auto-generated from feedback\n\n## Critical\n\n### Git: error\n**What went wrong:** a\n")
	f.Fuzz(func(t *testing.T, text string) {
		stock, shown := NewStock(nil), []Shown{Show(lesson.Lesson{ID: "0f28d6a142", Draft: lesson.Draft{Text: "Use pnpm"}})}
		once := ParseMarkdown([]byte(text), stock).Render(shown, 1)
		if twice := ParseMarkdown(once, stock).Render(shown, 1); !bytes.Equal(once, twice) {
			t.Errorf("%q became %q", once, twice)
		}
	})
}
