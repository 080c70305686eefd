package recall_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/embed"
	"rlhf/internal/english"
	"rlhf/internal/recall"
	"rlhf/internal/recall/recalltest"
	"rlhf/internal/store"
	"rlhf/internal/testenv"
)

const (
	backup   = "Back up the database before migrating."
	code     = "ERR_4012 means that the licence server is asleep; wake it with a ping."
	fileName = "Leave zonemap.toml alone, the night job rewrites it."
	chinese  = "发布前先运行migrate检查数据库备份"
	french   = "Ne jamais pousser sur la branche principale sans une revue."
	steering = "Continue on errors in the nightly import, and try again the next day; fix it later."
)

// shelf is a store that is searched as memory searches one.
type shelf struct {
	texts   []string
	corpus  store.Corpus
	model   *embed.Model
	vectors [][]float32
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newShelf(t *testing.T, model string, texts ...string) shelf {
	t.Helper()
	opened := must(recalltest.Store(t.Context(), t.TempDir(), texts))
	t.Cleanup(func() { _ = opened.Close() })
	s := shelf{texts: texts, corpus: opened.Lessons()}
	if model != "none" {
		s.model = must(embed.Open(filepath.Join(testenv.Model(t, model), embed.PreparedFile)))
		t.Cleanup(func() { _ = s.model.Close() })
		s.vectors = must(s.model.EncodeAll(texts, embed.Passage))
	}
	return s
}

func (s shelf) rank(prompt string) []recall.Match {
	asked := recall.Ask(english.Read(prompt))
	var similarities []float32
	if s.model != nil && asked != "" && !english.IsForeign(asked) {
		similarities = recalltest.Similarities(recall.Aim(s.model.Name(), must(s.model.Encode(asked, embed.Query))), s.vectors)
	}
	scale := recall.Scale{KeywordWeight: 0.3, VectorWeight: 0.7}
	return scale.Rank(must(recall.SearchKeywords(s.corpus, asked)), similarities, 3)
}

func (s shelf) find(prompt string) (found []string) {
	for _, match := range s.rank(prompt) {
		if match.Score >= recall.DefaultThreshold {
			found = append(found, s.texts[match.Row-1])
		}
	}
	return found
}

func withEachModel(t *testing.T, check func(*testing.T, shelf)) {
	t.Helper()
	for _, model := range []string{"none", "fast", "better"} {
		t.Run(model, func(t *testing.T) { check(t, newShelf(t, model, backup, code, fileName, chinese, french, steering)) })
	}
}

func TestExactMatchesAreAlwaysFound(t *testing.T) {
	ramble := strings.Repeat("the quarterly picnic was moved and several colleagues brought lemonade ", 12)
	withEachModel(t, func(t *testing.T, s shelf) {
		for prompt, want := range map[string]string{
			"备份": chinese, "数据库": chinese, "migrate": chinese, "fix": steering, "branche principale": french,
			"ERR_4012": code, "为什么今天早上一直出现ERR_4012这个东西": code,
			"while painting the garden fence purple my cousin saw config/zonemap.toml.": fileName,
			ramble + "zonemap.toml " + ramble:                                           fileName,
			"what now?\n```\n12:00:01 worker 7 died: ERR_4012\n```":                     code,
		} {
			if found := s.find(prompt); !slices.Contains(found, want) {
				t.Errorf("%.60q found %q, want %q", prompt, found, want)
			}
		}
	})
}

func TestChatterAndUnrelatedPromptsStaySilent(t *testing.T) {
	withEachModel(t, func(t *testing.T, s shelf) {
		for _, prompt := range []string{
			"", "continue", "Yes.", "thanks!", "ok, go on", "fix it", "👍", "继续",
			"请给这个按钮换一个颜色", "このボタンの色を変えてください", "поменяй цвет кнопки",
			"change la couleur du bouton dans le menu", "how many moons does Neptune have",
		} {
			if found := s.find(prompt); len(found) > 0 {
				t.Errorf("%q found %q", prompt, found)
			}
		}
	})
}

func TestOneLessonIsRecalledByMeaningAndOnlyThen(t *testing.T) {
	s := newShelf(t, "fast", backup)
	for prompt, want := range map[string]int{
		"drop the old column": 1, "alter the users table schema": 1,
		"make the logo bigger": 0, "write a poem about rain": 0, "center the heading on the landing page": 0,
	} {
		if found := s.find(prompt); len(found) != want {
			t.Errorf("%q gives %+v, want %d found", prompt, s.rank(prompt), want)
		}
	}
}

func TestAWordOfEveryLessonAndARareNameAreBothFoundInALargeStore(t *testing.T) {
	texts := []string{code}
	for i := range 2000 {
		texts = append(texts, fmt.Sprintf("Restart service %d after an err in deployment", i))
	}
	s := newShelf(t, "none", texts...)
	if found := s.find("restart the deployment service, it shows ERR_4012"); !slices.Contains(found, code) {
		t.Errorf("the identifier found %q", found)
	}
	if found := s.find("deployment"); len(found) != 3 {
		t.Errorf("the common word found %q", found)
	}
}

func TestAskIsShortAndLeavesOutPastes(t *testing.T) {
	log := "```\n" + strings.Repeat("database migration backup failed\n", 500) + "```\n"
	if got := recall.Ask(english.Read(log + "why is the button grey?")); got != "why is the button grey?" {
		t.Errorf("asked %q", got)
	}
	for _, long := range []string{strings.Repeat("word ", 9000), strings.Repeat("数据", 9000)} {
		if got := recall.Ask(english.Read(long)); got == "" || len(strings.Fields(got)) > 48 || len([]rune(got)) > 480 {
			t.Errorf("asked %q", got)
		}
	}
}

func TestScoresAreOrderedAndWithinTheScale(t *testing.T) {
	s := newShelf(t, "none", backup, code, fileName, chinese)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"database", "ERR_4012", "备份", "a/", "\xff", "```"}))
	rapid.Check(t, func(t *rapid.T) {
		asked := recall.Ask(english.Read(strings.Join(rapid.SliceOf(piece).Draw(t, "prompt"), " ")))
		similarities := append([]float32{0}, rapid.SliceOfN(rapid.Float32Range(-2, 2), 0, 4).Draw(t, "similarities")...)
		scale := recall.Scale{KeywordWeight: rapid.Float64Range(0, 1).Draw(t, "weight"), VectorWeight: 0.7}
		previous := 1.0
		for _, match := range scale.Rank(must(recall.SearchKeywords(s.corpus, asked)), similarities, 3) {
			if math.IsNaN(match.Score) || match.Score < 0 || match.Score > previous {
				t.Fatalf("%+v follows a score of %v", match, previous)
			}
			previous = match.Score
		}
	})
}

func TestAnUncalibratedModelIsLeftAlone(t *testing.T) {
	query := []float32{0.6, 0.8}
	if got := recall.Aim("another-model", query); !slices.Equal(got, query) {
		t.Errorf("aimed at %v", got)
	}
}

func BenchmarkAim(b *testing.B) {
	query := make([]float32, embed.Dim)
	query[0] = 1
	for b.Loop() {
		recall.Aim("all-MiniLM-L6-v2", query)
	}
}
