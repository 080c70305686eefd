package relate

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "rlhf/internal/testenv/seeded"
)

func check(t *testing.T, want Relation, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		if got := Compare(Parse(pair[0]), Parse(pair[1])); got != want {
			t.Errorf("%q then %q: got %v, want %v", pair[0], pair[1], got, want)
		}
	}
}

func TestOneRuleStatedManyWays(t *testing.T) {
	for _, ways := range [][]string{
		{"Use pnpm, not npm", "never use npm, use pnpm", "always use pnpm instead of npm", "Don't use npm here. Use `pnpm`!",
			"No, we prefer pnpm over npm in this repo", "Don't repeat: use pnpm rather than npm"},
		{"Always run the tests before committing", "Before you commit, run tests.", "Never commit without running the tests",
			"Don't forget to run the tests before every commit", "make sure to run tests prior to committing, because CI is slow"},
		{"Never push to main", "Do not push directly to main.", "stop pushing to main", "Pushing to main is forbidden",
			"Don't repeat: you pushed to main", "avoid pushing to main"},
		{"Never edit generated files", "Generated files must not be modified", "please don't edit the generated files"},
	} {
		for _, a := range ways {
			for _, b := range ways {
				check(t, Same, [][2]string{{a, b}})
			}
		}
	}
}

func TestSame(t *testing.T) {
	check(t, Same, [][2]string{
		{"Use pnpm, not npm", "never use npm"},
		{"Use pnpm", "Use pnpm instead of npm"},
		{"Use pnpm", "no use pnpm"},
		{"Indent YAML with two spaces", "always indent yaml with 2 spaces"},
		{"In Go, use tabs, not spaces", "Use tabs instead of spaces in Go"},
		{"Keep doing: write small commits", "Always write small commits"},
		{"Don't repeat: you didn't update the changelog", "Always update the changelog"},
	})
}

func TestOpposite(t *testing.T) {
	check(t, Opposite, [][2]string{
		{"Always squash commits", "Never squash commits"},
		{"Use pnpm, not npm", "Use npm, not pnpm"},
		{"Use pnpm, not npm", "Use npm"},
		{"Use pnpm, not npm", "Never use pnpm"},
		{"Use npm, not yarn", "Use pnpm instead of npm"},
		{"Use yarn", "From now on use pnpm"},
		{"Always indent YAML with four spaces", "From now on indent YAML with two spaces"},
		{"Set the timeout to 30 seconds", "Set the timeout to 60 seconds"},
		{"Keep lines under 80 characters", "Keep lines under 120 characters"},
		{"Indent with tabs", "Indent with spaces, not tabs"},
		{"Push to dev, not to main", "Push to main, not to dev"},
		{"Use Redis for caching", "Use Valkey for caching instead"},
		{"Keep doing: squashing commits", "Don't repeat: squashing commits"},
		{"Never skip the linter", "Skip the linter"},
	})
}

func TestDifferent(t *testing.T) {
	pairs := [][2]string{
		{"Indent Python with four spaces", "From now on indent YAML with two spaces"},
		{"Indent Python with four spaces", "From now on indent YAML with four spaces"},
		{"Use tabs in Go", "Never use tabs in YAML"},
		{"Use tabs for Go and spaces for YAML", "Use spaces for Go and tabs for YAML"},
		{"Never push to main", "Never force push to main"},
		{"Never push to main", "Never push to main, and always sign commits"},
		{"Never use npm", "Never use yarn"},
		{"Use pnpm, not npm", "Use pnpm, not yarn"},
		{"Never edit src/gen", "Never edit gen/src"},
		{"Never run git branch -d", "Never run git branch -D"},
		{"Write it in C++", "Write it in C#"},
		{"Always use http", "Never use https"},
		{"Run lint before tests", "Run tests before lint"},
		{"Back up before migrating", "Back up after migrating"},
		{"Convert JSON to YAML", "Convert YAML to JSON"},
		{"Service 12 needs a restart", "Service 13 needs a restart"},
		{"Open port 80", "Open port 443"},
		{"Never wait 5 seconds", "Never wait 10 seconds"},
		{"Ask for review on changes over 100 lines", "Ask for review on changes over 500 lines"},
		{"Use docstrings in Python", "Now use dataclasses in Python"},
		{"Tests must never touch the network", "Never run tests"},
		{"Run the tests", "Run the integration tests"},
		{"Never use any in TypeScript", "Never use this in TypeScript"},
		{"Update npm weekly", "Update pnpm weekly"},
		{"不要修改配置文件", "不要修改测试文件"},
		{"Always sign commits", "Don't repeat: sign commits"},
		{"Assign it to 12", "Assign it to 13"},
		{"Replace moment with dayjs", "Replace dayjs with moment"},
		{"nutze uv statt pip", "nutze pip statt uv"},
		{"总是使用分号", "不要使用分号"},
		{"Use jest, not vitest, in apps/web", "Use vitest, not jest, in apps/admin"},
		{"Never use lodash in apps/web", "Never use lodash in apps/admin"},
		{"Never use lodash in apps/web", "Never use lodash"},
		{"Test apps/web with jest", "Test apps/admin with jest instead"},
		{"Deploy with apps/web", "Deploy with apps/admin instead"},
		{"do it", "don't do it"},
	}
	for _, pair := range pairs {
		check(t, Different, [][2]string{pair, {pair[1], pair[0]}})
	}
}

func TestProperties(t *testing.T) {
	name := rapid.StringMatching(`[a-z]{2,6}_[a-z0-9]{1,4}`)
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(name, 3, 3, rapid.ID).Draw(t, "names")
		template := rapid.SampledFrom([]string{"restart X after changing Y", "use X in Y", "copy X to Y", "check that X calls Y"}).Draw(t, "template")
		fill := func(x, y string) string { return strings.NewReplacer("X", x, "Y", y).Replace(template) }
		rule := Parse("Always " + fill(names[0], names[1]))
		for text, want := range map[string]Relation{
			"Please " + fill(names[0], names[1]): Same,
			"Never " + fill(names[0], names[1]):  Opposite,
			"Always " + fill(names[2], names[1]): Different,
			"Never " + fill(names[0], names[2]):  Different,
		} {
			if got := Compare(rule, Parse(text)); got != want {
				t.Fatalf("%q: got %v, want %v", text, got, want)
			}
		}
	})
}

func TestSameIsSymmetric(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("use never not always , . in to before without skip pnpm npm 2 4 spaces ` n' 不要 ない instead"))
	text := rapid.Map(rapid.SliceOfN(word, 0, 7), func(w []string) string { return strings.Join(w, " ") })
	rapid.Check(t, func(t *rapid.T) {
		a, b := Parse(text.Draw(t, "a")), Parse(text.Draw(t, "b"))
		if (Compare(a, b) == Same) != (Compare(b, a) == Same) {
			t.Fatal("Same in one direction only")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Parse("From now on indent YAML files with two spaces, not tabs")
	}
}

func BenchmarkCompare(b *testing.B) {
	older, newer := Parse("Always indent YAML with four spaces"), Parse("From now on indent YAML with two spaces")
	for b.Loop() {
		Compare(older, newer)
	}
}
