package lesson

import "testing"

func TestFoldersAreSaidUnlessNamed(t *testing.T) {
	for _, c := range []struct {
		text   string
		within []string
		added  string
	}{
		{"Use uv", nil, ""},
		{"In services/api, use uv", []string{"services/api/"}, ""},
		{"Use uv in `./api/`.", []string{"api/"}, ""},
		{"Use uv for the api", []string{"api/"}, " (only in api/)"},
		{"Use uv in services/api-v2", []string{"services/api/"}, " (only in services/api/)"},
		{"Use vite in apps/web", []string{"apps/web/", "apps/admin/"}, " (only in apps/web/, apps/admin/)"},
	} {
		if got := (Lesson{Within: c.within}).Limited(c.text); got != c.text+c.added {
			t.Errorf("%q within %v: got %q", c.text, c.within, got)
		}
	}
}
