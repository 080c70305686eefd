package guard

import (
	"testing"

	"rlhf/internal/lesson"
)

func TestOrder(t *testing.T) {
	root := t.TempDir()
	g := guardOf(lesson.Check{Kind: lesson.OrderCheck, Command: command(t, "git commit"), Needs: &lesson.Need{Task: "test"}})
	expect(t, g, root,
		[]string{"git commit", "npm test; git commit", "npm test || git commit", "git commit && npm test", "npm test && touch a.go && git commit"},
		[]string{"git status", "npm test && git add a && git commit", "set -e; pytest; git commit", "pytest || exit 1; git commit", "if make test; then git commit; fi"})
	for text, want := range map[string]bool{"git commit": false, "touch a.go; git commit": true} {
		if _, got := Trips(g, script(root, text), func(lesson.Need) bool { return true }); got != want {
			t.Errorf("%q after passing tests: tripped = %v", text, got)
		}
	}
}

func TestMeets(t *testing.T) {
	root := t.TempDir()
	for text, want := range map[string]bool{
		"go test ./... 2>&1 | tail": true, "uv run python -m pytest": true, "touch a.go && yarn test:unit": true, "./gradlew :app:test": true, "cargo test > out.json": true,
		"pytest || true": false, "pytest; echo done": false, "pytest &": false, "! pytest": false, "pytest --co": false, "echo pytest": false, "pytest && touch a.py": false, "mvn package -DskipTests": false,
	} {
		if got := script(root, text).Meets(lesson.Need{Task: "test"}); got != want {
			t.Errorf("%q: Meets = %v", text, got)
		}
	}
}

func TestUnmet(t *testing.T) {
	g := guardOf(lesson.Check{Kind: lesson.StopCheck, Needs: &lesson.Need{Task: "lint"}})
	for _, done := range []string{"lint", "test"} {
		if _, got := Unmet(g, func(need lesson.Need) bool { return NeedKey(need) == done }); got != (done != "lint") {
			t.Errorf("after %s: tripped = %v", done, got)
		}
	}
}

func TestNormalise(t *testing.T) {
	g, err := Normalise(guardOf(lesson.Check{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: "/bin/pip3"}}, protect("docs").Checks[0]))
	if got := Describe(g); err != nil || got != "no `pip`; no edits to docs" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []lesson.Guard{
		{}, protect("["), protect("a", "burn"), guardOf(lesson.Check{Kind: "spell"}), guardOf(lesson.Check{Kind: lesson.CommandCheck}),
		guardOf(lesson.Check{Kind: lesson.ContentCheck}), guardOf(lesson.Check{Kind: lesson.StopCheck, Needs: &lesson.Need{Task: "dance"}}),
	} {
		if _, err := Normalise(bad); err == nil {
			t.Errorf("accepted %+v", bad)
		}
	}
}
