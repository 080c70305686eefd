package memory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Statement is a would-be lesson. Only its Text is required: adopt works out
// the fields that are left empty.
type Statement struct {
	lesson.Lesson
	Intensity float64
	// Message is all that the user said, and Action the call that it answered.
	Message string
	Action  lesson.Action
	// Origin identifies an imported item, and Original is that item, redacted.
	Origin   string
	Original json.RawMessage
	// Counted marks a statement whose evidence a lesson already has, if the
	// lesson exists. It is then cited, and adds nothing.
	Counted bool
	// Everywhere sends it to the user's store.
	Everywhere bool
	// SameAs is the id of a lesson that says the same. Replaces lists those
	// that it overrules or, if it has no Text, retracts.
	SameAs   string
	Replaces []string
}

// Action says what became of a statement.
type Action string

// The actions.
const (
	Created    Action = "created"
	Merged     Action = "merged"
	Superseded Action = "superseded"
	// Retracted is the action of a statement that only takes lessons out of use.
	Retracted Action = "retracted"
)

// Outcome is the result of learning one statement.
type Outcome struct {
	Action Action
	// Lesson is the one that was created or reinforced.
	Lesson lesson.Lesson
	// Replaced lists the lessons that it superseded.
	Replaced []lesson.Lesson
}

// adopt is the one way in for lessons, whatever their source: it decides
// whether a statement is new, said before, or a change of mind.
func (s *Service) adopt(tx *store.Tx, said Statement) (Outcome, error) {
	said.Lesson = s.fill(said)
	if said.Guard == nil && said.Source != lesson.FromTeam {
		said.Guard = compiled(said)
	}
	id, twin, err := identify(tx, said.Text)
	if err != nil {
		return Outcome{}, err
	}
	if said.ID = ""; twin != nil {
		said.ID, said.Apart = twin.ID, append(said.Apart, twin.Apart...)
	}
	same, opposed, err := s.relatives(said.Lesson)
	if err != nil {
		return Outcome{}, err
	}
	if twin != nil {
		same = twin
	}
	if same != nil {
		said.ID = same.ID
		// An agent that repeats what it was told is an echo, not evidence.
		citesMore := slices.ContainsFunc(said.Feedback, func(id string) bool { return !slices.Contains(same.Feedback, id) })
		said.Counted = said.Counted || said.Source == lesson.FromAgent && same.Source != lesson.FromAgent && !citesMore
	} else if said.Overrides, err = s.overridden(said.Lesson); err != nil {
		return Outcome{}, err
	} else {
		said.ID = id
	}
	if s.scope == InProject && s.options.StoreDir == "" && !s.known {
		s.known = true
		s.Project.MakeKnown()
	}
	outcome, err := s.enter(tx, said, same)
	if err == nil && said.Status == lesson.Active {
		outcome, err = s.settleConflicts(tx, outcome, said, opposed)
	}
	for _, changed := range append([]lesson.Lesson{outcome.Lesson}, outcome.Replaced...) {
		if err == nil {
			err = s.saveVector(tx, changed.ID)
		}
	}
	return outcome, err
}

// clean makes a wording fit to store.
func clean(draft lesson.Draft) lesson.Draft {
	draft = redact.Draft(draft)
	draft.Text = words.Clip(words.OneLine(draft.Text), lesson.MaxLessonChars)
	draft.Mistake = words.Clip(words.OneLine(draft.Mistake), lesson.MaxLessonChars)
	return draft
}

func (s *Service) fill(said Statement) lesson.Lesson {
	l := said.Lesson
	l.Draft = clean(l.Draft)
	l.Signal = cmp.Or(l.Signal, lesson.None)
	l.Labels = s.label(l.Labels, l.Wording(), l.Signal)
	if l.Type == "" {
		// A rule is no mere fact, even without a telling word.
		if l.Type = s.vocab.Type(l.Text, l.Signal); l.Type == lesson.Fact && l.Standing {
			l.Type = lesson.Preference
		}
	}
	l.Source = cmp.Or(l.Source, lesson.FromUser)
	l.Status = cmp.Or(l.Status, lesson.Active)
	l.Evidence, l.Chances = max(1, l.Evidence), 0
	l.Strength = min(1, cmp.Or(l.Strength, lesson.Weight(l.Signal, said.Intensity, l.Standing)))
	if now := s.Now(); l.LastSeen.IsZero() || l.LastSeen.After(now) {
		l.LastSeen = now
	}
	l.FirstSeen = cmp.Or(l.FirstSeen, l.LastSeen)
	l.FadesFrom = cmp.Or(l.FadesFrom, l.LastSeen)
	return l
}

