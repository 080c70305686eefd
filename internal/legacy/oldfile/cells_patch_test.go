package oldfile

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func TestAPatchedCellFileHoldsEachActiveLessonOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), CellsFile)
	rapid.Check(t, func(t *rapid.T) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		want := map[string]string{}
		for round := range 6 {
			changed := []lesson.Lesson{{ID: "always", Status: lesson.Active}}
			want["always"] = ""
			for id, active := range rapid.MapOf(rapid.SampledFrom([]string{"a", "b", "c", "d"}), rapid.Bool()).Draw(t, "changes") {
				l := lesson.Lesson{ID: id, Draft: lesson.Draft{Text: strconv.Itoa(round)}, Status: lesson.Forgotten}
				if delete(want, id); active {
					l.Status, want[id] = lesson.Active, l.Text
				}
				changed = append(changed, l)
			}
			if err := PatchCells(path, changed, time.Now()); err != nil {
				t.Fatal(err)
			}
		}
		data, _ := os.ReadFile(path)
		got := map[string]string{}
		for line := range strings.Lines(string(data)) {
			var cell Cell
			if err := json.Unmarshal([]byte(line), &cell); err != nil {
				t.Fatalf("line %q: %v", line, err)
			}
			got[cell.ID] += cell.Content
		}
		if !maps.Equal(got, want) {
			t.Fatalf("cells %v, want %v", got, want)
		}
	})
}
