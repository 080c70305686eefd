package memory

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/distill"
	"rlhf/internal/english/vocab"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Captured is a piece of feedback and what was learned from it.
type Captured struct {
	Feedback lesson.Feedback
	// Known is set when the store already had it, and nothing was added.
	Known    bool
	Outcomes []Outcome
}

// bounded spares redaction the bulk of a huge paste. It keeps many times what
// is stored, so that a secret at the final cut is still seen whole.
func bounded(feedback lesson.Feedback) lesson.Feedback {
	if most := 32 * lesson.MaxFeedbackChars; len(feedback.Text) > most {
		feedback.Text, feedback.Cut = strings.ToValidUTF8(feedback.Text[:most], ""), true
	}
	return feedback
}

// AppendUnknown runs under the lock, so that two processes cannot both find
// the same record new.
func AppendUnknown(tx *store.Tx, batch []Captured) (err error) {
	var fresh []lesson.Feedback
	for i := range batch {
		one := &batch[i]
		if one.Feedback.ID, one.Known, err = tx.Identify(one.Feedback, fresh...); err != nil {
			return err
		}
		if !one.Known {
			fresh = append(fresh, one.Feedback)
		}
	}
	return tx.AppendFeedback(fresh...)
}

// Stamp readies new feedback for the log.
func (m *Memory) Stamp(feedback lesson.Feedback) lesson.Feedback {
	if feedback.ID == "" {
		feedback.ID = NewFeedbackID()
	}
	feedback.ID = words.OneLine(redact.Text(feedback.ID))
	feedback.At = cmp.Or(feedback.At, m.Now())
	feedback.Source = cmp.Or(feedback.Source, lesson.FromUser)
	return m.prepare(feedback)
}

// NewFeedbackID names a message that its host gave no id.
func NewFeedbackID() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // never fails
	return "fb_" + hex.EncodeToString(random[:])
}

// Reported returns the lessons in feedback that was given on purpose.
func Reported(feedback lesson.Feedback) []lesson.Draft {
	if len(feedback.Drafts) > 0 || feedback.Machine {
		return feedback.Drafts
	}
	return distill.Report(redact.Text(english.Typed(bounded(feedback).Text)), feedback.Signal)
}

// Complete makes a record that is read from the log fit to index and show.
// Ours were made so before they were written.
func (m *Memory) Complete(feedback lesson.Feedback) lesson.Feedback {
	if feedback.Via != lesson.ViaLegacy {
		return feedback
	}
	return m.prepare(feedback)
}

// prepare redacts, cuts and labels feedback. Redaction comes before the cut,
// which could leave half a secret unrecognised.
func (m *Memory) prepare(feedback lesson.Feedback) lesson.Feedback {
	feedback = redact.Feedback(bounded(feedback))
	if short := words.Clip(feedback.Text, lesson.MaxFeedbackChars); short != feedback.Text {
		feedback.Text, feedback.Cut = short, true
	}
	feedback.Labels = m.label(feedback.Labels, feedback.Text, feedback.Signal)
	return feedback
}

// label fills in the labels that were not given.
func (m *Memory) label(given lesson.Labels, text string, signal lesson.Signal) lesson.Labels {
	found := m.Labels.Label(text, signal)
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
		given.Tags = SafeTags(given.Tags)
	}
	return given
}

// SafeTags redacts labels, and puts each on one line.
func SafeTags(tags []string) []string {
	safe := make([]string, len(tags))
	for i, tag := range tags {
		safe[i] = words.OneLine(redact.Text(tag))
	}
	return safe
}
