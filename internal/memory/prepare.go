package memory

import (
	"cmp"

	"rlhf/internal/english/vocab"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// complete makes a record that is read from the log fit to index and show.
// Ours were made so before they were written.
func (s *Service) complete(feedback lesson.Feedback) lesson.Feedback {
	if feedback.Via != lesson.ViaLegacy {
		return feedback
	}
	return s.prepare(feedback)
}

// prepare redacts, cuts and labels feedback. Redaction comes before the cut,
// which could leave half a secret unrecognised.
func (s *Service) prepare(feedback lesson.Feedback) lesson.Feedback {
	feedback = redact.Feedback(bounded(feedback))
	if short := words.Clip(feedback.Text, lesson.MaxFeedbackChars); short != feedback.Text {
		feedback.Text, feedback.Cut = short, true
	}
	feedback.Labels = s.label(feedback.Labels, feedback.Text, feedback.Signal)
	return feedback
}

// label fills in the labels that were not given.
func (s *Service) label(given lesson.Labels, text string, signal lesson.Signal) lesson.Labels {
	found := s.vocab.Label(text, signal)
	if given.Outcome != "" && given.Severity == "" && signal == lesson.Negative {
		given.Severity = vocab.SeverityOf(given.Outcome)
	}
	given.Scene = cmp.Or(given.Scene, found.Scene)
	given.Domain = cmp.Or(given.Domain, found.Domain)
	given.Activity = cmp.Or(given.Activity, found.Activity)
	given.Outcome = cmp.Or(given.Outcome, found.Outcome)
	given.Severity = cmp.Or(given.Severity, found.Severity)
	if len(given.Tags) == 0 {
		given.Tags = found.Tags
	} else {
		given.Tags = safeTags(given.Tags)
	}
	return given
}

func safeTags(tags []string) []string {
	safe := make([]string, len(tags))
	for i, tag := range tags {
		safe[i] = words.OneLine(redact.Text(tag))
	}
	return safe
}
