package embed

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/embed/embedtest"
	_ "rlhf/internal/testenv/seeded"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func tinySource(t *testing.T, seed uint64, layers int) string {
	t.Helper()
	dir := t.TempDir()
	must(t, embedtest.WriteLayers(dir, seed, layers))
	return dir
}

func multilingualSource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must(t, embedtest.WriteMultilingual(dir, 1))
	return dir
}

func prepare(t *testing.T, dir, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), PreparedFile)
	must(t, Prepare(dir, name, path))
	return path
}

func TestEncodeAgreesWithPlainBERT(t *testing.T) {
	dir := tinySource(t, 1, 3)
	m, plain := open(t, prepare(t, dir, "tiny")), newReference(t, dir)
	for _, text := range []string{"", "a", "run the tests", "不要 👍 café", text32, strings.Repeat("over long ", 99)} {
		got, want := encode(t, m, text, Query), plain.encode(m.Tokens(text, Query))
		if cosine := dot(got, want); cosine < 0.999 || cosine > 1.0001 || math.IsNaN(float64(cosine)) {
			t.Errorf("cosine %g for %.20q", cosine, text)
		}
	}
}

func TestAMultilingualModelChecksOnlyTheVocabularyThatItReads(t *testing.T) {
	dir := multilingualSource(t)
	m := open(t, prepare(t, dir, "tiny"))
	if !m.Multilingual() || open(t, prepare(t, tinySource(t, 1, 1), "tiny")).Multilingual() {
		t.Error("only the model with a Unigram tokenizer is multilingual")
	}
	tokens := m.Tokens("备份", Query)
	if cosine := dot(encode(t, m, "备份", Query), newReference(t, dir).encode(tokens)); len(tokens) != 5 || cosine < 0.999 {
		t.Errorf("tokens %v, cosine %g", tokens, cosine)
	}
	checked := 0
	for i := range m.soundBlocks {
		if m.soundBlocks[i].Load() {
			checked++
		}
	}
	if checked == 0 || checked > len(m.soundBlocks)/2 {
		t.Errorf("%d of %d blocks were checked", checked, len(m.soundBlocks))
	}
}

func TestAVectorDoesNotDependOnItsBatch(t *testing.T) {
	m := open(t, prepare(t, tinySource(t, 1, 2), "tiny"))
	rapid.Check(t, func(rt *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`[a-z .é]{0,60}`), 0, 12).Draw(rt, "texts")
		vectors, err := m.EncodeAll(texts, Passage)
		if err != nil || len(vectors) != len(texts) {
			rt.Fatalf("%d vectors, error %v", len(vectors), err)
		}
		for i, text := range texts {
			if !slices.Equal(vectors[i], encode(t, m, text, Passage)) {
				rt.Fatalf("text %d differs", i)
			}
		}
	})
}

func TestOnlyE5TakesPrefixes(t *testing.T) {
	dir := tinySource(t, 1, 1)
	plain, e5 := open(t, prepare(t, dir, "tiny")), open(t, prepare(t, dir, "intfloat/e5-small-v2"))
	if !plain.Symmetric() || e5.Symmetric() || e5.Name() != "intfloat/e5-small-v2" || plain.ID() == e5.ID() {
		t.Errorf("headers: %+v and %+v", plain.header, e5.header)
	}
	for kind, text := range map[Kind]string{Query: "query: tabs", Passage: "passage: tabs"} {
		if !slices.Equal(encode(t, e5, "tabs", kind), encode(t, plain, text, kind)) {
			t.Errorf("e5 did not read %q", text)
		}
	}
}

func TestThePreparedFileFollowsFromTheContent(t *testing.T) {
	dir := tinySource(t, 1, 1)
	original := prepare(t, dir, "tiny")
	for _, name := range []string{"config.json", "vocab.txt"} {
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(read(t, path)), "\n", "\r\n")), 0o600))
	}
	if !bytes.Equal(read(t, original), read(t, prepare(t, dir, "tiny"))) {
		t.Error("a BOM and CRLF changed the file")
	}
	id := open(t, original).ID()
	if open(t, prepare(t, dir, "renamed")).ID() != id || open(t, prepare(t, tinySource(t, 2, 1), "tiny")).ID() == id {
		t.Error("the ID must follow the weights, not the name")
	}
}

