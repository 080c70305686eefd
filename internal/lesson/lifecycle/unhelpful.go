package lifecycle

import (
	"fmt"
	"slices"

	"rlhf/internal/lesson"
)

// MarkUnhelpful keeps a lesson away on one occasion. Saying so twice counts once,
// but the user takes an agent's mark over.
func (s *Step) MarkUnhelpful(in Ledger, id string, occasion lesson.Occasion, by lesson.Source) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		switch {
		case l.Status != lesson.Active:
			s.fail(notInUse(l.Lesson))
		case slices.ContainsFunc(l.Marks, func(m lesson.Mark) bool { return m.Occasion == occasion && (m.By == by || by != lesson.FromUser) }):
			return l
		case l.Pinned && by != lesson.FromUser:
			s.fail(fmt.Errorf("lesson %s is pinned, so only the user can mark it, with `rlhf why --unhelpful %[1]s` in their own terminal", id))
		}
		return s.record(l, lesson.Event{Op: lesson.OpUnhelpful, Mark: &lesson.Mark{Occasion: occasion, At: s.Now, By: by}})
	})
}

// Unmark takes back a lesson's latest mark. Only the user may take back another's.
func (s *Step) Unmark(in Ledger, id string, by lesson.Source) (Result, error) {
	return s.change(in, id, func(l stored) stored {
		if len(l.Marks) == 0 {
			s.fail(fmt.Errorf("lesson %s is not marked as unhelpful; `rlhf why %[1]s` says what else may keep it away", id))
			return l
		}
		for _, mark := range slices.Backward(l.Marks) {
			if by == lesson.FromUser || mark.By == by {
				return s.record(l, lesson.Event{Op: lesson.OpUnhelpful, Mark: &mark, Undone: true})
			}
		}
		s.fail(fmt.Errorf("the user marked lesson %s, so only they can take that back, with `rlhf why --undo %[1]s` in their own terminal", id))
		return l
	})
}
