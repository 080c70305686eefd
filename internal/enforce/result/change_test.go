package result

import (
	"math/rand"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

// A baseline keeps only hashes, and must lose nothing by it.
func TestHashesFindTheLinesThatTheTextWould(t *testing.T) {
	check := lesson.Check{Kind: lesson.ContentCheck, Text: "debugger"}
	rs := rulesOf([]lesson.Lesson{{ID: "a", Guard: &lesson.Guard{Checks: []lesson.Check{check}}}})
	pieces := []string{"run()", "debugger", "  debugger", "debugger // one", "debugger // two", "debuggers", ""}
	text := func(picks []uint8) string {
		var all strings.Builder
		for _, pick := range picks {
			all.WriteString(pieces[int(pick)%len(pieces)] + "\n")
		}
		return all.String()
	}
	agree := func(old, current []uint8) bool {
		before, after := text(old), text(current)
		var got, want []int
		for _, v := range rs.judge([]change{{name: "a.js", before: rs.trace("a.js", versionOf(before)), after: versionOf(after)}}) {
			got = append(got, v.Line)
		}
		for _, line := range guard.BrokenLines(check, "a.js", before, after) {
			want = append(want, line.Number)
		}
		return slices.Equal(got, want)
	}
	if err := quick.Check(agree, &quick.Config{MaxCount: 500, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
