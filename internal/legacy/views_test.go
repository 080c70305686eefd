package legacy_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/internal/app"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
	_ "rlhf/internal/store/sqlite"
)

func TestPatchedViewsSayWhatRewrittenOnesDo(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	t.Setenv("RLHF_MODEL", "none")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	a, err := app.Open(app.Options{Dir: t.TempDir()})
	must(err)
	defer func() { must(a.Close()) }()
	random := rand.New(rand.NewPCG(1, 2))
	change := func(ids ...int) {
		must(a.Own.Update(t.Context(), func(tx *store.Tx) error {
			for _, id := range ids {
				l := lesson.Lesson{Status: lesson.Active, Strength: 0.3 + random.Float64()/2, FadesFrom: a.Now()}
				l.Text, l.Standing = fmt.Sprint(random.Int(), strings.Repeat(" long", 160)), id%2 == 0
				l.Severity = lesson.Severities[random.IntN(len(lesson.Severities))]
				if random.IntN(8) == 0 {
					l.Status = lesson.Forgotten
				}
				_, err := tx.Record(lesson.Event{Op: lesson.OpCreated, ID: fmt.Sprint("l", id), Lesson: &l})
				must(err)
			}
			return nil
		}))
	}
	views := func() (markdown string, cells []string, file os.FileInfo) {
		must(a.Legacy.WriteViews(t.Context()))
		text, err := os.ReadFile(a.Own.Path(oldfile.MarkdownFile))
		must(err)
		lines, err := os.ReadFile(a.Own.Path(oldfile.CellsFile))
		must(err)
		for line := range strings.Lines(string(lines)) {
			cells = append(cells, gjson.Get(line, "[rlhf,content]").Raw)
		}
		slices.Sort(cells)
		file, err = os.Stat(a.Own.Path(oldfile.CellsFile))
		must(err)
		return string(text), cells, file
	}
	const first = oldfile.MarkdownLimit + 100
	change(random.Perm(first)...)
	_, _, before := views()
	for step := range 12 {
		if change(first+step, first+step); step%2 == 0 {
			change(random.Perm(first)[:5]...)
		}
		markdown, cells, patched := views()
		if !os.SameFile(before, patched) {
			t.Fatalf("step %d: the cells were written whole", step)
		}
		must(a.Legacy.Expire(t.Context()))
		wantMarkdown, wantCells, rewritten := views()
		if before = rewritten; markdown != wantMarkdown || !slices.Equal(cells, wantCells) {
			t.Fatalf("step %d: the same Markdown: %t; %d cells, want %d", step, markdown == wantMarkdown, len(cells), len(wantCells))
		}
	}
}
