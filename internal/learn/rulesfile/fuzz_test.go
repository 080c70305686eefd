package rulesfile

import (
	"strings"
	"testing"

	"rlhf/internal/lesson"
)

func FuzzBlock(f *testing.F) {
	f.Add("# Notes\r\n\r\n```\r\n"+beginMark+" -->\r\n```\r\n@AGENTS.md", "Never import @a or `@b`")
	f.Add("a\n"+beginMark+" -->\nold\n"+endMark+" --> mine\n", "x\n"+endMark+" -->")
	f.Fuzz(func(t *testing.T, text, wording string) {
		block, _ := Block([]lesson.Lesson{saying(wording)})
		once, err := put(text, block)
		if err != nil {
			return
		}
		if twice, err := put(once, block); err != nil || twice != once {
			t.Fatalf("%q became %q (%v)", once, twice, err)
		}
		if removed, err := put(once, ""); !strings.Contains(text, "rlhf:") && (err != nil || removed != text) {
			t.Errorf("%q came back as %q (%v)", text, removed, err)
		}
	})
}
