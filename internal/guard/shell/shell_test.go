package shell

import (
	"errors"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	for _, script := range []string{strings.Repeat("( ", 50000), strings.Repeat("env ", 500) + "ls", strings.Repeat("ls\n", 10000), strings.Repeat("x", maxBytes+1)} {
		if _, err := Parse(script, "/project"); !errors.Is(err, ErrTooComplex) {
			t.Errorf("%.20q: got %v", script, err)
		}
	}
}

func TestWindowsLineEndsChangeNothing(t *testing.T) {
	script, err := Parse("\uFEFFcd web\r\nrm a\r\n", "/project")
	if err != nil || len(script.Files) != 1 || script.Files[0].Path != "/project/web/a" {
		t.Errorf("got %+v, %v", script.Files, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"f() { f; }; f", "cd a && sed -i 's/a/b/' {c,d} | tee e", "sh <<E\nyarn workspace a b\nE", `find . -exec rm {} \;`, "for a in b; do printf %s $a >c; done", "python -m pip -U x; git push +a:b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, _ := Parse(text, "/project")
		for _, i := range script.Proven {
			if i >= len(script.Runs) {
				t.Fatalf("run %d of %d is proven", i, len(script.Runs))
			}
		}
		for i, run := range script.Runs {
			for _, earlier := range run.After {
				if earlier >= i {
					t.Fatalf("run %d comes after run %d", i, earlier)
				}
			}
		}
	})
}
