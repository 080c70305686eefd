package rulesfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func saying(text string) lesson.Lesson { return lesson.Lesson{Draft: lesson.Draft{Text: text}} }

func put(text, block string) (string, error) {
	d, err := parse(text)
	if err != nil {
		return "", err
	}
	return d.with(block)
}

func TestABlockIsIdempotentAndLeavesNoTrace(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"text", "\n", "\r\n", "\xe9", " ", "\n```\n" + opening + "```\n", "\n    " + endMark + " -->\n", "\n- ~~~\n  ~~~\n",
	}))
	wordings := rapid.SliceOf(rapid.SampledFrom([]string{"a", "\n", "```", closing, opening, "@"}))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark") + strings.Join(pieces.Draw(t, "text"), "")
		block, _ := Block([]lesson.Lesson{saying(strings.Join(wordings.Draw(t, "lesson"), ""))})
		once, err := put(text, block)
		twice, _ := put(once, block)
		removed, _ := put(once, "")
		if err != nil || !strings.HasPrefix(once, text) || twice != once || removed != text {
			t.Fatalf("%v\nonce %q\ntwice %q\nremoved %q", err, once, twice, removed)
		}
	})
}

func TestOtherWhiteSpaceIsStillTheSameBlock(t *testing.T) {
	block, _ := Block([]lesson.Lesson{saying("Use tabs")})
	for _, swap := range [][2]string{{"\n", "\r"}, {"\n", " \r\n"}, {" ", "\u00a0"}} {
		text := strings.ReplaceAll("Ours\n\n"+block+"\n", swap[0], swap[1])
		loaded := Loaded{}
		loaded.add(text)
		if got, err := put(text, block); err != nil || got != text || !loaded.Holds(saying("Use tabs")) {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}

func TestBrokenFilesNameTheLine(t *testing.T) {
	whole := opening + closing + "\n"
	for text, want := range map[string]string{
		"a\n" + opening:  "line 2 has an rlhf:begin marker with no rlhf:end",
		closing:          "line 2 has an rlhf:end marker",
		whole + whole:    "line 6 has a second",
		opening + whole:  "line 4 has a second",
		"a\n````\n```\n": "fence at line 2 is never closed",
	} {
		if _, err := put(text, whole); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestALessonStartsNoImportOrComment(t *testing.T) {
	for text, want := range map[string]string{
		"@~/.netrc and *@a*":       `\@~/.netrc and *\@a*`,
		"Use `@types/node`, vue@3": "Use `@types/node`, vue@3",
		"`a`@b":                    "`a`\\@b",
		"one `@b":                  "one `\\@b",
		`\@a \\@b`:                 `\@a \\\@b`,
		"a\n<!-- b":                "a &lt;!-- b",
	} {
		if got := item(saying(text)); got != "- "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFullBlockKeepsThePinnedLesson(t *testing.T) {
	var lessons []lesson.Lesson
	for i := range 500 {
		l := saying(fmt.Sprintf("Keep rule number %03d in mind", i))
		l.ID, l.Pinned = l.Text, i == 499
		lessons = append(lessons, l)
	}
	if text, included := Block(lessons); len(text) > MaxBlockBytes || len(included) < 200 || !strings.Contains(text, "499") {
		t.Errorf("%d lessons in %d bytes", len(included), len(text))
	}
}

func TestAHostHoldsOnlyWhatItReads(t *testing.T) {
	rule := saying("Use tabs")
	block, _ := Block([]lesson.Lesson{rule})
	importing := host.Setup{RulesFiles: []string{"OWN.md"}, RulesImports: true}
	for _, c := range []struct {
		setup host.Setup
		own   string
		want  bool
	}{
		{importing, "See @AGENTS.md\r\n", true},
		{importing, "Write ` @AGENTS.md `\n```\n@AGENTS.md\n```\n<!-- @AGENTS.md -->", false},
		{importing, "```\n" + block + "\n```", false},
		{host.Setup{RulesFiles: []string{"OWN.md", agentsFile}}, "@AGENTS.md", false},
		{host.Setup{RulesFiles: []string{"MISSING.md", agentsFile}}, "", true},
		{host.Setup{RulesFiles: []string{agentsFile}, RulesBytes: len(opening)}, "", false},
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"OWN.md": c.own, agentsFile: block} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if LoadedBy(c.setup, dir).Holds(rule) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}
