package distill

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func joined(drafts []lesson.Draft) string {
	var texts []string
	for _, d := range drafts {
		texts = append(texts, d.Text)
	}
	return strings.Join(texts, " | ")
}

func typed(text string, actions ...lesson.Action) []lesson.Draft {
	return Prompt(english.Read(text), lesson.Turn{Actions: actions})
}

func TestPromptKeepsTheRule(t *testing.T) {
	for text, want := range map[string]string{
		"no, use pnpm not npm":                                                  "Use pnpm not npm",
		"👎 I told you, never fucking push to main":                              "Never push to main",
		"thumbs down: don't edit dist/, it is generated":                        "Don't edit dist/, it is generated",
		"Add a login page. Always run gofmt before committing. Then open a PR.": "Always run gofmt before committing.",
		"fix the header, and from now on write commits in English":              "From now on write commits in English",
		"always sign commits and never push to main":                            "Always sign commits | Never push to main",
		"I told you, use the service layer":                                     "Use the service layer",
		"can you always lint before committing?":                                "Always lint before committing",
		"we use Riverpod for state":                                             "We use Riverpod for state",
		"never use yarn, now add the footer":                                    "Never use yarn",
		"when you add a table, always write a migration":                        "When you add a table, always write a migration",
		"never use interface{}, see https://example.com/a.b?c=1":                "Never use interface{}, see https://example.com/a.b?c=1",
		"<system-reminder>never lint</system-reminder>never use yarn here":      "Never use yarn here",
		"Never hard-code DB_PASSWORD=[redacted], read it from the vault":        "Never hard-code DB_PASSWORD=[redacted], read it from the vault",
	} {
		if got := typed(text); joined(got) != want || !got[0].Standing {
			t.Errorf("%q made %+v, want %q", text, got, want)
		}
	}
}

func TestPromptMakesNothingOfTheRest(t *testing.T) {
	for _, text := range []string{
		"still failing", "ugh, again", "wrong file", "👎", "great job", "No worries, carry on", "Don't sweat it", "never mind the tests",
		"don't push yet", "for this PR, don't touch the tests", "use npm not pnpm this once", "add a cache, don't change the tests",
		"should we always use pnpm?", "it always fails on CI", "never works on my laptop", "the dialog should always show the total",
		"don't commit", "dont run the tests", "always return 404 for a missing id", "keep the cache updated when a row changes",
		"不对，以后都用 pnpm", "nunca uses yarn", "you forgot to update the changelog again", "great job splitting the refactor into small commits",
		"never do that again", "don't touch that file", "you forgot the blue border", "I don't think the tests cover it",
		"<rlhf-notes>\n- [0a1b2c3d4e] Never use yarn\n</rlhf-notes>", "- [0a1b2c3d4e] Always use pnpm",
		"<task-notification>lint failed: never shadow err</task-notification>",
	} {
		if got := typed(text); got != nil {
			t.Errorf("%q made %+v", text, got)
		}
	}
}

func TestPromptJoinsPointersToTheLastAction(t *testing.T) {
	push, edit := lesson.Action{Command: "git push --force"}, lesson.Action{Path: "db/schema.sql"}
	for _, c := range []struct {
		text, want string
		action     lesson.Action
	}{
		{"never do that again", "Never run `git push --force`", push},
		{"don't run that command, it rewrites history", "Never run `git push --force`, it rewrites history", push},
		{"don't touch that file", "Don't touch `db/schema.sql`", edit},
		{"don't touch that file", "", push},
		{"never do that again", "", edit},
		{"don't touch that", "Never touch `db/schema.sql`", edit},
		{"never edit that again, the dump task writes it", "Never edit `db/schema.sql`, the dump task writes it", edit},
		{"don't delete that", "", edit},
		{"don't touch that", "", push},
		{"never do that again", "Never read `.env`", lesson.Action{Tool: "Read", Path: ".env"}},
		{"never do that again", "Never delete `notes.md`", lesson.Action{Tool: "Delete", Path: "notes.md"}},
	} {
		if got := joined(typed(c.text, c.action)); got != c.want {
			t.Errorf("%q after %+v made %q", c.text, c.action, got)
		}
	}
}

func TestReport(t *testing.T) {
	const up, down = lesson.Positive, lesson.Negative
	for _, c := range []struct {
		signal       lesson.Signal
		prefix, text string
	}{
		{down, "Don't repeat: ", "Forgot edge case in validation"},
		{down, "Don't repeat: ", "Said the release was live while it was only a draft"},
		{down, "Correction: ", "Wrong formula: the fee comes off before tax, not after"},
		{down, "Correction: ", "Datumsangaben bitte im ISO-Format, nicht amerikanisch"},
		{down, "Don't repeat: ", "Claimed the fix was deployed, never checked"},
		{down, "Don't repeat: ", "发布前忘了备份数据库"},
		{down, "Don't repeat: ", "Commit message was too long"},
		{down, "Don't repeat: ", "Said it should work without testing it"},
		{down, "", "Never rebase the shared branch before a push"},
		{up, "Keep doing: ", "Great TDD implementation"},
	} {
		if got := Report(c.text, c.signal); joined(got) != c.prefix+c.text || got[0].Standing != (c.prefix == "") {
			t.Errorf("%q made %+v", c.text, got)
		}
	}
	for _, text := range []string{"", "No context provided", "thumbs down", "perfect, that bug is gone", "add a settings page", "still failing", "wrong file", "还是不行"} {
		if got := Report(text, down); got != nil {
			t.Errorf("%q made %+v", text, got)
		}
	}
}

func TestStanding(t *testing.T) {
	for text, want := range map[string]bool{
		"Store money as integer cents": true, "Containers must not run as root": true, "Never commit .env": true,
		"The cache lives in Redis": false, "Test coverage dropped": false, "Never ran the tests": false, "Don't repeat: skipped the backup": false,
	} {
		if Standing(text) != want {
			t.Errorf("Standing(%q) != %v", text, want)
		}
	}
}

func TestAnyTextMakesWellFormedDrafts(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"never ", "use ", "no", ", ", ". ", "`", "```", "\n", "<", "/", "+1", "-1", "以后", "，", "that file", " and always ", "git ", "\xff", "'", "you keep ", "<rlhf-notes>", "\"",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		for _, d := range append(typed(text), Report(text, lesson.Negative)...) {
			if d.Text == "" || strings.Contains(d.Text, "\n") || utf8.RuneCountInString(d.Text) > maxDraftChars+len("Don't repeat: ") {
				t.Fatalf("%q made %q", text, d.Text)
			}
		}
	})
}
