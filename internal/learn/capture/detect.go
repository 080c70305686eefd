package capture

import (
	"strings"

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

// Detect says whether a message is feedback, and which lessons it states. It
// stores nothing.
func (c *Capturer) Detect(message detect.Message) (detect.Verdict, []lesson.Draft) {
	if message.Vector == nil && strings.HasSuffix(c.encoder.Name(), detectorModel) {
		message.Vector = c.encoder.Query(recall.Ask(detect.Typed(message.Text)))
	}
	verdict := detect.Classify(message)
	checkable := checkableRule(message.Text)
	if verdict.Signal == lesson.None && !verdict.Rule && checkable == nil {
		return verdict, nil
	}
	if c.wasDismissed(detect.Typed(message.Text)) {
		return detect.Verdict{Signal: lesson.None, Confidence: 1}, nil
	}
	// A secret is easiest to recognise in its sentence, before any cut.
	safe := redact.Feedback(lesson.Feedback{Text: message.Text, Turn: message.Turn})
	drafts := distill.Prompt(detect.Message{Text: safe.Text, Turn: safe.Turn})
	if len(drafts) == 0 && checkable != nil {
		verdict.Rule, drafts = true, checkable
	}
	return verdict, drafts
}

// hear fills in a typed message's signal and drafts, and reports whether it is
// worth logging.
func (c *Capturer) hear(heard *lesson.Feedback, vector []float32) bool {
	verdict, drafts := c.Detect(detect.Message{Text: heard.Text, Turn: heard.Turn, Vector: vector})
	heard.Signal, heard.Drafts = verdict.Signal, append(takenBack(heard.Text), drafts...)
	if heard.Via == lesson.ViaRejection {
		heard.Signal = lesson.Negative
	}
	return heard.Signal != lesson.None || len(heard.Drafts) > 0
}

func takenBack(typed string) (drafts []lesson.Draft) {
	voice := detect.Voice(typed)
	if len(detect.Retractions(voice)) == 0 {
		return nil
	}
	for _, r := range detect.Retractions(redact.Text(voice)) {
		drafts = append(drafts, lesson.Draft{Text: r.Text, Extent: lesson.TakenBack})
	}
	return drafts
}

// checkableRule recognises a short message that is nothing but a ban which
// compiles. The compiler knows names that the detector does not.
func checkableRule(prompt string) []lesson.Draft {
	const maxBytes = 80
	if len(prompt) > maxBytes {
		return nil
	}
	rule, ok := detect.BareBan(detect.Voice(detect.Typed(prompt)))
	if !ok {
		return nil
	}
	text := redact.Text(rule.Text)
	// "Don't push" and "no tests" pause the work, and soon stop being meant.
	if g := compile.Guard(compile.Input{Text: text}); g == nil || g.State != lesson.GuardOn || g.Checks[0].Command != nil || phrase.Read(text).Has("tests|test") {
		return nil
	}
	return []lesson.Draft{{Text: text, Standing: true, Extent: rule.Extent}}
}
