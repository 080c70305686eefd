// Package detect decides whether a message to an agent is feedback, and finds
// the lasting rules in it. It does no I/O.
package detect

import (
	_ "embed"
	"slices"

	"rlhf/internal/english"
	"rlhf/internal/english/detect/linear"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// training/detect writes both sets of heads.
var (
	//go:embed weights/text.bin
	textHeads string
	//go:embed weights/embedding.bin
	embeddingHeads string
)

// henceforthAbroad flags a rule in another language. Wording it takes a model.
const henceforthAbroad phrase.List = "以后都|以后不要|以后别|, 以后|今后|今後は|これからは|앞으로는|이제부터|a partir de ahora|a partir de agora|désormais|dorénavant|ab jetzt|ab sofort|впредь|отныне|od teraz"

// Verdict says what kind of feedback a message is.
type Verdict struct {
	Signal lesson.Signal
	// Rule is set if the message states a lasting rule, whatever its signal.
	Rule bool
	// Explicit is set for thumbs and outright verdicts such as "wrong".
	Explicit bool
	// Confidence is the estimated probability that Signal is right.
	Confidence float64
}

// Classify judges the user's own words in m, which answers turn. The vector is
// its all-MiniLM-L6-v2 embedding, or nil.
func Classify(m *english.Message, turn lesson.Turn, vector []float32) Verdict {
	r := read(m)
	if r.voice.Text == "" {
		return Verdict{Signal: lesson.None, Confidence: 1}
	}
	heads := linear.Model(textHeads)
	if len(vector) == linear.Dim {
		heads = linear.Model(embeddingHeads)
	}
	p, thresholds := r.bound(heads.Predict(r.features(turn, vector)), turn), heads.Thresholds()
	v := Verdict{Rule: len(r.rules) > 0 || p[linear.Rule] >= thresholds[linear.Rule] || r.text.Has(henceforthAbroad) && !english.IsQuestion(r.voice.Text)}
	v.Signal, v.Confidence = Decide(p, thresholds)
	v.Explicit = slices.ContainsFunc(r.cues, func(c cue) bool { return c.explicit && c.signal() == v.Signal })
	return v
}

// Decide returns the signal that the heads' probabilities amount to, and its probability.
func Decide(p, thresholds linear.Scores) (lesson.Signal, float64) {
	negative, positive := p[linear.Negative], p[linear.Positive]
	switch {
	case negative >= thresholds[linear.Negative] && negative >= positive:
		return lesson.Negative, float64(negative)
	case positive >= thresholds[linear.Positive]:
		return lesson.Positive, float64(positive)
	}
	return lesson.None, float64(1 - negative - positive)
}