func TestPrepareNamesTheProblem(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, with, 1) }
	}
	dir := tinySource(t, 1, 1)
	for _, c := range []struct {
		file, want string
		edit       func(string) string
	}{
		{"config.json", `type is "mpnet"`, replace("bert", "mpnet")},
		{"config.json", "hidden size is 768", replace("384", "768")},
		{"config.json", "is missing", replace(`layers":1`, `layers":2`)},
		{"config.json", "out of range", replace(`layers":1`, `layers":0`)},
		{"config.json", "has shape", replace(":64", ":96")},
		{"config.json", "config.json is damaged", replace("}", "")},
		{"1_Pooling/config.json", "pooling", replace("false", "true")},
		{"tokenizer_config.json", "is cased", replace("true", "false")},
		{"vocab.txt", "files of one model", replace("[MASK]", "[MASK]\nextra")},
		{"model.safetensors", "type F16", replace("F32", "F16")},
		{"model.safetensors", "damaged header", replace(`"dtype"`, "-------")},
		{"model.safetensors", "another format", func(string) string { return "version https" }},
		{"model.safetensors", "cut short", func(s string) string { return s[:len(s)-1] }},
		{"model.safetensors", "NaN", func(s string) string { return s[:len(s)-2] + "\xff\xff" }},
	} {
		path, out := filepath.Join(dir, c.file), filepath.Join(dir, PreparedFile)
		original := read(t, path)
		must(t, os.WriteFile(path, []byte(c.edit(string(original))), 0o600))
		if err := Prepare(dir, "tiny", out); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		if _, err := Open(out); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: a file was left behind: %v", c.want, err)
		}
		must(t, os.WriteFile(path, original, 0o600))
	}
}

func TestAFileOfTheWrongSizeIsDamaged(t *testing.T) {
	path := prepare(t, tinySource(t, 1, 1), "tiny")
	file := read(t, path)
	for _, size := range []int{0, 1, headerSize, len(file) - 1, len(file) + 1} {
		must(t, os.WriteFile(path, append(file, 0)[:size], 0o600))
		if _, err := Open(path); !errors.Is(err, ErrDamaged) {
			t.Errorf("size %d: %v", size, err)
		}
	}
}

func TestAFlippedBitNeverChangesAVector(t *testing.T) {
	t.Run("WordPiece", func(t *testing.T) { flipBits(t, prepare(t, tinySource(t, 1, 2), "tiny")) })
	t.Run("Unigram", func(t *testing.T) { flipBits(t, prepare(t, multilingualSource(t), "tiny")) })
}

func flipBits(t *testing.T, path string) {
	m, file := open(t, path), read(t, path)
	must(t, m.Verify())
	want, broken := encode(t, m, text32, Query), filepath.Join(t.TempDir(), PreparedFile)
	word := m.layout.words
	word.offset, word.count = word.offset+word.blockSize*int(m.Tokens(text32, Query)[1]), 1
	rapid.Check(t, func(rt *rapid.T) {
		part := rapid.SampledFrom(append(m.layout.tables(), word)).Draw(rt, "table")
		damaged := slices.Clone(file)
		damaged[rapid.IntRange(part.offset, part.end()-1).Draw(rt, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(rt, "bit")
		must(t, os.WriteFile(broken, damaged, 0o600))
		m, err := Open(broken)
		if errors.Is(err, ErrDamaged) {
			return
		}
		must(t, err)
		defer m.Close()
		if got, err := m.Encode(text32, Query); !errors.Is(err, ErrDamaged) && !slices.Equal(got, want) {
			rt.Fatalf("Encode gave another vector, error %v", err)
		}
		if got, err := m.EncodeAll([]string{text32}, Query); !errors.Is(err, ErrDamaged) && !slices.Equal(got[0], want) {
			rt.Fatal("EncodeAll gave another vector")
		}
		if err := m.Verify(); !errors.Is(err, ErrDamaged) {
			rt.Fatalf("Verify gave %v", err)
		}
	})
}
