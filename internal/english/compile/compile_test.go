package compile_test

import (
	"strings"
	"testing"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

func TestStateAndMode(t *testing.T) {
	for text, want := range map[string]string{
		"Never force push":                  "on deny",
		"Ask me before you push":            "on ask",
		"Avoid git rebase":                  "on remind",
		"Prefer rg over grep":               "on remind",
		"Never deploy on Fridays":           "proposed deny",
		"Correction: use pnpm, not npm":     "proposed deny",
		"Don't repeat: you ran git stash":   "proposed deny",
		"Keep doing: use pnpm, not npm":     "none",
		"Don't use yarn for this PR":        "none",
		"Should we never use yarn?":         "none",
		"Never edit files you haven't read": "none",
	} {
		got := "none"
		if g := compile.Guard(compile.Input{Text: text}); g != nil {
			got = string(g.State) + " " + string(g.Mode)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestCorrectedCommandIsGeneralised(t *testing.T) {
	const line = "cd api && git push --force origin fix/cart"
	g := compile.Guard(compile.Input{Text: "Never run `" + line + "`", Action: lesson.Action{Command: line}})
	if g == nil {
		t.Fatal("no guard")
	}
	guards, root := []lesson.Guard{*g}, t.TempDir()
	if !stopped(guards, "git push -f", root) || stopped(guards, "cd api && git push origin fix/cart", root) {
		t.Errorf("got %s", guard.Describe(*g))
	}
}

func TestLifts(t *testing.T) {
	for _, c := range []struct {
		rule, message string
		want          bool
	}{
		{"never use npm", "use npm this once", true},
		{"never use npm", "don't use npm this time either", false},
		{"never use npm", "use pnpm this time, not npm", false},
		{"never use npm", "npm is slow this time", false},
		{"never use npm", "can I use npm this once?", false},
		{"never force push", "go ahead and force push this time", true},
		{"never force push", "go ahead and push", false},
		{"never edit .env", "you can edit .env for this", true},
		{"never edit .env", "you can read .env for this", false},
		{"run the tests before committing", "skip the tests this time", true},
		{"run the tests before committing", "don't skip the tests this time", false},
	} {
		if got := compile.Lifts(english.Read(c.message), *compile.Guard(compile.Input{Text: c.rule})); got != c.want {
			t.Errorf("%q under %q: got %v", c.message, c.rule, got)
		}
	}
}

func FuzzGuard(f *testing.F) {
	for _, seed := range []string{"use `a b` not npm", "no `as any` in src/ except a.ts", "never push to main or -f", "run tests before you commit", "dont edit .env, it", "npmは使わないで", "'", "never use yarn ' or **'** here"} {
		f.Add(seed, "git push -f")
	}
	f.Fuzz(func(t *testing.T, text, command string) {
		g := compile.Guard(compile.Input{Text: text, Message: command, Action: lesson.Action{Command: command}})
		if g == nil {
			return
		}
		if _, err := guard.Normalise(*g); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		compile.Lifts(english.Read(text), *g)
		compile.ReadRequest(english.Read(text)).RunsInto(*g, "/project")
	})
}

func BenchmarkGuard(b *testing.B) {
	for b.Loop() {
		compile.Guard(compile.Input{Text: "Never run git reset --hard, it wipes my work"})
	}
}

func TestPronounStandsOnlyForWhatIsPlainlyMeant(t *testing.T) {
	for message, want := range map[string]string{
		"nice that works. one thing tho, we dont do that here":    "",
		"watch out, the timeout is too low. never do that":        "",
		"Yarn breaks our lockfile, so stay away from it":          "",
		"npm mangles package-lock.json, so don't touch it":        "",
		"you ran `nice make`, never do that":                      "make",
		"yarn is slow, never use it":                              "yarn",
		"prisma generates schema.sql, so don't touch it":          "schema.sql",
		"yarn keeps yarn.lock in order, so never edit it":         "yarn.lock",
		"the lockfile comes from yarn, so stay away from it":      "*.lock",
		"yarn rewrites the lockfile, so stay away from that file": "*.lock",
	} {
		got := ""
		if g := compile.Guard(compile.Input{Text: message}); g != nil {
			got = guard.Describe(*g)
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}
