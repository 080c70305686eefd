package lifecycle

import (
	"fmt"
	"slices"
	"time"

	"rlhf/internal/lesson"
)

// Apply is the one way in for lessons, whatever their source. It holds a
// proposal against the stores as they now are, and records the decision.
func (s *Step) Apply(in Ledger, p Proposal) (outcome Outcome, _ error) {
	s.locked(in, func() {
		outcome = s.apply(in, p)
		outcome.Guards = s.guardChanges()
		outcome.Idle = outcome.Idle && len(outcome.Guards) == 0
	})
	return outcome, s.err
}

func (s *Step) apply(in Ledger, p Proposal) (outcome Outcome) {
	switch {
	case p.Request != nil:
		return s.hold(in, p)
	case p.Text == "" && p.SameAs == "":
		return s.retractAll(p)
	}
	var duplicates []string
	if p.SameAs != "" {
		switch same, found := s.find(p.SameAs); {
		case !found:
			s.fail(fmt.Errorf("%w: %q", lesson.ErrNotFound, p.SameAs))
		case same.in == s.Team:
			// The team's lessons are not ours to change.
			return Outcome{Action: Merged, Lesson: same.Lesson, Idle: true}
		case same.in == s.User && in != s.User:
			s.locked(s.User, func() { outcome = s.apply(s.User, p) })
			outcome.Everywhere = true
			return outcome
		case p.Text == "":
			p.Draft, duplicates, p.Replaces = same.Draft, p.Replaces, nil
		}
	}
	r := s.relate(in, &p)
	if r.same == nil {
		p.Everywhere = p.Everywhere || in == s.Project && s.userHas(p)
		p.Overrides = s.contradictedElsewhere(in, p)
	}
	outcome = s.enter(in, p, r.same)
	l := stored{outcome.Lesson, in}
	if p.Status == lesson.Active {
		s.overrule(&outcome, l, p, r.opposed)
	}
	for _, id := range duplicates {
		if duplicate, ok := s.get(in, id); ok && duplicate.Status == lesson.Active && id != l.ID {
			outcome.Absorbed = append(outcome.Absorbed, s.absorb(duplicate, s.current(l)).Lesson)
		}
	}
	if needless, ok := s.get(in, p.Supplants); ok && needless.InForce() && needless.ID != l.ID {
		s.record(needless, lesson.Event{Op: lesson.OpMerged, Successor: l.ID})
	}
	// A new lesson whose compiled guard meets no other is settled as it is.
	clashes := func(other stored) bool { return s.clash(p.Lesson, other.Lesson) }
	if l = s.current(l); r.same != nil || p.Guard != nil && p.Guard.ByHand || slices.ContainsFunc(r.rivals, clashes) {
		l = s.reconcile(l, p.LastSeen)
	}
	outcome.Lesson, outcome.Idle = l.Lesson, outcome.Idle && len(outcome.Replaced)+len(outcome.Absorbed) == 0
	if p.Everywhere && in == s.Project && s.User != nil && l.Status == lesson.Active {
		return s.moveToUser(l, outcome.Replaced, p.Replaces)
	}
	// Those that it names, and only sets aside, are reported as replaced too.
	for _, id := range p.Replaces {
		if named, ok := s.find(id); ok && r.same == nil && named.Status == lesson.Active && slices.Contains(l.Overrides, id) {
			outcome.Action, outcome.Replaced = Superseded, append(outcome.Replaced, named.Lesson)
		}
	}
	return outcome
}

// contradictedElsewhere lists the lessons of farther stores that a new one
// names or reverses. A session's lesson can name those of its own store too.
func (s *Step) contradictedElsewhere(in Ledger, p Proposal) (ids []string) {
	for _, id := range p.Replaces {
		if named, ok := s.find(id); ok && s.isNearer(stored{p.Lesson, in}, named) {
			ids = append(ids, id)
		}
	}
	for _, farther := range s.ledgers()[slices.Index(s.ledgers(), in)+1:] {
		if p.Source != lesson.FromAgent {
			for _, other := range s.compareWith(farther, p.compared()).opposed {
				ids = append(ids, other.ID)
			}
		}
	}
	return ids
}

