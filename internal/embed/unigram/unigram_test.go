package unigram

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/embed/embedtest"
	_ "rlhf/internal/testenv/seeded"
)

// tiny is a packed vocabulary, and the text of each id.
type tiny struct {
	Vocabulary
	texts []string
}

func pack(t rapid.TB, scores map[string]float64, rules map[string]string) tiny {
	t.Helper()
	texts := []string{"<s>", "<pad>", "</s>", "<unk>"}
	var pieces []embedtest.Piece
	for text, score := range scores {
		texts, pieces = append(texts, text), append(pieces, embedtest.Piece{Text: text, Score: score})
	}
	tokenizer, err := Parse(embedtest.TokenizerJSON(pieces, rules))
	if err != nil {
		t.Fatal(err)
	}
	cells, err := tokenizer.Pack()
	if err != nil {
		t.Fatal(err)
	}
	return tiny{func(place uint32) uint32 { return cells[place] }, texts}
}

func (v tiny) pieces(text string, maxTokens int) (pieces []string) {
	for _, id := range v.Encode(text, maxTokens) {
		pieces = append(pieces, v.texts[id])
	}
	return pieces
}

func sample(t *testing.T) tiny {
	return pack(t,
		map[string]float64{"▁": -2, "a": -3, "b": -3, "c": -3, "é": -3, "▁a": -4, "▁ab": -9, "bc": -4, "数": -5, "数据": -6},
		map[string]string{"ａ": "a", "e\u0301": "é", "\u200b": " ", "\x07": "", "\ufffd": " ", "㍿": "数据"})
}

func TestEncode(t *testing.T) {
	v := sample(t)
	for text, want := range map[string]string{
		"":              "",
		" \t\n":         "",
		"abc":           "▁a bc", // the likeliest pieces, not the longest first
		" a\u3000b ":    "▁a ▁ b",
		"a▁a":           "▁a ▁a",
		"ａ\x07bc":       "▁a bc",
		"e\u0301":       "▁ é",
		"ａ\u0301":       "▁a", // a short cluster is replaced whole
		"ａ\u0301\u0301": "▁a <unk>",
		"a\u200ba":      "▁a ▁a",
		"a\xff\xe4a":    "▁a ▁a",
		"㍿数":            "▁ 数据 数",
		"a👍🏽据b":         "▁a <unk> b",
		"a</s>a<unk><s": "▁a </s> ▁a <unk> ▁ <unk>",
	} {
		if got := v.pieces(text, 99); !slices.Equal(got, strings.Fields("<s> "+want+" </s>")) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestALimitOnlyCutsTheEnd(t *testing.T) {
	v := sample(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([abc 数据ａ👍]|<s>){0,30}`).Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		limit := rapid.IntRange(2, 20).Draw(t, "limit")
		all := v.pieces(text, math.MaxInt)
		if got, want := v.pieces(text, limit), slices.Concat(all[:min(len(all), limit)-1], []string{"</s>"}); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestALongWordIsReadOnlyInPart(t *testing.T) {
	v := sample(t)
	reads := func(length int) (count int) {
		Vocabulary(func(place uint32) uint32 { count++; return v.Vocabulary(place) }).Encode(strings.Repeat("数", length), 128)
		return count
	}
	if short, long := reads(2*maxRun), reads(20*maxRun); long != short {
		t.Errorf("%d reads, and %d for ten times the text", short, long)
	}
}

func TestNoSplitIsLikelier(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.MapOf(rapid.StringMatching(`▁?[a数]{1,4}`), rapid.Float64Range(-12, -1)).Draw(t, "scores")
		scores["▁"], scores["a"], scores["数"] = -3, -5, -5
		word := rapid.StringMatching(`[a数]{1,8}`).Draw(t, "word")
		var best func(rest string) float64
		best = func(rest string) float64 {
			if rest == "" {
				return 0
			}
			most := math.Inf(-1)
			for piece, score := range scores {
				if after, ok := strings.CutPrefix(rest, piece); ok {
					most = max(most, score+best(after))
				}
			}
			return most
		}
		pieces, total := pack(t, scores, nil).pieces(word, 99), 0.0
		for _, piece := range pieces {
			total += scores[piece]
		}
		if strings.Join(pieces, "") != "<s>▁"+word+"</s>" || math.Abs(total-best("▁"+word)) > 1e-9 {
			t.Fatalf("%q scores %v, and the best is %v", pieces, total, best("▁"+word))
		}
	})
}

func TestAnotherTokenizerIsRefused(t *testing.T) {
	sound := string(embedtest.TokenizerJSON([]embedtest.Piece{{Text: "a", Score: -1}}, nil))
	for _, c := range [][3]string{
		{"Unigram", "BPE", `type "BPE"`},
		{"Precompiled", "NFKC", `type "NFKC"`},
		{"WhitespaceSplit", "Digits", "does not split"},
		{`space":true`, `space":false`, "does not split"},
		{`"unk_id":3`, `"unk_id":3,"byte_fallback":true`, "unknown characters"},
		{`"unk_id":3`, `"unk_id":30`, "lacks the token"},
		{`{"id":"<s>"}`, `{"id":"[CLS]"}`, "lacks the token"},
		{`{"Sequence":{"id":"A"}},`, "", "one token before"},
		{`"normalized":false`, `"normalized":true`, "added token"},
		{`["a",-1]`, `["a"]`, "piece 4"},
		{`charsmap":"AAgA`, `charsmap":"AAgB`, "cut short"},
		{"]}}", "", "is damaged"},
	} {
		tokenizer, err := Parse([]byte(strings.Replace(sound, c[0], c[1], 1)))
		if err == nil {
			_, err = tokenizer.Pack()
		}
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}
