package hook

import (
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
)

// deferNotes keeps what an event that takes no context would have given.
func (c *call) deferNotes(lessons []lesson.Lesson, chars int) {
	owed := ids(lessons)
	for _, id := range owed {
		c.moment.Settle(id, trace.Deferred)
	}
	if c.request != "" {
		owed, c.request = append(owed, standingNoteID), ""
	}
	c.session.Defer(owed, chars)
}

// deliverNotes gives what was deferred, as it is worded now. A call that is
// stopped has no result to carry it.
func (c *call) deliverNotes() {
	ending := c.event.Kind == host.Stop || c.event.Kind == host.SessionEnd
	if !c.session.Owes() || c.event.DropsContext || c.reply.Decision != "" || ending {
		return
	}
	c.failed(c.session.InTurn(func() {
		owed := c.session.TakeDeferred()
		if at := slices.Index(owed.IDs, standingNoteID); at >= 0 {
			owed.IDs, c.request = slices.Delete(slices.Clone(owed.IDs), at, at+1), standingNote
		}
		lessons, err := c.memory.Active(owed.IDs)
		c.failed(err)
		lessons = slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return c.session.Holds(l.Version()) })
		c.moment.Offer(lesson.Occasion{}, lessons...)
		c.injectUnseen(lessons, min(owed.Chars, c.memory.Config.SessionBudget+c.memory.Config.PromptBudget))
	}))
}
