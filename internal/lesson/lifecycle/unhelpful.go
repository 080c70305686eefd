package lifecycle

import (
	"fmt"

	"rlhf/internal/lesson"
)

// MarkUnhelpful keeps a lesson away on one occasion. Saying so twice counts once.
func (s *Step) MarkUnhelpful(in Ledger, id string, occasion lesson.Occasion, by lesson.Source) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		switch {
		case l.Status != lesson.Active:
			s.fail(notInUse(l.Lesson))
		case l.MarkedFor(occasion):
			return l
		case l.Pinned && by != lesson.FromUser:
			s.fail(fmt.Errorf("lesson %s is pinned, so only the user can mark it, with `rlhf why --unhelpful %[1]s` in their own terminal", id))
		}
		return s.record(l, lesson.Event{Op: lesson.OpUnhelpful, Mark: &lesson.Mark{Occasion: occasion, At: s.Now, By: by}})
	})
}

// Unmark takes back a lesson's latest mark.
func (s *Step) Unmark(in Ledger, id string) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		if len(l.Marks) == 0 {
			s.fail(fmt.Errorf("lesson %s is not marked as unhelpful; `rlhf why %[1]s` says what else may keep it away", id))
			return l
		}
		return s.record(l, lesson.Event{Op: lesson.OpUnhelpful, Mark: &l.Marks[len(l.Marks)-1], Undone: true})
	})
}