// enter creates the proposal's lesson, or reinforces the one that says the same.
func (s *Step) enter(in Ledger, p Proposal, same *stored) Outcome {
	ev := lesson.Event{Op: lesson.OpCreated, Feedback: p.Feedback, Origin: p.Origin, Original: p.Original}
	if same == nil {
		ev.Lesson = &p.Lesson
		return Outcome{Action: Created, Lesson: s.record(stored{p.Lesson, in}, ev).Lesson}
	}
	l := *same
	uncited := slices.DeleteFunc(slices.Clone(p.Feedback), func(id string) bool { return slices.Contains(l.Feedback, id) })
	if p.ByModel() && len(p.Feedback) > 0 {
		p.Evidence = len(uncited)
	}
	// An agent that repeats what it was told is an echo, not evidence.
	if p.Counted = p.Counted || p.Source == lesson.FromAgent && l.Source != lesson.FromAgent && len(uncited) == 0; p.Counted {
		p.Evidence = 0
	}
	if p.Source == lesson.FromAgent && VouchedFor(l.Lesson) {
		p.Cues = nil
	}
	// What was said for one session, or has faded, lasts once it is said in another.
	if l.Status != lesson.Active && !p.Counted && p.InForce() && (p.Status == lesson.Active || p.Session != l.Session) &&
		(l.Status == lesson.Archived || p.Source != lesson.FromAgent) {
		l = s.record(l, lesson.Event{Op: lesson.OpRestored, Feedback: p.Feedback})
	}
	ev.Restated = p.Restated()
	l = s.reinforce(l, p, ev)
	if p.ByModel() && p.Evidence == 0 {
		return Outcome{Action: Updated, Lesson: l.Lesson, Idle: sameInEffect(same.Lesson, l.Lesson)}
	}
	return Outcome{Action: Merged, Lesson: l.Lesson}
}

// reinforce records a repeat, and then what it does to the wording and the guard.
func (s *Step) reinforce(l stored, p Proposal, ev lesson.Event) stored {
	g := s.guardAfterRepeat(l.Lesson, p)
	ev.Op = lesson.OpReinforced
	ev.Restated.Firmer = l.Guard != nil && g != nil && !g.ByHand && stricter(g.Mode, l.Guard.Mode) && ev.Restated.Lesson == ""
	if l = s.record(l, ev); p.Rewords {
		edit := lesson.Edit{Text: &p.Text, Type: &p.Type, Within: lesson.Replacing(p.Within), Standing: &p.Standing, WordedBy: p.WordedBy}
		l = s.record(l, lesson.Event{Op: lesson.OpEdited, Edit: &edit, Feedback: p.Feedback})
	}
	return s.setGuard(l, lesson.Event{Guard: g, Feedback: p.Feedback})
}

// overrule lets the later word stand, which for an import may be the lesson
// that was stored first. An agent never overrules a person.
func (s *Step) overrule(outcome *Outcome, l stored, p Proposal, opposed []stored) {
	for _, other := range opposed {
		overruled := p.Source == lesson.FromAgent && VouchedFor(other.Lesson)
		if overruled && outcome.Action != Created {
			continue
		}
		if overruled || !slices.Contains(p.Replaces, other.ID) && s.saidLater(other.Lesson, l.LastSeen) {
			s.record(l, lesson.Event{Op: lesson.OpSuperseded, Successor: other.ID})
			return
		}
		lost := s.record(other, lesson.Event{Op: lesson.OpSuperseded, Successor: l.ID})
		// A proposal that was mended while it waited had no effect to replace.
		if other.Status != lesson.Pending {
			outcome.Action, outcome.Replaced = Superseded, append(outcome.Replaced, lost.Lesson)
		}
	}
}

// CaptureLag is how far apart a hook and a transcript may date one message.
const CaptureLag = 10 * time.Minute

// saidLater reports whether a stored lesson is the later word. One dated in the
// future was in truth said before anything that is being said now.
func (s *Step) saidLater(l lesson.Lesson, than time.Time) bool {
	return l.LastSeen.After(than) && (!l.LastSeen.After(s.Now) || s.Now.Sub(than) >= CaptureLag)
}

// retractAll takes the lessons that a proposal names out of use, in whichever store.
func (s *Step) retractAll(p Proposal) Outcome {
	outcome := Outcome{Action: Retracted}
	for _, id := range p.Replaces {
		if l, ok := s.find(id); ok && (l.InForce() || l.Status == lesson.Pending) {
			s.locked(l.in, func() { l = s.record(l, lesson.Event{Op: lesson.OpForgotten, Feedback: p.Feedback}) })
			outcome.Lesson, outcome.Replaced = l.Lesson, append(outcome.Replaced, l.Lesson)
		}
	}
	outcome.Idle = len(outcome.Replaced) == 0
	return outcome
}
