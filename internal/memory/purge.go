package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

// purged stands where text has been erased.
const purged = "[purged]"

// Purged is a lesson whose words were erased.
type Purged struct {
	Entry
	// Remains lists the files that still quote it, and are not rlhf's to change.
	Remains []string `json:"remains_in"`
}

// Purge forgets a lesson and erases its words, in every version and copy, and
// the feedback behind it. Ids, dates and counts stay.
func (s *Service) Purge(ctx context.Context, prefix string) (Purged, error) {
	holder, l, err := s.find(prefix)
	if err != nil {
		return Purged{}, err
	}
	e := &erasure{lessons: map[string]bool{}, feedback: map[string]bool{}}
	if err := holder.gather(e, l.ID); err != nil {
		return Purged{}, err
	}
	// The lesson itself goes last: until then a purge that failed can be run again.
	for _, other := range s.readable() {
		if other != holder && other.Exists() {
			err = errors.Join(err, other.gatherMessages(e), other.purgeCopies(ctx, e, false))
		}
	}
	var remains []string
	if holder.scope == InUser {
		remains = append(remains, s.purgeOrigins(ctx, e)...)
	}
	copies, copiesErr := holder.copiesOf(*e, false)
	for _, id := range copies {
		err = errors.Join(err, holder.gather(e, id))
	}
	if err := errors.Join(err, copiesErr, e.purgeFailures(), e.purgePrivate(s.privateDirs(holder.scope)...)); err != nil {
		return Purged{}, err
	}
	if err := holder.erase(ctx, e, append(copies, l.ID)...); err != nil {
		return Purged{}, err
	}
	_ = s.purgeUnsent(ctx, *e) // if it fails, the file is named among the remnants
	l, err = holder.store.Lesson(l.ID)
	remains = slices.Sorted(slices.Values(append(remains, s.remnants(*e)...)))
	return Purged{holder.entry(l), append([]string{}, slices.Compact(remains)...)}, err
}

// erase adds some of this store's lessons to an erasure, and carries that out here.
func (s *Service) erase(ctx context.Context, e *erasure, ids ...string) error {
	err := s.inBatches(ctx, "forgetting", len(ids), func(tx *store.Tx, i int) error {
		l, err := tx.Lesson(ids[i])
		if err == nil && l.Status != lesson.Forgotten {
			_, err = tx.Record(lesson.Event{Op: lesson.OpForgotten, At: s.Now(), ID: l.ID})
		}
		return errors.Join(err, s.gather(e, ids[i]))
	})
	if err != nil {
		return err
	}
	if err := s.Settle(ctx); err != nil {
		return err
	}
	_, err = s.removeLeftovers(ctx)
	if err := errors.Join(err, s.purgeLegacy(*e), s.closeVectors(), s.purgeLanceDB(ctx)); err != nil {
		return err
	}
	if err := s.store.Scrub(ctx, e.journalLine, e.feedbackLine); err != nil {
		return err
	}
	if err := s.refreshStore(ctx); err != nil {
		return err
	}
	return s.Settle(ctx)
}

// erasure is all that a purge removes.
type erasure struct {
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

// gather adds a lesson to an erasure, with all that was ever merged into it,
// and the approved proposals that it came of.
func (s *Service) gather(e *erasure, id string) error {
	for family := []string{id}; len(family) > 0; family = family[1:] {
		history, historyErr := s.store.History(family[0])
		predecessors, err := s.store.Predecessors(family[0])
		if err := errors.Join(historyErr, err, s.gatherHeirs(e, history)); err != nil {
			return err
		}
		e.add(family[0], history)
		for _, l := range predecessors {
			if (l.Status == lesson.Merged || l.Status == lesson.Approved) && l.ID != id {
				family = append(family, l.ID)
			}
		}
	}
	return s.gatherMessages(e)
}

func (e *erasure) add(id string, history []lesson.Event) {
	e.lessons[id] = true
	for _, ev := range history {
		for _, cited := range ev.Feedback {
			e.feedback[cited] = true
		}
		e.noteParticulars(ev)
		for _, text := range append(wordings(&ev), quotesOf(ev)...) {
			if key := erasureKey(*text); key != "" && *text != purged && !slices.Contains(e.texts, key) {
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

// quotedIn reports whether any of the wordings stands in text.
func (e erasure) quotedIn(text string) bool {
	text = erasureKey(text)
	return slices.ContainsFunc(e.texts, func(wording string) bool { return strings.Contains(text, wording) })
}

// erasureKey ignores spacing, which a quote does not keep.
func erasureKey(text string) string { return canonical(words.OneLine(text)) }

// quotedInLine sees through the escapes of JSON, even on a torn line.
func (e erasure) quotedInLine(line []byte) bool {
	text := string(line)
	if quoted := e.quotedIn(text); quoted || !strings.Contains(text, `\`) {
		return quoted
	}
	var unescaped []string
	for part := range strings.SplitSeq(strings.ReplaceAll(text, `\"`, `\u0022`), `"`) {
		unescaped = append(unescaped, gjson.Parse(`"`+part+`"`).Str)
	}
	return e.quotedIn(strings.Join(unescaped, `"`))
}

func (e erasure) journalLine(line []byte) []byte {
	var ev lesson.Event
	if json.Unmarshal(line, &ev) != nil {
		return e.damagedLine(line)
	}
	switch borrowed := e.eraseBorrowed(&ev); {
	case e.lessons[ev.ID]:
		for _, text := range wordings(&ev) {
			if *text != "" {
				*text = purged
			}
		}
		ev.Original = nil
		eraseParticulars(&ev)
	case ev.Restated != nil && (e.lessons[ev.Restated.Lesson] || e.quotedIn(ev.Restated.Text)):
		// The words were once evidence for a lesson that stays.
		ev.Restated.Text, ev.Restated.Mistake, ev.Restated.Source, ev.Original = purged, "", lesson.FromImport, nil
		ev.Restated.Quotes, ev.Restated.Cues = nil, nil
	case e.quotedInLine(ev.Original):
		ev.Original = nil
	case !borrowed:
		return line
	}
	erased, _ := jsonl.Encode(ev) // it was decoded, so it encodes
	return bytes.TrimSpace(erased)
}

func (e erasure) feedbackLine(line []byte) []byte {
	records := record.Decode(line).Records
	if !slices.ContainsFunc(records, e.concerns) {
		return e.damagedLine(line)
	}
	var erased []byte
	for _, feedback := range records {
		if e.concerns(feedback) {
			feedback.Turn, feedback.Drafts = lesson.Turn{}, nil
			if e.behindLesson(feedback) || e.quotedIn(feedback.Text) {
				feedback.Text, feedback.Via = purged, lesson.ViaCommand
			}
		}
		encoded, _ := record.Encode(feedback) // it was decoded, so it encodes
		erased = append(erased, encoded...)
	}
	return bytes.TrimSpace(erased)
}

func (e erasure) behindLesson(feedback lesson.Feedback) bool {
	return e.feedback[feedback.ID] || e.feedback[store.AlternateID(feedback)]
}

func (e erasure) concerns(feedback lesson.Feedback) bool {
	return e.behindLesson(feedback) || e.quotedIn(feedback.Text) || e.quotedIn(feedback.Turn.Request) || e.quotedIn(feedback.Turn.Said) ||
		slices.ContainsFunc(feedback.Turn.Actions, func(action lesson.Action) bool { return e.quotedIn(action.Command) })
}

// damagedLine drops an unreadable line that quotes the lesson.
func (e erasure) damagedLine(line []byte) []byte {
	if !json.Valid(line) && e.quotedInLine(line) {
		return nil
	}
	return line
}
