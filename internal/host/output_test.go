package host

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAnExcerptIsBothEndsInWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringOfN(rapid.RuneFrom([]rune("aé語😀")), 1, 5, -1).Draw(t, "piece")
		text := "<" + strings.Repeat(piece, rapid.IntRange(0, 9000).Draw(t, "times")) + ">"
		got := Excerpt(text)
		head, tail, cut := strings.Cut(got, outputCut)
		if len(got) > MaxOutputBytes || !utf8.ValidString(got) || cut != (len(text) > MaxOutputBytes) {
			t.Fatalf("got %d bytes of %d", len(got), len(text))
		}
		if !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) || cut && len(got) < MaxOutputBytes-2*utf8.UTFMax {
			t.Fatalf("got a head of %d bytes and a tail of %d", len(head), len(tail))
		}
	})
}
