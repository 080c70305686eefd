package detect_test

import (
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/embed"
	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/testenv"
	_ "rlhf/internal/testenv/seeded"
)

func TestClassify(t *testing.T) {
	testKinds(t, func(string) []float32 { return nil })
}

func TestClassifyWithTheModel(t *testing.T) {
	model, err := embed.Open(filepath.Join(testenv.Model(t, "fast"), embed.PreparedFile))
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	testKinds(t, func(text string) []float32 {
		vector, err := model.Encode(recall.Ask(english.Read(text)), embed.Query)
		if err != nil {
			t.Fatal(err)
		}
		return vector
	})
}

func testKinds(t *testing.T, vector func(string) []float32) {
	t.Helper()
	for kind, c := range map[string]struct {
		signal lesson.Signal
		rule   bool
		texts  []string
	}{
		"polite no": {lesson.None, false, []string{
			"No worries, carry on with the parser", "Don't sweat it", "no problem, go on", "Never mind, I found it", "No rush on the tests",
			"don't worry about the docs", "No, that's fine", "No rush、明日で大丈夫です", "没关系，继续",
		}},
		"tasks and questions": {lesson.None, false, []string{
			"add error handling", "return -1 when empty", "-1 means no limit", "add a 👍 button", "fix the bug in the parser", "what's wrong with this query?",
			"这个缓存是不是不需要？", "这个锁是不是多余的？", "이 설정은 필요 없나요?", "is this flag unnecessary?", "is that correct?", "if it works, commit", "always show the save button", `print "that's wrong" on a bad guess`,
			"explain this\n```\nthat's wrong, never use yarn\n```", "> you broke it\nsummarise the mail above",
		}},
		"blame": {lesson.Negative, false, []string{
			"👎", "-1", "-1, too slow", "thumbs down", "wrong", "that failed", "No, keep the parser in one package", "still failing", "ugh, again", "wrong file",
			"why did you delete that?", "thanks, but it's still broken", "还是不行", "違う、そっちじゃない", "여전히 안 돼", "sigue fallando", "não funcionou",
			"ça marche pas", "das ist falsch", "опять не работает",
		}},
		"praise": {lesson.Positive, false, []string{"👍", "+1", "👍🏽 next", "thumbs up", "good job", "perfect, that bug is gone", "that worked", "完璧です", "отлично"}},
		"rule":   {lesson.None, true, []string{"Always indent YAML with four spaces", "From now on indent YAML with two spaces", "run the tests before you commit", "今後はpnpmを使って"}},
		"correction": {lesson.Negative, true, []string{
			"never use yarn here", "no, use pnpm not npm", "不对，以后都用 pnpm", "leave vendor/ alone", "nein, ab jetzt pnpm verwenden",
		}},
	} {
		for _, text := range c.texts {
			if v := detect.Classify(english.Read(text), lesson.Turn{}, vector(text)); v.Signal != c.signal || v.Rule != c.rule {
				t.Errorf("%s: %q = %+v", kind, text, v)
			}
		}
	}
}

func TestARejectedCallIsBlame(t *testing.T) {
	turn := lesson.Turn{Actions: []lesson.Action{{Tool: "Bash", Rejected: true}}}
	if v := detect.Classify(english.Read("the other folder"), turn, nil); v.Signal != lesson.Negative || v.Explicit {
		t.Errorf("got %+v", v)
	}
}

func TestNoMayAnswerAQuestion(t *testing.T) {
	for said, want := range map[string]lesson.Signal{"I split the module.": lesson.Negative, "Shall I open a pull request as well?": lesson.None} {
		if v := detect.Classify(english.Read("no, just commit"), lesson.Turn{Said: said}, nil); v.Signal != want {
			t.Errorf("after %q: %+v", said, v)
		}
	}
}

func TestAThumbOutweighsAnyWords(t *testing.T) {
	for text, want := range map[string]lesson.Signal{"👍 still broken, wrong, ugh": lesson.Positive, "👎 perfect, great job, thanks": lesson.Negative} {
		if v := detect.Classify(english.Read(text), lesson.Turn{}, nil); v != (detect.Verdict{Signal: want, Explicit: true, Confidence: 1}) {
			t.Errorf("%q = %+v", text, v)
		}
	}
}

func TestConfidenceIsAProbability(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, turn := rapid.String().Draw(t, "text"), lesson.Turn{Said: rapid.String().Draw(t, "said")}
		vector := make([]float32, rapid.SampledFrom([]int{0, 3, embed.Dim}).Draw(t, "dim"))
		if v := detect.Classify(english.Read(text), turn, vector); !(v.Confidence > 0 && v.Confidence <= 1) {
			t.Errorf("got %+v", v)
		}
	})
}

func BenchmarkClassify(b *testing.B) {
	for b.Loop() {
		detect.Classify(english.Read("add a settings page with a dark mode toggle, and wire it to the store"), lesson.Turn{}, nil)
	}
}
