package oldfile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
	_ "rlhf/internal/testenv/seeded"
)

const samples = "../../../cmd/rlhf/testdata/legacy"

func sample(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := ReadFile(filepath.Join(samples, filepath.Join(path...)))
	if err != nil || data == nil {
		t.Fatalf("%s: %v", path, err)
	}
	return data
}

func sampleStock(t *testing.T) ([]LessonFile, Stock) {
	t.Helper()
	paths, _ := filepath.Glob(samples + "/system-b/.claude/memory/lessons/*.json")
	var files []LessonFile
	for _, path := range paths {
		if file, ok := ParseLessonFile(sample(t, "system-b/.claude/memory/lessons", filepath.Base(path))); ok {
			files = append(files, file)
		}
	}
	return files, NewStock(files)
}

func texts(entries []Entry) []string {
	var all []string
	for _, e := range entries {
		all = append(all, e.Text)
	}
	return all
}

func TestSampleLogs(t *testing.T) {
	type counts struct{ valid, positive, negative, invalid, machine, salvaged int }
	for path, want := range map[string]counts{
		"system-a/.claude/memory/feedback":   {10, 3, 7, 5, 2, 0},
		"system-b/.claude/memory/feedback":   {14, 4, 10, 1, 0, 1},
		"successors/.claude/memory/feedback": {7, 2, 5, 1, 2, 2},
		"successors/.claude/feedback-loop":   {2, 1, 1, 0, 0, 0},
		"successors/.rlhf":                   {1, 0, 1, 0, 0, 0},
	} {
		var got counts
		for text := range bytes.Lines(sample(t, path, "feedback-log.jsonl")) {
			line := record.Decode(text)
			if !line.Valid {
				got.invalid++
				got.salvaged += len(line.Records)
				continue
			}
			for _, f := range line.Records {
				got.valid++
				switch f.Signal {
				case lesson.Positive:
					got.positive++
				case lesson.Negative:
					got.negative++
				}
				if f.Machine {
					got.machine++
				}
			}
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

func TestCellsKeepWhatCannotBeImported(t *testing.T) {
	stored := func(id string) bool { return id == "a" }
	cells := ParseCells(append(sample(t, "system-a/.claude/memory", CellsFile), "[1]\nnull\n{\"content\":\"only text\"}"...), stored)
	if len(cells.Entries) != 10 || len(cells.Kept) != 4 {
		t.Fatalf("%d entries, %d kept lines", len(cells.Entries), len(cells.Kept))
	}
	view, err := RenderCells([]lesson.Lesson{{ID: "a", Draft: lesson.Draft{Text: "ours"}}}, cells.Kept, time.Time{})
	if again := ParseCells(view, stored); err != nil || len(again.Entries) != 0 || !slices.EqualFunc(again.Kept, cells.Kept, bytes.Equal) {
		t.Errorf("the view reads back as %+v, %v", again, err)
	}
}

func TestOnlyEditedPreventionsAreAdvice(t *testing.T) {
	files, _ := sampleStock(t)
	if len(files) != 7 {
		t.Fatalf("%d lesson files", len(files))
	}
	edited := LessonFile{Title: "Ci: general error", Category: "general-error", Wrong: "Skipped lint", Prevention: "Run make check first"}
	stock := NewStock(append(files, edited))
	for _, f := range files {
		if e := f.Entry(stock); e.Worded || e.Text == f.Prevention {
			t.Errorf("stock advice was kept: %+v", e)
		}
	}
	if e := edited.Entry(stock); e.Text != edited.Prevention || e.Mistake != edited.Wrong {
		t.Errorf("edited advice was lost: %+v", e)
	}
}

func TestHandWrittenMarkdown(t *testing.T) {
	data := sample(t, "system-a/.claude/memory", MarkdownFile)
	want := []string{
		"Change schema.yaml and run `make generate`",
		"Begin each bug fix with a test that fails",
		"Reminder times are stored in UTC and shown in the garden's time zone",
		"Lists load thumbnails only",
	}
	for _, data := range [][]byte{data, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))} {
		m := ParseMarkdown(data, Stock{})
		if got := texts(m.Entries); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		if view := m.Render(nil, 0); !bytes.HasPrefix(view, data) {
			t.Errorf("the person's text changed:\n%s", view)
		}
	}
}

func TestGeneratedMarkdown(t *testing.T) {
	_, stock := sampleStock(t)
	data := string(sample(t, "system-b/.claude/memory", MarkdownFile))
	for _, stock := range []Stock{stock, {}} {
		m := ParseMarkdown([]byte(data), stock)
		view := string(m.Render(nil, 0))
		if len(m.Entries) != 8 || strings.Contains(view, "Take more care") ||
			!strings.HasSuffix(view, blockEnd+"\n\n## Added by hand\n\n- Prices are whole cents, never floats.\n") {
			t.Errorf("got %q and\n%s", texts(m.Entries), view)
		}
	}

	data = strings.Replace(data, "Look it up first.", "Subtract the fee, then add tax.", 1)
	data = strings.Replace(data, "Think ahead.\n", "Think ahead.\nOnly the changed package needs testing.\n", 1)
	m := ParseMarkdown([]byte(data), stock)
	for _, added := range []string{"Subtract the fee, then add tax.", "Only the changed package needs testing."} {
		if !bytes.Contains(m.Render(nil, 0), []byte(added)) || !strings.Contains(strings.Join(texts(m.Entries), "|"), added) {
			t.Errorf("lost %q: %q", added, texts(m.Entries))
		}
	}
}

func showAll(lessons []lesson.Lesson) (shown []Shown) {
	for _, l := range lessons[:min(len(lessons), MarkdownLimit)] {
		shown = append(shown, Show(l))
	}
	return shown
}

func TestOurOwnMarkdownGivesBackWhatItShows(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{blockEnd, "## 🚨 Critical Priority", "a\n*Domain: b | ID: l0*", "---"}))
	rapid.Check(t, func(t *rapid.T) {
		var lessons []lesson.Lesson
		for i, text := range rapid.SliceOfN(awkward, 0, 5).Draw(t, "lessons") {
			l := lesson.Lesson{ID: fmt.Sprint("l", i), Draft: lesson.Draft{Text: text, Mistake: text}}
			l.Severity = rapid.SampledFrom(lesson.Severities).Draw(t, "severity")
			lessons = append(lessons, l)
		}
		written := rapid.SampledFrom([]string{"", "# Mine\r\n\r\n- A note\r\n", "- Before\n" + blockStart + "\n" + blockEnd + "\n## After\n"}).Draw(t, "written")
		view := ParseMarkdown([]byte(written), Stock{}).Render(showAll(lessons), 9)

		m, byID := ParseOwnMarkdown(view)
		var again []Shown
		for _, l := range lessons {
			again = append(again, byID[l.ID])
		}
		if got := m.Render(again, 9); !bytes.Equal(got, view) || len(byID) != len(lessons) {
			t.Fatalf("got\n%s\nwant\n%s", got, view)
		}
	})
}

