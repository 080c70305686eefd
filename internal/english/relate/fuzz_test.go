package relate

import "testing"

func FuzzCompare(f *testing.F) {
	f.Add("Use pnpm, not npm", "Never use `pnpm` here")
	f.Add("Indent YAML with four spaces", "indent YAML with 2 spaces from now on")
	f.Add("以后都用 pnpm，不要用 npm", "Run lint before the tests, unless it's a docs change")
	f.Fuzz(func(t *testing.T, older, newer string) {
		Compare(Parse(older), Parse(newer))
		if got := Compare(Parse(newer), Parse(newer)); got != Same {
			t.Errorf("%q is %v to itself", newer, got)
		}
	})
}
