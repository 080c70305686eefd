package erase

import (
	"bytes"
	"encoding/json"
	"slices"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/store/record"
)

// JournalLine returns a line of the journal with nothing erased left in it.
func (e *Erasure) JournalLine(line []byte) []byte {
	var ev lesson.Event
	if json.Unmarshal(line, &ev) != nil {
		return e.DamagedLine(line)
	}
	switch borrowed := e.eraseBorrowed(&ev); {
	case e.lessons[ev.ID]:
		for _, text := range wordings(&ev) {
			if *text != "" {
				*text = Mark
			}
		}
		ev.Original = nil
		eraseParticulars(&ev)
	case ev.Restated != nil && (e.lessons[ev.Restated.Lesson] || e.QuotedIn(ev.Restated.Text)):
		// The words were once evidence for a lesson that stays.
		ev.Restated.Text, ev.Restated.Mistake, ev.Restated.Source, ev.Original = Mark, "", lesson.FromImport, nil
		ev.Restated.Quotes, ev.Restated.Cues = nil, nil
	case e.QuotedInLine(ev.Original):
		ev.Original = nil
	case !borrowed:
		return line
	}
	erased, _ := jsonl.Encode(ev) // it was decoded, so it encodes
	return bytes.TrimSpace(erased)
}

// FeedbackLine does the same for the feedback log.
func (e *Erasure) FeedbackLine(line []byte) []byte {
	records := record.Decode(line).Records
	if !slices.ContainsFunc(records, e.Concerns) {
		return e.DamagedLine(line)
	}
	var erased []byte
	for _, feedback := range records {
		if e.Concerns(feedback) {
			feedback.Turn, feedback.Drafts = lesson.Turn{}, nil
			if e.behindLesson(feedback) || e.QuotedIn(feedback.Text) {
				feedback.Text, feedback.Via = Mark, lesson.ViaCommand
			}
		}
		encoded, _ := record.Encode(feedback) // it was decoded, so it encodes
		erased = append(erased, encoded...)
	}
	return bytes.TrimSpace(erased)
}

func (e *Erasure) behindLesson(feedback lesson.Feedback) bool {
	return e.feedback[feedback.ID] || e.feedback[store.AlternateID(feedback)]
}

// Concerns reports whether any part of a record must be erased.
func (e *Erasure) Concerns(feedback lesson.Feedback) bool {
	return e.behindLesson(feedback) || e.QuotedIn(feedback.Text) || e.QuotedIn(feedback.Turn.Request) || e.QuotedIn(feedback.Turn.Said) ||
		slices.ContainsFunc(feedback.Turn.Actions, func(action lesson.Action) bool { return e.QuotedIn(action.Command) })
}

// DamagedLine drops an unreadable line that quotes the lesson.
func (e *Erasure) DamagedLine(line []byte) []byte {
	if !json.Valid(line) && e.QuotedInLine(line) {
		return nil
	}
	return line
}
