package programs

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryLineOfTheTableIsReachable(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(table) {
		if line[0] == '#' {
			continue
		}
		key, _, _ := strings.Cut(line, ": ")
		inv := parse(strings.Fields(key))
		if seen[key] || len(lookup(key)) == 0 || strings.TrimSpace(inv.Program+" "+inv.Sub()) != key {
			t.Errorf("%q is repeated, empty or not reachable", key)
		}
		seen[key] = true
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{"pip3": "pip", "/usr/bin/python3.12": "python", `C:\bin\Git.EXE`: "git", "./gradlew": "gradle", "jest@29": "jest", "sqlite3": "sqlite3"} {
		if got := Canonical(name); got != want || !Known(name) {
			t.Errorf("%s: got %s, known = %v", name, got, Known(name))
		}
	}
	if Known("banana") || !slices.Contains(Subcommands("npm"), "i") {
		t.Error("banana is known, or npm i is not")
	}
}
