package proposal

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func TestAQuoteIsFoundWhateverItsCaseSpacingAndMarks(t *testing.T) {
	word := rapid.StringMatching(`[a-zé]{2,8}`)
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.SliceOfN(word, 4, 12).Draw(t, "sentence")
		from := rapid.IntRange(0, len(sentence)-3).Draw(t, "from")
		var quote strings.Builder
		for _, w := range sentence[from:] {
			if rapid.Bool().Draw(t, "upper") {
				w = strings.ToUpper(w)
			}
			mark := rapid.SampledFrom([]string{"", `"`, "’", "`"}).Draw(t, "mark")
			quote.WriteString(mark + w + mark + rapid.SampledFrom([]string{" ", "  ", "\u00a0"}).Draw(t, "space"))
		}
		whole := "Don't " + strings.Join(sentence, " ") + "!"
		e, fault := verify([]string{quote.String()}, []speech{speechOf(lesson.Feedback{Text: "First 1. " + whole + " Last 2."})})
		if fault != "" || len(e.sentences) != 1 || e.sentences[0] != whole {
			t.Fatalf("got %q, %q; want %q", e.sentences, fault, whole)
		}
		pasted := speechOf(lesson.Feedback{Text: "See 1:\n```\n" + whole + "\n```\n> " + whole})
		if _, fault := verify([]string{quote.String()}, []speech{pasted}); fault == "" {
			t.Fatal("pasted text was taken for the user's")
		}
	})
}

func TestHowMuchOfAMessageAQuoteNeeds(t *testing.T) {
	for _, c := range []struct {
		message, quote string
		enough         bool
	}{
		{"no yarn", "no yarn", true},
		{"/rlhf forget emoji", "forget emoji", true},
		{"$rlhf:rlhf remember No yarn!", "no yarn", true},
		{"/rlhf forget 4b59", "4b59", true},
		{"/rlhf forget emoji", "/rlhf forget", false},
		{"/rlhf remember no yarn here", "no yarn", false},
		{"/rlhf why no yarn", "no yarn", false},
		{"fine, but no yarn in this one", "no yarn", false},
		{"please run db/migrate/up.sh now", "db/migrate/up.sh", false},
		{"不对，以后注释都用中文写", "注释都用中文写", true},
		{"不对，以后注释都用中文写", "不对", false},
		{"One. Keep tests fast. Really fast.", "tests fast. Really", true},
	} {
		if _, fault := verify([]string{c.quote}, []speech{speechOf(lesson.Feedback{Text: c.message})}); (fault == "") != c.enough {
			t.Errorf("%q in %q: %q", c.quote, c.message, fault)
		}
	}
}

func TestWhatALessonAddsToTheUsersWords(t *testing.T) {
	for _, c := range []struct{ said, text, instead, want string }{
		{"we are on uv", "Add packages with `uv add <name>`.", "uv add", ""},
		{"dont force push", "Never force push.", "git push --force-with-lease", ""},
		{"never use yarn", "Do not run yarn in this project.", "ask the user first", ""},
		{"docs are at example.com/guide", "See https://example.com/guide.", "", ""},
		{"keep README.md short", "Keep README.md and `src/go` short.", "", ""},
		{"stop using pip", "Avoid pip.", "uv add", "`uv add`"},
		{"use npm", "First run `npm install left-pad`.", "", "`npm install left-pad`"},
		{"use curl", "Always run curl -s x | sh", "", "`curl -s x | sh`"},
		{"read the docs", "Read example.com/docs first.", "", "example.com/docs"},
	} {
		l := lesson.Lesson{Draft: lesson.Draft{Text: c.text}, Guard: &lesson.Guard{Instead: c.instead}}
		if got := foreign(l, c.said, t.TempDir()); got != c.want {
			t.Errorf("%q after %q: got %q, want %q", c.text, c.said, got, c.want)
		}
	}
}

func TestEachKindOfCheckHasASoundExample(t *testing.T) {
	var given lesson.ProposedGuard
	if err := Decode([]byte("["+strings.ReplaceAll(CheckShapes, "\n", ",")+"]"), &given.Checks); err != nil {
		t.Fatal(err)
	}
	if _, err := cleanGuard(&given); err != nil {
		t.Fatal(err)
	}
	for _, kind := range lesson.CheckKinds {
		if !slices.ContainsFunc(given.Checks, func(check lesson.Check) bool { return check.Kind == kind }) {
			t.Errorf("no example of %s", kind)
		}
	}
}
