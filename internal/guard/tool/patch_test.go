package tool

import (
	"slices"
	"strings"
	"testing"

	"rlhf/internal/lesson"
)

const patch = "*** Begin Patch\n*** Add File: a b\n+one\n*** Update File: c\n*** Move to: d\n@@\n kept\n-old\n+new\n*** Delete File: e\n*** End Patch"

func TestParsePatch(t *testing.T) {
	want := []File{
		{Path: "a b", Access: lesson.Modify, Added: "one\n", Whole: true},
		{Path: "c", Access: lesson.Delete},
		{Path: "d", Access: lesson.Modify, Added: "new\n", Removed: "old\n"},
		{Path: "e", Access: lesson.Delete},
	}
	for _, text := range []string{patch, "\uFEFF" + strings.ReplaceAll(patch, "\n", "\r\n")} {
		if got := ParsePatch(text); !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add(patch)
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range ParsePatch(text) {
			if file.Path == "" {
				t.Fatal("a file has no path")
			}
		}
	})
}