// identify derives an id from the text, so that the same words get the same id
// in every store, and are found again even after their lesson has faded.
func identify(tx *store.Tx, text string) (id string, twin *lesson.Lesson, err error) {
	key := canonical(text)
	for attempt := 0; ; attempt++ {
		id = lessonID(key, attempt)
		holder, err := tx.Lesson(id)
		if errors.Is(err, lesson.ErrNotFound) {
			return id, nil, nil
		}
		if err != nil {
			return "", nil, err
		}
		if canonical(holder.Text) == key && (holder.Status == lesson.Active || holder.Status == lesson.Archived) {
			return id, &holder, nil
		}
	}
}

func lessonID(canonicalText string, attempt int) string {
	sum := sha256.Sum256(fmt.Append(nil, canonicalText, "\x00", attempt))
	return hex.EncodeToString(sum[:5])
}

func canonical(text string) string { return strings.TrimRight(words.Fold(text), ".!。 ") }

// enter creates the statement's lesson, or reinforces the one that says the same.
func (s *Service) enter(tx *store.Tx, said Statement, same *lesson.Lesson) (outcome Outcome, err error) {
	ev := lesson.Event{At: s.Now(), ID: said.ID, Feedback: said.Feedback, Origin: said.Origin, Original: said.Original}
	if same == nil {
		ev.Op, ev.Lesson, outcome.Action = lesson.OpCreated, &said.Lesson, Created
	} else {
		ev.Op, ev.Restated, outcome.Action = lesson.OpReinforced, restatement(said.Lesson), Merged
		if said.Counted {
			ev.Restated.Count = 0
		}
		if same.Status == lesson.Archived && said.Status == lesson.Active && !said.Counted {
			if _, err := tx.Record(lesson.Event{Op: lesson.OpRestored, At: ev.At, ID: ev.ID}); err != nil {
				return outcome, err
			}
		}
	}
	if outcome.Lesson, err = tx.Record(ev); err == nil && same != nil {
		outcome.Lesson, err = s.guardAgain(tx, outcome.Lesson, said)
	}
	return outcome, err
}

func restatement(l lesson.Lesson) *lesson.Restatement {
	return &lesson.Restatement{Draft: l.Draft, Source: l.Source, Weight: l.Strength, Count: l.Evidence, At: l.LastSeen}
}

// settleConflicts lets the later word stand, which for an import may be the
// lesson that was stored first. An agent never overrules a person.
func (s *Service) settleConflicts(tx *store.Tx, outcome Outcome, said Statement, opposed []lesson.Lesson) (Outcome, error) {
	for _, other := range opposed {
		overruled := said.Source == lesson.FromAgent && vouchedFor(other)
		if overruled && outcome.Action != Created {
			continue
		}
		if overruled || s.saidLater(other, outcome.Lesson.LastSeen) {
			lost, err := tx.Record(lesson.Event{Op: lesson.OpSuperseded, At: s.Now(), ID: said.ID, Successor: other.ID})
			outcome.Lesson = lost
			return outcome, err
		}
		lost, err := tx.Record(lesson.Event{Op: lesson.OpSuperseded, At: s.Now(), ID: other.ID, Successor: said.ID})
		if err != nil {
			return outcome, err
		}
		outcome.Action, outcome.Replaced = Superseded, append(outcome.Replaced, lost)
	}
	return outcome, nil
}

// vouchedFor reports whether a person stands behind a lesson, whoever worded it.
func vouchedFor(l lesson.Lesson) bool {
	return l.Source != lesson.FromAgent || l.Reviewed || l.Pinned || l.Enforced()
}
