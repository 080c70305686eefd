package rulesfile

import (
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for markdown, want := range map[string][]string{
		"# Shop\nThis is a web shop. Never use yarn.\n":               {"Never use yarn."},
		"## Style\n- Use tabs,\n  not spaces\n1. [ ] Short names\n":   {"Use tabs, not spaces", "Style: Short names"},
		"## Never\n- Push to main\n- Never **use** `**/x`\n":          {"Never: Push to main", "Never use `**/x`"},
		"## Don'ts\n- Use yarn\n":                                     {"Don'ts: Use yarn"},
		"When testing\n---\n- Use a scratch database\n":               {"When testing: Use a scratch database"},
		"Do not:\n\n- edit `dist/`\n- In CI:\n\t- skip tests\n":       {"Do not: edit `dist/`", "Do not: In CI: skip tests"},
		"```\n- Never a\n```\n\n    Never use b\n<!--\n- Never c -->": nil,
		"---\nglobs: x\n---\nA | B\n-|-\nNever use a | b\n":           nil,
		"- [Guide](guide.md)\n- @AGENTS.md\n":                         nil,
		opening + "- Never use yarn\n" + closing + "\n- Use pnpm":     {"Use pnpm"},
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			if got := Read(strings.ReplaceAll(markdown, "\n", newline)); !slices.Equal(got, want) {
				t.Errorf("Read(%q) with %q = %q, want %q", markdown, newline, got, want)
			}
		}
	}
}
