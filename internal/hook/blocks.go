package hook

import (
	"cmp"

	"rlhf/internal/enforce"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// noteBlock counts a call, or the end of a turn, once for all its trips, which
// have one mode. No host reports a refusal, so a call counts until it is seen to run.
func (c *call) noteBlock(trips []enforce.Trip) {
	mode, lessons := trips[0].Lesson.Guard.Mode, tripped(trips)
	switch {
	case c.event.Kind == host.Stop:
		c.memory.Activity.Note(lesson.SentBack, c.event.Session, lessons...)
	case mode == lesson.Remind:
		c.session.HoldReminded(c.memory.Activity.NoteBlock(mode, c.event.Session, lessons), lessons)
	case mode != lesson.Ask:
		c.memory.Activity.NoteBlock(mode, c.event.Session, lessons)
	case !c.event.AnswerUnseen:
		c.session.HoldAsked(c.callName(), c.memory.Activity.NoteBlock(mode, c.event.Session, lessons), lessons)
	default:
		// The answer stays unknown, and may well be yes.
		c.session.Approve(lessons)
	}
}

// noteApproval takes back the block of a call that has run.
func (c *call) noteApproval() {
	if hold, found := c.session.ReleaseAsked(c.callName()); found && c.callName() != "" {
		c.session.Approve(hold.Lessons)
		c.memory.Activity.NotePass(hold.At, c.event.Session, hold.Lessons)
	}
}

// noteRetry takes back the reminders of the guards that a call trips as it passes.
func (c *call) noteRetry(lessons []string) {
	for _, id := range lessons {
		if hold, found := c.session.ReleaseReminded(id); found {
			c.memory.Activity.NotePass(hold.At, c.event.Session, hold.Lessons)
		}
	}
}

func (c *call) callName() string { return cmp.Or(c.event.CallID, c.event.Call.Command) }

func tripped(trips []enforce.Trip) (lessons []string) {
	for _, trip := range trips {
		lessons = append(lessons, trip.Lesson.ID)
	}
	return lessons
}
