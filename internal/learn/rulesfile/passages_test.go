package rulesfile

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyAPureBanReversesItsItems(t *testing.T) {
	for markdown, want := range map[string]string{
		"## Forbidden\n- `rm -rf`":          "Never use `rm -rf`",
		"Do not:\n- edit `dist/`":           "Never edit `dist/`",
		"## Don'ts\n- Never use yarn":       "Never use yarn",
		"## Do's and Don'ts\n- Use pnpm":    "Do's and Don'ts: Use pnpm",
		"## Do / Don't\n- Use pnpm":         "Do / Don't: Use pnpm",
		"## Never in production\n- Use pip": "Never in production: Use pip",
	} {
		if passages, _ := Passages(markdown); passages[len(passages)-1].Wording != want {
			t.Errorf("%q gives %+v, want %q", markdown, passages, want)
		}
	}
}

func TestHeadersLimitRules(t *testing.T) {
	for header, want := range map[string][]string{
		"paths:\n  - \"src/**/*.{ts,tsx}\"\n  - lib/**/*": {"web/src/**/*.{ts,tsx}", "web/lib"},
		"globs: *.ts, *.js":              {"web/**/*.ts", "web/**/*.js"},
		"globs: [\"a/*.go\"]":            {"web/a/*.go"},
		"globs: *.ts\nalwaysApply: true": {"web"},
		"applyTo: \"**\"":                {"web"},
	} {
		if got := readHeader("---\n" + header + "\n---\n").within("web"); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", header, got, want)
		}
	}
}

func TestEveryShownWordIsInAPassageOfItsLine(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"word", " Never do it.", "\n", "\n\n", "\n- ", "\n# ", "\n```\n", "\n| ", ":", "\n    ", "\n---\n", "**"}))
	rapid.Check(t, func(t *rapid.T) {
		passages, shown := Passages(strings.Join(pieces.Draw(t, "text"), ""))
		for i, line := range shown {
			covers := func(p Passage) bool { return p.First <= i+1 && i+1 <= p.Last && p.First <= p.Line && p.Line <= p.Last }
			if strings.Contains(line, "word") && !slices.ContainsFunc(passages, covers) {
				t.Fatalf("line %d of %q is in none of %+v", i+1, shown, passages)
			}
		}
	})
}
