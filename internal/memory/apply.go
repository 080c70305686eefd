package memory

import (
	"errors"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// Change says what became of a proposal.
type Change string

// The changes.
const (
	Created    Change = "created"
	Merged     Change = "merged"
	Superseded Change = "superseded"
	// Retracted is that of a proposal that only takes lessons out of use.
	Retracted Change = "retracted"
	// Suspended is that of words which may take a rule back: its guard waits for the user.
	Suspended Change = "suspended"
	// Updated is that of a proposal which adds no evidence, but a wording, cues or a guard.
	Updated Change = "updated"
	// Held is that of a proposal which waits for the user's review.
	Held Change = "pending"
)

// Outcome is the result of learning one proposal.
type Outcome struct {
	Action Change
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

// Apply is the one way in for lessons, whatever their source. It holds a
// proposed proposal against the store as it now is, and records the decision.
func (s *Store) Apply(tx *store.Tx, said Proposal) (Outcome, error) {
	said = s.mem.Propose(said)
	switch {
	case said.Request != nil:
		return s.hold(tx, said)
	case said.Text == "" && said.SameAs == "":
		return s.retractAll(tx, said)
	}
	var duplicates []string
	if said.SameAs != "" {
		holder, same, err := s.view().Find(said.SameAs)
		if err != nil {
			return Outcome{}, err
		}
		if holder != s {
			return s.applyElsewhere(tx, holder, said, same)
		}
		if said.Text == "" {
			said.Draft, duplicates, said.Replaces = same.Draft, said.Replaces, nil
		}
	}
	outcome, err := s.applyHere(tx, said)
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
	if err == nil && said.Everywhere && s.Scope == InProject && s.mem.User != nil && outcome.Lesson.Status == lesson.Active {
		return s.moveToUser(tx, outcome, said.Replaces)
	}
	return outcome, err
}

func (s *Store) applyHere(tx *store.Tx, said Proposal) (Outcome, error) {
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
	if s.Scope == InProject {
		s.mem.MakeKnown()
	}
	outcome, err := s.enter(tx, said, k.same)
	if err == nil && said.Status == lesson.Active {
		outcome, err = s.overrule(tx, outcome, said, k.opposed)
	}
	if err == nil && k.same == nil && !said.Everywhere {
		outcome, err = s.withOverridden(outcome, said.Replaces)
	}
	outcome.Idle = outcome.Idle && len(outcome.Replaced) == 0
	return outcome, err
}

// withOverridden reports as replaced those of the named lessons that were only set aside.
func (s *Store) withOverridden(outcome Outcome, named []string) (Outcome, error) {
	lessons, err := s.view().Active(slices.DeleteFunc(slices.Clone(named), func(id string) bool { return !slices.Contains(outcome.Lesson.Overrides, id) }))
	if len(lessons) > 0 {
		outcome.Action, outcome.Replaced = Superseded, append(outcome.Replaced, lessons...)
	}
	return outcome, err
}

// applyElsewhere repeats a lesson of the user's. The team's are not ours to change.
func (s *Store) applyElsewhere(tx *store.Tx, holder *Store, said Proposal, same lesson.Lesson) (outcome Outcome, err error) {
	if holder.Scope == InTeam {
		return Outcome{Action: Merged, Lesson: same, Idle: true}, nil
	}
	err = s.alongside(tx, holder, func(tx *store.Tx) (err error) {
		outcome, err = holder.Apply(tx, said)
		return err
	})
	outcome.Everywhere = true
	return outcome, err
}

// enter creates the proposal's lesson, or reinforces the one that says the same.
func (s *Store) enter(tx *store.Tx, said Proposal, same *lesson.Lesson) (outcome Outcome, err error) {
	ev := lesson.Event{At: s.Now(), ID: said.ID, Feedback: said.Feedback, Origin: said.Origin, Original: said.Original}
	if same == nil {
		ev.Op, ev.Lesson, outcome.Action = lesson.OpCreated, &said.Lesson, Created
		outcome.Lesson, err = tx.Record(ev)
		return outcome, err
	}
	ev.Op, ev.Restated, outcome.Action = lesson.OpReinforced, said.Lesson.Restated(), Merged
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

// identify derives an id from the text, so that the same words get the same id
// in every store, and are found again even after their lesson has faded.
func identify(tx *store.Tx, text string, within []string) (id string, twin *lesson.Lesson, err error) {
	key := lesson.Canonical(text)
	for attempt := 0; ; attempt++ {
		id = lesson.IDFor(key, attempt)
		holder, err := tx.Lesson(id)
		if errors.Is(err, lesson.ErrNotFound) {
			return id, nil, nil
		}
		if err != nil {
			return "", nil, err
		}
		if lesson.Canonical(holder.Text) == key && canRepeat(holder) && slices.Equal(holder.Within, within) {
			return id, &holder, nil
		}
	}
}