func TestMarkdownShowsTheMostSalient(t *testing.T) {
	lessons := make([]lesson.Lesson, MarkdownLimit+2)
	for i := range lessons {
		lessons[i].Text = fmt.Sprintf("rule %d.", i)
	}
	view := string(Markdown{}.Render(showAll(lessons), len(lessons)))
	if !strings.Contains(view, "rule 299.") || strings.Contains(view, "rule 300.") || !strings.Contains(view, "2 more") {
		t.Errorf("the view ends:\n%s", view[len(view)-500:])
	}
}

func TestALineAddedAnywhereIsKeptOnce(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{blockEnd, "```", "a\n## B: c", "---"}))
	rapid.Check(t, func(t *rapid.T) {
		var lessons []lesson.Lesson
		for _, text := range rapid.SliceOfN(awkward, 0, 4).Draw(t, "lessons") {
			lessons = append(lessons, lesson.Lesson{Type: lesson.Risk, Draft: lesson.Draft{Text: text, Mistake: text}})
		}
		const note = "- Deploy from the release branch only"
		lines := strings.Split(string(Markdown{}.Render(showAll(lessons), len(lessons))), "\n")
		lines = slices.Insert(lines, rapid.IntRange(1, len(lines)).Draw(t, "line"), note)

		m := ParseMarkdown([]byte(strings.Join(lines, "\n")), Stock{})
		view := m.Render(showAll(lessons), len(lessons))
		if !slices.Equal(texts(m.Entries), []string{note[2:]}) || bytes.Count(view, []byte(note)) != 1 {
			t.Fatalf("got %q and\n%s", texts(m.Entries), view)
		}
		if again := ParseMarkdown(view, Stock{}).Render(showAll(lessons), len(lessons)); !bytes.Equal(again, view) {
			t.Fatalf("a second rewrite changed the file:\n%s", again)
		}
	})
}

func TestOnlyPendingPraiseIsNew(t *testing.T) {
	got := ParsePending([]byte(`{"signal":"negative","context":"a"}` + "\n" + `{"signal":"positive","context":"b"}`))
	if len(got) != 1 || got[0].Text != "b" {
		t.Errorf("got %+v", got)
	}
}
