package capture

import (
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/distill"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/redact"
)

// detectorModel is the encoder whose vectors the detector was trained on.
const detectorModel = "all-MiniLM-L6-v2"

func (c *Capturer) readsVectors() bool { return strings.HasSuffix(c.encoder.Name(), detectorModel) }

// Expect has the model start on a message that Capture is about to get.
func (c *Capturer) Expect(m *english.Message) {
	if c.readsVectors() {
		c.encoder.Expect(recall.Ask(m))
	}
}

// Detect says whether a message is feedback, and which lessons it states. It
// stores nothing. The vector is the message's embedding, if the caller has it.
func (c *Capturer) Detect(m *english.Message, turn lesson.Turn, vector []float32) (detect.Verdict, []lesson.Draft) {
	if vector == nil && c.readsVectors() {
		vector = c.encoder.Query(recall.Ask(m))
	}
	verdict := detect.Classify(m, turn, vector)
	checkable := checkableRule(m)
	if verdict.Signal == lesson.None && !verdict.Rule && checkable == nil {
		return verdict, nil
	}
	if c.wasDismissed(m.Typed) {
		return detect.Verdict{Signal: lesson.None, Confidence: 1}, nil
	}
	// A secret is easiest to recognise in its sentence, before any cut.
	safe := redact.Feedback(lesson.Feedback{Text: m.Typed, Turn: turn})
	drafts := distill.Prompt(m.With(safe.Text), safe.Turn)
	if len(drafts) == 0 && checkable != nil {
		verdict.Rule, drafts = true, checkable
	}
	return verdict, drafts
}

// hear fills in a typed message's signal and drafts, and reports whether it is
// worth logging.
func (c *Capturer) hear(m *english.Message, heard *lesson.Feedback, vector []float32) bool {
	verdict, drafts := c.Detect(m, heard.Turn, vector)
	heard.Signal, heard.Drafts = verdict.Signal, append(takenBack(m), drafts...)
	if heard.Via == lesson.ViaRejection {
		heard.Signal = lesson.Negative
	}
	return heard.Signal != lesson.None || len(heard.Drafts) > 0
}

func takenBack(m *english.Message) (drafts []lesson.Draft) {
	if len(detect.Retractions(m)) == 0 {
		return nil
	}
	for _, r := range detect.Retractions(english.Verbatim(redact.Text(m.Voice().Text))) {
		drafts = append(drafts, lesson.Draft{Text: r.Text, Extent: lesson.TakenBack})
	}
	return drafts
}

// checkableRule recognises a short message that is nothing but a ban which
// compiles. The compiler knows names that the detector does not.
func checkableRule(m *english.Message) []lesson.Draft {
	const maxBytes = 80
	if len(m.Typed) > maxBytes {
		return nil
	}
	rule, ok := detect.BareBan(m)
	if !ok {
		if text := redact.Text(m.Voice().Text); compile.IsArrangement(text) {
			return []lesson.Draft{{Text: text, Standing: true}}
		}
		return nil
	}
	text := redact.Text(rule.Text)
	// "Don't push" and "no tests" pause the work, and soon stop being meant.
	if g := compile.Guard(compile.Input{Text: text}); g == nil || g.State != lesson.GuardOn || g.Checks[0].Command != nil || phrase.Read(text).Has("tests|test") {
		return nil
	}
	return []lesson.Draft{{Text: text, Standing: true, Extent: rule.Extent}}
}
