package words

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestReadAllGivesWhatDecodeDoes(t *testing.T) {
	for _, text := range []string{"", "plain", "café", "\uFEFFmarked", "\xff\xfea\x00b\x00c\x00", "\xfe\xff\x00a\x00b", "bad \xe9 byte"} {
		for limit := range int64(len(text) + 4) {
			want, _ := io.ReadAll(io.LimitReader(Decode(strings.NewReader(text)), limit))
			if got, err := ReadAll(strings.NewReader(text), limit); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%q up to %d: got %q, %v; want %q", text, limit, got, err, want)
			}
		}
	}
}
