// Package erase works out all that a purge removes, and finds it in lines and files.
package erase

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Mark stands where text has been erased.
const Mark = "[purged]"

// Erasure is all that a purge removes.
type Erasure struct {
	lessons  map[string]bool
	feedback map[string]bool
	// texts are the lessons' wordings and quotes, wherever else they stand.
	texts []string
	// messages are the whole texts of the feedback.
	messages []string
	// heirs are the lessons that these were merged into, which may have taken
	// over their cues and examples.
	heirs, cues []string
	examples    []lesson.Example
}

// Gather adds a lesson to an erasure, with all that was ever merged into it,
// and the approved proposals that it came of.
func (e *Erasure) Gather(s *store.Store, id string) error {
	for family := []string{id}; len(family) > 0; family = family[1:] {
		history, historyErr := s.History(family[0])
		predecessors, err := s.Predecessors(family[0])
		if err := errors.Join(historyErr, err, e.gatherHeirs(s, history)); err != nil {
			return err
		}
		e.add(family[0], history)
		for _, l := range predecessors {
			if (l.Status == lesson.Merged || l.Status == lesson.Approved) && l.ID != id {
				family = append(family, l.ID)
			}
		}
	}
	return e.GatherMessages(s)
}

func (e *Erasure) add(id string, history []lesson.Event) {
	e.lessons[id] = true
	for _, ev := range history {
		for _, cited := range ev.Feedback {
			e.feedback[cited] = true
		}
		e.noteParticulars(ev)
		for _, text := range append(wordings(&ev), quotesOf(ev)...) {
			if key := erasureKey(*text); key != "" && *text != Mark && !slices.Contains(e.texts, key) {
				e.texts = append(e.texts, key)
			}
		}
	}
}

// wordings points at each place in an event that holds a lesson's words.
func wordings(ev *lesson.Event) (texts []*string) {
	if ev.Lesson != nil {
		texts = append(texts, &ev.Lesson.Text, &ev.Lesson.Mistake)
	}
	if ev.Restated != nil {
		texts = append(texts, &ev.Restated.Text, &ev.Restated.Mistake)
	}
	if ev.Edit != nil && ev.Edit.Text != nil {
		texts = append(texts, ev.Edit.Text)
	}
	return texts
}

// QuotedIn reports whether any of the wordings stands in text.
func (e *Erasure) QuotedIn(text string) bool {
	text = erasureKey(text)
	return slices.ContainsFunc(e.texts, func(wording string) bool { return strings.Contains(text, wording) })
}

// erasureKey ignores spacing, which a quote does not keep.
func erasureKey(text string) string { return lesson.Canonical(words.OneLine(text)) }

// QuotedInLine sees through the escapes of JSON, even on a torn line.
func (e *Erasure) QuotedInLine(line []byte) bool {
	text := string(line)
	if quoted := e.QuotedIn(text); quoted || !strings.Contains(text, `\`) {
		return quoted
	}
	var unescaped []string
	for part := range strings.SplitSeq(strings.ReplaceAll(text, `\"`, `\u0022`), `"`) {
		unescaped = append(unescaped, gjson.Parse(`"`+part+`"`).Str)
	}
	return e.QuotedIn(strings.Join(unescaped, `"`))
}

// GatherMessages notes the whole of what was typed, for the feedback in this store.
func (e *Erasure) GatherMessages(s *store.Store) error {
	for id := range e.feedback {
		feedback, found, err := s.Feedback(id)
		if err != nil {
			return err
		}
		if key := erasureKey(feedback.Text); found && key != "" && !slices.Contains(e.messages, key) {
			e.messages = append(e.messages, key)
		}
	}
	return nil
}

// CopiesIn returns the ids under which this store holds an erased lesson too:
// sharing keeps its id, promotion its wording, and a request to retract it quotes it.
func (e *Erasure) CopiesIn(s *store.Store, onlyPromoted bool) (ids []string, err error) {
	err = s.EachLesson(func(l lesson.Lesson) error {
		if l.Text == Mark || onlyPromoted && l.Status != lesson.Promoted {
			return nil
		}
		retracts := l.Request != nil && l.Request.Retracts && e.QuotedIn(l.Text)
		if e.lessons[l.ID] || retracts || slices.Contains(e.texts, erasureKey(l.Text)) {
			ids = append(ids, l.ID)
		}
		return nil
	})
	return ids, err
}

// New returns an erasure of some texts, to which Gather adds lessons.
func New(texts ...string) *Erasure {
	e := &Erasure{lessons: map[string]bool{}, feedback: map[string]bool{}}
	for _, text := range texts {
		e.texts = append(e.texts, erasureKey(text))
	}
	return e
}

// Covers reports whether an id is that of an erased lesson, or of its feedback.
func (e *Erasure) Covers(id string) bool { return e.lessons[id] || e.feedback[id] }
