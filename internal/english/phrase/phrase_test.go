package phrase

import "testing"

func TestHas(t *testing.T) {
	for _, c := range []struct {
		text string
		list List
		want bool
	}{
		{"Don’t push", "x|dont push", true},
		{"a debugger", "bug", false},
		{"see bug.go", "bug", false},
		{"run `bug`", "bug", false},
		{"Committing now", "commit*", true},
		{"No, thanks", "^ , no ,", true},
		{"no tests ran", "^ , no ,", false},
		{"以后都用pnpm", "都用", true},
		{"以后都用pnpm", "pnpm", true},
		{"", "a|b", false},
	} {
		if got := Read(c.text).Has(c.list); got != c.want {
			t.Errorf("%q has %q = %v", c.text, c.list, got)
		}
	}
}

func TestTrimLeadingTakesTheLongestWholePhrase(t *testing.T) {
	for text, want := range map[string]string{"I told u to wait": " wait", "so, go": ", go", "sort it": "sort it", "so.go stays": "so.go stays"} {
		if got, _ := TrimLeading(text, "so|i told you|i told you to"); got != want {
			t.Errorf("TrimLeading(%q) = %q, want %q", text, got, want)
		}
	}
}
