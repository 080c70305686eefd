package memory

import (
	"errors"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Action says what became of a statement.
type Action string

// The actions.
const (
	Created    Action = "created"
	Merged     Action = "merged"
	Superseded Action = "superseded"
	// Retracted is the action of a statement that only takes lessons out of use.
	Retracted Action = "retracted"
	// Suspended is that of words which may take a rule back: its guard waits for the user.
	Suspended Action = "suspended"
	// Updated is that of a statement which adds no evidence, but a wording, cues or a guard.
	Updated Action = "updated"
	// Held is that of a statement which waits for the user's review.
	Held Action = "pending"
)

// Outcome is the result of learning one statement.
type Outcome struct {
	Action Action
	// Lesson is the one that was created or reinforced.
	Lesson lesson.Lesson
	// Replaced lists the lessons that it superseded or retracted, and Absorbed
	// those that were merged into it.
	Replaced, Absorbed []lesson.Lesson
	// Everywhere is set if the lesson went to the user's store.
	Everywhere bool
	// Idle is set if nothing changed.
	Idle bool
}

// adopt is the one way in for lessons, whatever their source. It holds a
// proposed statement against the store as it now is, and records the decision.
func (s *Service) adopt(tx *store.Tx, said Statement) (Outcome, error) {
	said = s.propose(said)
	switch {
	case said.Request != nil:
		return s.hold(tx, said)
	case said.Text == "" && said.SameAs == "":
		return s.retractAll(tx, said)
	}
	var duplicates []string
	if said.SameAs != "" {
		holder, same, err := s.find(said.SameAs)
		if err != nil {
			return Outcome{}, err
		}
		if holder.store != s.store {
			return s.adoptElsewhere(tx, holder, said, same)
		}
		if said.Text == "" {
			said.Draft, duplicates, said.Replaces = same.Draft, said.Replaces, nil
		}
	}
	outcome, err := s.adoptHere(tx, said)
	for _, id := range duplicates {
		if l, findErr := tx.Lesson(id); err == nil && findErr == nil && l.Status == lesson.Active && id != outcome.Lesson.ID {
			l, err = s.absorb(tx, l, outcome.Lesson.ID)
			outcome.Absorbed, outcome.Idle = append(outcome.Absorbed, l), false
		}
	}
	if l, findErr := tx.Lesson(said.Supplants); err == nil && findErr == nil && l.InForce() && l.ID != outcome.Lesson.ID {
		_, err = tx.Record(lesson.Event{Op: lesson.OpMerged, At: s.Now(), ID: l.ID, Successor: outcome.Lesson.ID})
	}
	if err == nil && len(outcome.Absorbed) > 0 {
		outcome.Lesson, err = tx.Lesson(outcome.Lesson.ID)
	}
	if err == nil && said.Everywhere && s.user != nil && outcome.Lesson.Status == lesson.Active {
		return s.moveToUser(tx, outcome, said.Replaces)
	}
	return outcome, err
}

func (s *Service) adoptHere(tx *store.Tx, said Statement) (Outcome, error) {
	k, err := s.kinOf(tx, &said)
	if err != nil {
		return Outcome{}, err
	}
	if k.same != nil {
		said.ID = k.same.ID
		cited := slices.DeleteFunc(slices.Clone(said.Feedback), func(id string) bool { return !slices.Contains(k.same.Feedback, id) })
		citesMore := len(cited) < len(said.Feedback)
		// An agent that repeats what it was told is an echo, not evidence.
		said.Counted = said.Counted || said.Source == lesson.FromAgent && k.same.Source != lesson.FromAgent && !citesMore
		if said.byModel() && len(said.Feedback) > 0 {
			said.Evidence = len(said.Feedback) - len(cited)
		}
	} else if said.Overrides, err = s.overridden(said); err != nil {
		return Outcome{}, err
	} else {
		said.ID = k.id
	}
	if s.scope == InProject && s.options.StoreDir == "" && !s.known {
		s.known = true
		s.Project.MakeKnown()
	}
	outcome, err := s.enter(tx, said, k.same)
	if err == nil && said.Status == lesson.Active {
		outcome, err = s.overrule(tx, outcome, said, k.opposed)
	}
	for _, changed := range append([]lesson.Lesson{outcome.Lesson}, outcome.Replaced...) {
		if err == nil {
			err = s.saveVector(tx, changed.ID)
		}
	}
	if err == nil && k.same == nil && !said.Everywhere {
		outcome, err = s.withOverridden(outcome, said.Replaces)
	}
	outcome.Idle = outcome.Idle && len(outcome.Replaced) == 0
	return outcome, err
}

// withOverridden reports as replaced those of the named lessons that were only set aside.
func (s *Service) withOverridden(outcome Outcome, named []string) (Outcome, error) {
	lessons, err := s.Active(slices.DeleteFunc(slices.Clone(named), func(id string) bool { return !slices.Contains(outcome.Lesson.Overrides, id) }))
	if len(lessons) > 0 {
		outcome.Action, outcome.Replaced = Superseded, append(outcome.Replaced, lessons...)
	}
	return outcome, err
}

// adoptElsewhere repeats a lesson of the user's. The team's are not ours to change.
func (s *Service) adoptElsewhere(tx *store.Tx, holder *Service, said Statement, same lesson.Lesson) (outcome Outcome, err error) {
	if holder.scope == InTeam {
		return Outcome{Action: Merged, Lesson: same, Idle: true}, nil
	}
	err = s.alongside(tx, holder, func(tx *store.Tx) (err error) {
		outcome, err = holder.adopt(tx, said)
		return err
	})
	outcome.Everywhere = true
	return outcome, err
}

// enter creates the statement's lesson, or reinforces the one that says the same.
func (s *Service) enter(tx *store.Tx, said Statement, same *lesson.Lesson) (outcome Outcome, err error) {
	ev := lesson.Event{At: s.Now(), ID: said.ID, Feedback: said.Feedback, Origin: said.Origin, Original: said.Original}
	if same == nil {
		ev.Op, ev.Lesson, outcome.Action = lesson.OpCreated, &said.Lesson, Created
		outcome.Lesson, err = tx.Record(ev)
		return outcome, err
	}
	ev.Op, ev.Restated, outcome.Action = lesson.OpReinforced, restatement(said.Lesson), Merged
	if said.Counted {
		ev.Restated.Count = 0
	}
	if said.Source == lesson.FromAgent && VouchedFor(*same) {
		ev.Restated.Cues = nil
	}
	events := []lesson.Event{ev}
	// What was said for one session, or has faded, lasts once it is said in another.
	if same.Status != lesson.Active && !said.Counted && said.InForce() && (said.Status == lesson.Active || said.Session != same.Session) &&
		(same.Status == lesson.Archived || said.Source != lesson.FromAgent) {
		events = slices.Insert(events, 0, lesson.Event{Op: lesson.OpRestored, At: ev.At, ID: ev.ID, Feedback: said.Feedback})
	}
	if said.Rewords {
		edit := lesson.Edit{Text: &said.Text, Type: &said.Type, Within: &said.Within, Standing: &said.Standing, WordedBy: said.WordedBy}
		events = append(events, lesson.Event{Op: lesson.OpEdited, At: ev.At, ID: ev.ID, Edit: &edit, Feedback: said.Feedback})
	}
	for _, ev := range events {
		if outcome.Lesson, err = tx.Record(ev); err != nil {
			return outcome, err
		}
	}
	outcome.Lesson, err = s.guardAgain(tx, outcome.Lesson, said)
	if said.byModel() && ev.Restated.Count == 0 {
		outcome.Action, outcome.Idle = Updated, sameInEffect(*same, outcome.Lesson)
	}
	return outcome, err
}

func restatement(l lesson.Lesson) *lesson.Restatement {
	return &lesson.Restatement{
		Draft: l.Draft, Source: l.Source, Weight: l.Strength, Count: l.Evidence, At: l.LastSeen,
		WordedBy: l.WordedBy, Quotes: l.Quotes, Cues: l.Cues,
	}
}

// identify derives an id from the text, so that the same words get the same id
// in every store, and are found again even after their lesson has faded.
func identify(tx *store.Tx, text string, within []string) (id string, twin *lesson.Lesson, err error) {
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
		if canonical(holder.Text) == key && canRepeat(holder) && slices.Equal(holder.Within, within) {
			return id, &holder, nil
		}
	}
}
