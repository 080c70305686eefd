package legacy

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/distill"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

// originOf names an entry by its content, since legacy ids collide.
func originOf(e oldfile.Entry) string {
	return "legacy:" + oldfile.Key(redact.Text(e.Text+" "+strings.Join(e.Sources, " ")))
}

func (f Files) importEntries(ctx context.Context, entries []oldfile.Entry) error {
	var fresh []oldfile.Entry
	for _, e := range entries {
		if used, err := f.mem.Own.Used(originOf(e)); err != nil {
			return err
		} else if !used {
			fresh = append(fresh, e)
		}
	}
	fresh, err := f.withoutRedactedTwins(fresh)
	if err != nil {
		return err
	}
	log := &sourceFinder{store: f.mem.Own.Store}
	return f.mem.Own.InBatches(ctx, "importing", len(fresh), func(tx *store.Tx, i int) error {
		// Another process may have been first.
		if used, err := tx.Used(originOf(fresh[i])); err != nil || used {
			return err
		}
		logged, err := log.find(fresh[i].Sources)
		if err != nil {
			return err
		}
		return f.importEntry(tx, fresh[i], logged)
	})
}

// importEntry takes in one entry. Logged holds those of its sources that the log has.
func (f Files) importEntry(tx *store.Tx, e oldfile.Entry, logged []lesson.Feedback) error {
	said := memory.Proposal{Origin: originOf(e), Original: redactedCell(e.Raw), Counted: e.Raw == "" && (len(e.Sources) == 0 || len(logged) > 0)}
	said.Lesson = lesson.Lesson{
		Type: e.Type, Labels: e.Labels, Signal: e.Signal, Source: lesson.FromImport, Strength: e.Salience,
		Evidence: e.Evidence - len(logged), FirstSeen: e.FirstSeen, LastSeen: e.LastSeen, FadesFrom: f.mem.Now(),
	}
	drafts := draftsOf(e)
	// The old manager merged by overlap alone, opposites included. So an entry
	// stands only for the record that it quotes; the others speak for themselves.
	if i := slices.IndexFunc(logged, func(source lesson.Feedback) bool { return quotes(e, source) }); i >= 0 {
		source := logged[i]
		if used, err := tx.Used(source.ID); err != nil || used && !e.Worded {
			return err
		}
		said.Evidence++
		said.Signal, said.Feedback = source.Signal, []string{source.ID}
		if !source.At.IsZero() {
			said.FirstSeen, said.LastSeen = source.At, source.At
		}
		if source.Machine {
			drafts = nil
		} else if drafts = withRecord(e, source); e.Raw != "" {
			said.Outcome, said.Severity, said.Tags = source.Outcome, source.Severity, source.Tags
		}
	}
	if len(drafts) == 0 {
		drafts, said.Status = []lesson.Draft{e.Draft}, lesson.Archived
	}
	for _, said.Draft = range drafts {
		outcome, err := f.mem.Own.Apply(tx, said)
		if err != nil {
			return err
		}
		if e.Standing && outcome.Action == memory.Merged {
			return f.makeStanding(tx, outcome.Lesson)
		}
	}
	return nil
}

// makeStanding keeps a lesson in use that a person has also written down.
func (f Files) makeStanding(tx *store.Tx, l lesson.Lesson) (err error) {
	if l.Status == lesson.Archived {
		_, err = tx.Record(lesson.Event{Op: lesson.OpRestored, At: f.mem.Now(), ID: l.ID})
	}
	if err == nil && !l.Standing {
		_, err = tx.Record(lesson.Event{Op: lesson.OpEdited, At: f.mem.Now(), ID: l.ID, Edit: &lesson.Edit{Standing: new(true)}})
	}
	return err
}

// draftsOf returns the advice in an entry; noise and seeded instructions have none.
func draftsOf(e oldfile.Entry) []lesson.Draft {
	switch {
	case e.Worded:
		return []lesson.Draft{e.Draft}
	case e.Seeded:
		return nil
	}
	return distill.Report(english.Typed(e.Text), cmp.Or(e.Signal, lesson.None))
}

// withRecord prefers the record's text, which a cell has cleaned and cut.
func withRecord(e oldfile.Entry, source lesson.Feedback) []lesson.Draft {
	if !e.Worded {
		if len(source.Drafts) > 0 {
			return source.Drafts
		}
		e.Text, e.Signal = source.Text, source.Signal
	}
	return draftsOf(e)
}

// quotes reports whether an entry's words were taken from a record. The last
// word may have been cut in half.
func quotes(e oldfile.Entry, source lesson.Feedback) bool {
	quoted, original := words.Split(redact.Text(cmp.Or(e.Mistake, e.Text))), words.Split(source.Text)
	for i, word := range quoted {
		matches := func(other string) bool { return other == word || i == len(quoted)-1 && strings.HasPrefix(other, word) }
		if !slices.ContainsFunc(original, matches) {
			return source.Text == erase.Mark
		}
	}
	return true
}

func redactedCell(raw string) json.RawMessage {
	var cell map[string]any
	if json.Unmarshal([]byte(raw), &cell) != nil {
		return nil
	}
	for key, value := range cell {
		if text, ok := value.(string); ok {
			cell[key] = redact.Text(text)
		}
	}
	redacted, _ := json.Marshal(cell) // it was decoded, so it encodes
	return redacted
}

// sourceFinder finds the records that entries cite.
type sourceFinder struct {
	store *store.Store
	// bySecond holds the legacy records' ids. It takes a pass over the log, and
	// is made when a cell first names a record by its time.
	bySecond map[int64][]string
}

func (finder *sourceFinder) find(cited []string) (found []lesson.Feedback, err error) {
	for _, name := range cited {
		ids, err := finder.ids(name)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			feedback, ok, err := finder.store.Feedback(id)
			if err != nil {
				return nil, err
			}
			if !ok {
				continue
			}
			if feedback.At.IsZero() {
				before, _, err := finder.store.FeedbackBefore(id)
				if err != nil {
					return nil, err
				}
				feedback.At = before.At
			}
			found = append(found, feedback)
		}
	}
	return found, nil
}

// ids resolves "fb_<timestamp>", the old manager's name for a record with no id.
func (finder *sourceFinder) ids(name string) (ids []string, err error) {
	at := record.ParseTime(strings.TrimPrefix(name, "fb_"))
	if at.IsZero() {
		return []string{name}, nil
	}
	if finder.bySecond == nil {
		finder.bySecond = map[int64][]string{}
		err = finder.store.EachFeedback(func(feedback lesson.Feedback) error {
			if second := feedback.At.Unix(); feedback.Via == lesson.ViaLegacy {
				finder.bySecond[second] = append(finder.bySecond[second], feedback.ID)
			}
			return nil
		})
	}
	return finder.bySecond[at.Unix()], err
}
