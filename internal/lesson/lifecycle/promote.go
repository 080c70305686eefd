package lifecycle

import (
	"fmt"

	"rlhf/internal/lesson"
)

// Promote moves a project's lesson to the user's store, with its evidence.
// The feedback that it cites stays in the project's log.
func (s *Step) Promote(in Ledger, id string) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		switch {
		case in == s.User:
			return l
		case in != s.Project:
			s.fail(fmt.Errorf("lesson %s is the team's; teach it with `rlhf learn --user` to have it everywhere", id))
		case l.Status != lesson.Active:
			s.fail(notInUse(l.Lesson))
		}
		l.Reviewed, l.LastSeen = true, s.Now
		return stored{s.moveToUser(l, nil, nil).Lesson, s.User}
	})
}

// moveToUser makes the copy first, so that a crash leaves two lessons and not
// none. What stays behind tells a rebuilt index that its feedback has been used.
func (s *Step) moveToUser(l stored, replaced []lesson.Lesson, replaces []string) (there Outcome) {
	p := Proposal{Lesson: l.Lesson, Replaces: replaces}
	p.Apart, p.Overrides = nil, nil
	s.locked(s.User, func() {
		there = s.apply(s.User, p)
		if moved := (stored{there.Lesson, s.User}); l.Pinned && !moved.Pinned {
			there.Lesson = s.record(moved, lesson.Event{Op: lesson.OpPinned}).Lesson
		}
	})
	s.record(l, lesson.Event{Op: lesson.OpPromoted})
	if there.Everywhere, there.Replaced = true, append(there.Replaced, replaced...); len(there.Replaced) > 0 {
		there.Action = Superseded
	}
	return there
}

// userHas reports whether what the user says in a project repeats a lesson that
// they have everywhere. A guard that a model wrote is not spread that way.
func (s *Step) userHas(p Proposal) bool {
	if s.User == nil || p.Source != lesson.FromUser || p.Status != lesson.Active || p.Origin != "" || len(p.Replaces) > 0 || p.Guard != nil && p.Guard.ByHand {
		return false
	}
	l := p.compared()
	l.ID = ""
	_, twin := s.identify(s.User, l)
	return twin != nil || s.Repeats(s.User, l)
}
